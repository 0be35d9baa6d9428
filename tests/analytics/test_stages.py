"""The stage study: the paper's rules against R, and the defaults against planted truth and permuted labels."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bladder
from oncograph import analytics
from oncograph.analytics.simulation.study import simulate
from stage_inputs import FOLDERS, feature_name, labels, layers
from support import cohort_table, reactome, reference


def shuffled(trait, seed):
    return trait.set_axis(np.random.default_rng(seed).permutation(trait.index))


def r_seeds():
    counts = reference("stages/coadread/selection_counts").rename_axis(index="gene", columns="stage").stack()
    return counts[counts >= 20].reset_index()[["stage", "gene"]]


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_papers_rule_selects_as_glmnet_does(folder):
    found = analytics.stage_genes(layers(folder), labels(folder), rule="path", permutations=1)
    names = [feature_name(*key) for key in zip(found.features["layer"], found.features["gene"], strict=True)]
    counts = found.features.assign(feature=names).pivot(index="feature", columns="stage", values="frequency") * 50
    expected = reference(f"stages/{folder}/selection_counts")
    assert counts.fillna(0).sub(expected, fill_value=0).abs().max().max() < 1.001
    selected = found.features.groupby("stage")["selected"].sum()
    assert list(selected) == list(reference(f"stages/{folder}/summary")["selected"])
    assert "permuted labels" in found.findings()[0]


def test_components_enrichment_and_overlaps_equal_r():
    grown = analytics.stage_modules(r_seeds(), bladder.hprd())
    expected, summary = reference("stages/coadread/module_genes", index_col=None), reference("stages/coadread/summary")
    members = grown.membership
    assert set(zip(members["module"], members["gene"], members["role"] == "selected", strict=True)) == set(
        expected.itertuples(index=False)
    )
    assert grown.modules.set_index("module").loc[summary.index, "edges"].to_dict() == summary["giant_edges"].to_dict()

    found = analytics.pathway_network(members, grown.seeds, bladder.hprd(), reactome(), null="hypergeometric")
    expected = reference("stages/coadread/ora_reactome", index_col=[0, 1]).query("overlap > 0")
    rows = found.enrichment.set_index(["module", "gene_set"]).loc[expected.index, ["overlap", "p_value", "fdr"]]
    assert_allclose(rows, expected[["overlap", "p", "fdr"]], rtol=1e-8)
    assert set(found.pathways["gene_set"]) == set(reference("stages/coadread/pathway_nodes")["set"])
    w = bladder.by_pair(reference("stages/coadread/pathway_overlap", index_col=None).query("k > 0"), "w")
    assert bladder.by_pair(found.overlaps) == pytest.approx(w, abs=1e-9)
    assert found.overlaps["drawn"].sum() <= 3 * len(found.pathways)


def test_by_default_genes_chosen_from_noise_give_no_pathway():
    measured = pd.DataFrame({"gene": layers("coadread")["expression"].index})
    grown = analytics.stage_modules(r_seeds(), bladder.hprd(), measured)
    found = analytics.pathway_network(
        grown.membership, grown.seeds, bladder.hprd(), reactome(), grown.candidates, draws=500
    )
    assert found.pathways.empty and "No module holds more" in found.findings()[1]


def test_by_default_seeds_from_a_pathway_give_that_pathway():
    repair = "R-HSA-5696398"
    grown = analytics.stage_modules(pd.DataFrame({"stage": "T1", "gene": reactome()[repair][::4]}), bladder.hprd())
    found = analytics.pathway_network(grown.membership, grown.seeds, bladder.hprd(), reactome(), draws=500)
    assert repair in set(found.pathways["gene_set"])


def test_by_default_permuted_labels_give_at_most_a_gene_a_stage():
    found = [
        analytics.stage_genes(layers("coadread"), shuffled(labels("coadread"), seed), subsamples=50)
        for seed in range(4)
    ]
    assert np.mean([result.stages["genes"] for result in found]) <= 1


def test_by_default_real_signal_gives_genes():
    both = {name: cohort_table("tcga_lgg", name) for name in ("expression", "methylation_mvalues")}
    assert analytics.stage_genes(both, labels("lgg_two_layer")).stages["genes"][0] >= 3


def test_planted_stage_genes_are_found():
    study = simulate(2000, 200)
    cohort, planted = study.cohort, study.truth.genes["stage"].dropna()
    found = analytics.stage_genes(
        {"expression": cohort.expression, "methylation": cohort.methylation}, cohort.clinical["stage"]
    )
    pairs = set(zip(found.seeds["gene"], found.seeds["stage"], strict=True))
    assert np.mean([pair in pairs for pair in planted.items()]) >= 0.8
