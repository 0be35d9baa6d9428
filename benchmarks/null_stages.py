"""Stage methods and signatures on real colorectal expression with permuted stages."""

from functools import cache

import numpy as np
import pandas as pd

from harness import SHARED
from oncograph import analytics
from oncograph.analytics.simulation.study import simulate


@cache
def table(name):
    return pd.read_csv(SHARED / "data/cohorts/tcga_coadread" / name, sep="\t", index_col=0)


def shuffled_stages(seed):
    stages = table("clinical.tsv")["pathologic_t"].str[:2].str.upper()
    return stages[stages != "TI"].sample(frac=1, random_state=seed).set_axis(stages.index[stages != "TI"])


def stage_genes(seed):
    """Summed over four stages; the bound is one for each."""
    return analytics.stage_genes(table("expression_zscores.tsv.gz"), shuffled_stages(seed)).stages["genes"].sum()


def pathway_network(seed):
    study = simulate(2000, 8)
    genes = np.random.default_rng(seed).choice(study.truth.genes.index, 40, replace=False)
    grown = analytics.stage_modules(pd.DataFrame({"stage": "T1", "gene": genes}), study.interactions)
    return len(
        analytics.pathway_network(grown.membership, grown.seeds, study.interactions, study.pathways, draws=500).pathways
    )


def signature(seed):
    return analytics.signature(
        table("expression_zscores.tsv.gz")[:300], shuffled_stages(seed), case="T3", random_sets=0
    ).holds_up


CASES = {"stage-genes": stage_genes, "pathway-network": pathway_network, "signature": signature}
