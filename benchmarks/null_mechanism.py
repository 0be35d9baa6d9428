"""Regulator, pathway and subnetwork methods on real expression with permuted clinical values."""

from functools import cache

import pandas as pd

from harness import SHARED
from null_screens import shuffled_clinical, table
from oncograph import analytics
from oncograph.analytics.core.runs import EarlierRun
from oncograph.analytics.simulation.study import simulate


def expression():
    return table("expression.tsv.gz")


@cache
def regulons():
    return pd.read_csv(SHARED / "reference/regulators/regulon.tsv.gz", sep="\t")


@cache
def hallmarks():
    lines = (SHARED / "data/knowledge/msigdb/h.all.v7.0.symbols.gmt").read_text().splitlines()
    return {cells[0]: cells[2:] for cells in (line.split("\t") for line in lines)}


def subnetworks(seed):
    study = simulate(500, 100, seed=seed)
    return len(
        analytics.subnetwork_markers(study.cohort.expression, study.cohort.clinical["sex"], study.interactions).markers
    )


def pathchemo(seed):
    study = simulate(1000, 100, seed=seed)
    cohort = study.cohort
    return len(
        analytics.pathchemo(cohort.expression, cohort.methylation, cohort.clinical["sex"], study.pathways).markers
    )


def candidates(seed):
    grade = shuffled_clinical(seed)["grade"]
    results = {
        "limma": analytics.limma(expression(), grade),
        "marina": analytics.marina(regulons(), expression(), grade),
    }
    runs = [EarlierRun(name, name, result.tables(), {"trait": "grade"}) for name, result in results.items()]
    return len(analytics.candidates("grade", runs).genes)


CASES = {
    "marina": lambda seed: len(analytics.marina(regulons(), expression(), shuffled_clinical(seed)["grade"]).masters),
    "gsea": lambda seed: len(analytics.gsea(hallmarks(), expression(), shuffled_clinical(seed)["grade"]).significant),
    "pather": lambda seed: len(
        analytics.pather(expression(), shuffled_clinical(seed)[["time", "event"]], hallmarks()).markers
    ),
    "subnetwork-markers": subnetworks,
    "pathchemo": pathchemo,
    "candidates": candidates,
}
