"""Screens on real expression with permuted clinical values, which keeps the genes' correlation."""

from functools import cache

import numpy as np
import pandas as pd

from harness import SHARED
from oncograph import analytics


@cache
def table(name):
    return pd.read_csv(SHARED / "data/cohorts/glioma_phillips" / name, sep="\t", index_col=0)


def shuffled_clinical(seed):
    clinical = table("clinical.tsv").rename(columns={"os_months": "time", "os_event": "event"})
    return clinical.set_axis(np.random.default_rng(seed).permutation(clinical.index))


def screen(method, trait):
    return lambda seed: method(table("expression.tsv.gz"), shuffled_clinical(seed)[trait]).genes["selected"].sum()


def ora(seed):
    rng, genes = np.random.default_rng(seed), table("expression.tsv.gz").index
    sets = {f"set{i}": rng.choice(genes, size, replace=False) for i, size in enumerate(rng.integers(5, 500, 500))}
    return len(analytics.ora(sets, genes=list(rng.choice(genes, 300, replace=False)), universe=genes).significant)


CASES = {
    "limma": screen(analytics.limma, "grade"),
    "anova": screen(analytics.anova, "phillips_subclass"),
    "survival": screen(analytics.survival, ["time", "event"]),
    "ora": ora,
}
