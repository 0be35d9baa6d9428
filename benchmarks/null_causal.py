"""Causal methods on planted data whose links were then shuffled away."""

import numpy as np
import pandas as pd

from oncograph import analytics
from oncograph.analytics.simulation import causes


def shuffled(matrix, seed):
    return pd.DataFrame(np.random.default_rng(seed).permuted(matrix, axis=1), matrix.index, matrix.columns)


def network(method, genes):
    return lambda seed: len(method(shuffled(causes.linear_network(genes, 60)[0], seed)).edges)


def without_mutations_link(given, seed):
    return given | {"mutations": shuffled(given["mutations"], seed)}


def intrinsic(seed):
    expression, subtypes, backbone = causes.regulated_subtypes()
    return len(analytics.intrinsic(shuffled(expression, seed), subtypes, backbone).edges)


CASES = {
    "ida": network(analytics.ida, 200),
    "bayes-net": network(analytics.bayes_net, 30),
    "sygnal": lambda seed: analytics.sygnal(**without_mutations_link(causes.chains(), seed)).chains["selected"].sum(),
    "intrinsic": intrinsic,
    "tci": lambda seed: len(analytics.tci(**without_mutations_link(causes.driven_tumours(), seed)).tumours),
    "mendelian": lambda seed: int(analytics.mendelian(*causes.two_gwas(0, seed=seed)).estimates["p_value"][0] < 0.05),
}
