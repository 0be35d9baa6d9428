"""Overlapping modules in a real glioma cohort."""

import pandas as pd

from bench_preservation import glioma_cohort
from harness import Row, time_python, time_r

OURS_SETUP = """
    from oncograph.analytics import lmqcm
    X = pd.read_csv("expression.csv", index_col=0)
    lmqcm(X[:4001])
"""
OURS_SAVE = "lmqcm(X, noise_filter=False).membership.to_csv('ours.csv', index=False)"
R_SAVE = (
    "write.csv(stack(setNames(result@clusters.names, seq_along(result@clusters.names))), 'r.csv', row.names = FALSE)"
)


def modules(path):
    table = pd.read_csv(path)
    return {frozenset(genes) for name, genes in table.iloc[:, 0].groupby(table.iloc[:, 1]) if name != "grey"}


def rows(folder):
    cohort = glioma_cohort("phillips")
    for genes in (2000, 5000):
        cohort.loc[cohort.var(axis=1).nlargest(genes).index].to_csv(folder / "expression.csv")
        ours = time_python(folder, OURS_SETUP, "lmqcm(X)", OURS_SAVE)
        theirs = time_r(
            folder, "lmQCM", "X <- as.matrix(read.csv('expression.csv', row.names = 1))", "result <- lmQCM(X)", R_SAVE
        )
        note = ""
        if theirs:
            expected = modules(folder / "r.csv")
            same = expected & modules(folder / "ours.csv")
            note = f"{len(same)} of R's {len(expected)} modules, before our noise filter"
        yield Row(f"`lmqcm`, {genes:,} genes × 97 samples", ours, "R lmQCM", theirs, note)
