"""Real layers with each feature, the groups or one layer's samples permuted."""

from functools import cache

import numpy as np
import pandas as pd

from bench_rewiring import table
from oncograph import analytics

read = cache(table)


def subtypes(method):
    def count(seed):
        rng, layers = np.random.default_rng(seed), {}
        for name in ("expression", "mirna"):
            matrix = read("tcga_lgg", f"{name}.tsv.gz").iloc[:500, :200]
            layers[name] = pd.DataFrame(rng.permuted(matrix, axis=1), matrix.index, matrix.columns)
        ends = {"regulator": layers["mirna"].index, "target": layers["expression"].index}
        network = pd.DataFrame({end: rng.choice(names, 1000) for end, names in ends.items()})
        return len(method(layers, [network], seed).summary)

    return count


def dingo(seed):
    genes, grade = read("tcga_lgg", "expression.tsv.gz"), read("tcga_lgg", "clinical.tsv")["grade"]
    groups = grade.set_axis(np.random.default_rng(seed).permutation(grade.index))
    return len(analytics.dingo(genes.loc[genes.var(axis=1).nlargest(40).index], groups, seed=seed).edges)


def epoc(seed):
    copies = read("tcga_kipan", "copy_number_kirc.tsv.gz")
    copies = copies.set_axis(np.random.default_rng(seed).permutation(copies.columns), axis=1)
    return len(analytics.epoc(read("tcga_kipan", "expression.tsv.gz"), copies, seed=seed).edges)


CASES = {
    "snf": subtypes(lambda layers, networks, seed: analytics.snf(layers, seed=seed)),
    "wsnf": subtypes(lambda layers, networks, seed: analytics.wsnf(layers, networks, seed=seed)),
    "csprv": subtypes(lambda layers, networks, seed: analytics.csprv(*layers.values(), networks, seed=seed)),
    "dingo": dingo,
    "epoc": epoc,
}
