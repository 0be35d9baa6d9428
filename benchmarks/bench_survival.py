"""The Cox screen of every gene of a glioma cohort."""

import pandas as pd

from harness import SHARED, Row, time_python, time_r

COHORT = SHARED / "data/cohorts/glioma_phillips"

OURS = f"""
    from oncograph.analytics import survival
    X = pd.read_csv("{COHORT}/expression.tsv.gz", sep="\\t", index_col=0)
    y = pd.read_csv("{COHORT}/clinical.tsv", sep="\\t", index_col=0)[["os_months", "os_event"]]
    y = y.set_axis(["time", "event"], axis=1)
    survival(X[:5], y)
"""
R_SETUP = f"""
    X <- as.matrix(read.delim("{COHORT}/expression.tsv.gz", row.names = 1))
    clinical <- read.delim("{COHORT}/clinical.tsv")
    known <- !is.na(clinical$os_months)
    y <- Surv(clinical$os_months[known], clinical$os_event[known])
"""


def rows(folder):
    ours = time_python(folder, OURS, "genes = survival(X, y).genes", "genes.to_csv('ours.csv', index=False)")
    theirs = time_r(
        folder,
        "survival",
        R_SETUP,
        "b <- apply(X[, known], 1, function(x) coef(coxph(y ~ x)))",
        "write.csv(b, 'r.csv')",
    )
    note = ""
    if theirs:
        found, expected = (pd.read_csv(folder / f"{name}.csv", index_col=0) for name in ("ours", "r"))
        note = f"coefficients within {(found['coefficient'] - expected['x']).abs().max():.0e}; ours adds log-rank tests"
    yield Row("`survival`, 12,703 genes × 77 samples", ours, "R `coxph` in a loop", theirs, note)
