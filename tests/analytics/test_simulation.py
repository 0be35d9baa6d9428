import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lifelines import CoxPHFitter
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from oncograph import InputError
from oncograph.analytics.simulation.study import simulate

STUDY = simulate(600, 1000)
TRUTH, COHORT = STUDY.truth, STUDY.cohort


def test_genes_follow_their_modules_and_layers_as_the_truth_says():
    members = TRUTH.genes[TRUTH.genes["module"] != "grey"]
    activity = COHORT.activity.loc[members["module"]].set_axis(members.index)
    assert (COHORT.expression.loc[members.index].corrwith(activity, axis=1) - members["loading"]).abs().max() < 0.12
    for layer, r in (("methylation", -0.7), ("copy_number", 0.7)):
        driven = COHORT.layers[layer][TRUTH.genes["driven_by"] == layer]
        assert list(driven.corrwith(COHORT.expression, axis=1).dropna()) == pytest.approx([r] * 5, abs=0.08)
    for regulator, target, mode in pd.concat([TRUTH.regulation[::20], TRUTH.mirna_regulation[::20]]).to_numpy():
        layer = COHORT.mirna if regulator in TRUTH.mirnas else COHORT.expression
        assert mode * layer.loc[regulator].corr(COHORT.expression.loc[target]) > 0.25
    ((driver, module),) = TRUTH.genes["driver_of"].dropna().items()
    assert COHORT.mutations.loc[driver].corr(COHORT.activity.loc[module]) == pytest.approx(0.5, abs=0.08)


def test_stage_survival_and_subtypes_are_as_planted():
    stage = COHORT.clinical["stage"]
    assert COHORT.activity.loc["M1"].corr(stage.cat.codes) == pytest.approx(0.6, abs=0.06)
    for gene, raised in TRUTH.genes["stage"].dropna().items():
        assert COHORT.expression.loc[gene].groupby(stage, observed=True).mean().idxmax() == raised
    effects = pd.concat([TRUTH.modules["log_hazard"], TRUTH.genes["log_hazard"].loc[lambda effect: effect != 0]])
    features = pd.concat([COHORT.activity, COHORT.expression]).loc[effects.index].T
    fitted = CoxPHFitter().fit(features.join(COHORT.survival), "time", "event").params_
    assert (fitted - effects).abs().max() < 0.15
    clusters = KMeans(3, n_init=3, random_state=0).fit_predict(COHORT.methylation.T)
    assert adjusted_rand_score(clusters, COHORT.subtypes) > 0.95


def test_knowledge_is_about_the_modules():
    module = TRUTH.genes["module"]
    ends = [STUDY.interactions[end].map(module) for end in ("gene_a", "gene_b")]
    assert ((ends[0] == ends[1]) & (ends[0] != "grey")).mean() > 0.4
    assert (module[STUDY.pathways["SIMULATED_M2"]] == "M2").mean() > 0.7
    assert len(STUDY.known_regulation.merge(TRUTH.regulation)) >= 0.69 * len(TRUTH.regulation)


def test_the_null_study_is_independent_noise():
    null = simulate(300, 100, null=True)
    assert null.truth.modules.empty and null.truth.regulation.empty and len(null.pathways) > 20
    for layer in ("expression", "methylation", "mirna", "copy_number"):
        matrix = null.cohort.layers[layer]
        z = np.arctanh(np.corrcoef(matrix)[np.triu_indices(len(matrix), 1)]) * np.sqrt(97)
        assert stats.kstest(z, "norm").pvalue > 0.001


@settings(max_examples=10)
@given(st.integers(50, 300), st.integers(8, 30), st.booleans(), st.integers(0, 99))
def test_any_size_gives_whole_layers_whatever_the_order_of_reading(genes, samples, null, seed):
    first, second = (simulate(genes, samples, null=null, seed=seed) for _ in range(2))
    assert len(second.pathways) and len(second.known_regulation) and len(second.validation.clinical) == samples
    for name, layer in reversed(first.cohort.layers.items()):
        assert layer.equals(getattr(second.cohort, name)) and layer.notna().all(axis=None)
    assert first.cohort.expression.shape == (genes, samples)


def test_impossible_sizes_are_refused():
    with pytest.raises(InputError, match="5 modules or more"):
        simulate(modules=3)
