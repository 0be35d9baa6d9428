from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from oncograph import InputError, analytics
from oncograph.analytics.coexpression import network as net
from oncograph.analytics.coexpression.colors import module_name
from oncograph.analytics.coexpression.linkage import average_linkage
from oncograph.analytics.coexpression.merging import merge_modules
from oncograph.analytics.coexpression.tree_cut import cut_tree
from support import GLIOMA_NETWORKS, cohort_table, glioma_network, permuted, reference

POWERS = {"phillips_deg": 7, "phillips_top2000": 6, "lgg_deg": 7, "lgg_all": 5}
every_network = pytest.mark.parametrize("name", GLIOMA_NETWORKS)


def similarities(name, network="unsigned", dtype=np.float64):
    return net.similarity(net.correlation_matrix(glioma_network(name).to_numpy(), dtype), network)


def overlap(matrix, power):
    return net.topological_overlap(matrix, net.raise_to_power(matrix, power))


@cache
def result(name):
    return analytics.wgcna(glioma_network(name), min_fit=0.8)


@every_network
@pytest.mark.parametrize("network", ["unsigned", "signed"])
def test_scan_equals_r(name, network):
    expected = reference(f"glioma/{name}/soft_threshold").loc[network]
    scan = net.soft_threshold_scan(similarities(name, network), 20)
    assert_allclose(scan.drop(columns="signed_r_squared"), expected.iloc[:, :7], rtol=1e-6)


@pytest.mark.parametrize("name", ["phillips_top2000", "lgg_all"])
@pytest.mark.parametrize("network", ["unsigned", "signed"])
def test_adjacency_and_overlap_equal_r(name, network):
    expected, corner = reference(f"glioma/{name}/corner"), np.triu_indices(200, 1)
    matrix = similarities(name, network)
    connectivity = net.raise_to_power(matrix, 12 if network == "signed" else POWERS[name])
    assert_allclose(matrix[corner], expected[f"adjacency_{network}"], rtol=0, atol=1e-9)
    assert_allclose(
        net.topological_overlap(matrix, connectivity)[corner], expected[f"tom_{network}"], rtol=0, atol=1e-9
    )


def test_signed_hybrid_follows_its_formula():
    adjacency = np.corrcoef(glioma_network("lgg_deg")).clip(0) ** 4 * (1 - np.eye(288))
    k = adjacency.sum(axis=0)
    expected = (adjacency + adjacency @ adjacency) / (np.minimum.outer(k, k) + 1 - adjacency) * (1 - np.eye(288))
    assert_allclose(overlap(similarities("lgg_deg", "signed-hybrid"), 4), expected, atol=1e-12)


@every_network
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_tree_cuts_and_merges_equal_r(name, dtype):
    matrix, labels = (
        overlap(similarities(name, dtype=dtype), POWERS[name]),
        reference(f"glioma/{name}/labels"),
    )
    tree = average_linkage(matrix)
    if dtype is np.float64:
        expected = reference(f"glioma/{name}/hclust")
        children = expected[["left", "right"]].to_numpy()
        assert_array_equal(tree[:, :2], np.where(children < 0, -children - 1, children + len(tree)))
        assert_allclose(tree[:, 2], expected["height"], rtol=0, atol=1e-12)
    for split in (0, 2, 4):
        for stage in ("nopam", "pam", "pam_dendro"):
            options = {"pam": stage != "nopam", "pam_respects_tree": stage == "pam_dendro"}
            cut = cut_tree(tree, matrix, min_size=30, deep_split=split, **options)
            assert_array_equal(cut, labels[f"ds{split}_{stage}"])
    for height in (0.25, 0.4):
        merged = merge_modules([glioma_network(name).to_numpy()], labels["ds2_pam"].to_numpy(), height)
        assert_array_equal(merged, labels[f"merged_{height}"])


@every_network
def test_whole_method_equals_r(name):
    found, genes = result(name), reference(f"glioma/{name}/gene_statistics")
    assert found.power == POWERS[name]
    assert list(found.membership["module"]) == [module_name(label) for label in genes["module"]]
    assert_allclose(found.membership[["total_connectivity", "connectivity"]], genes[["k_total", "k_within"]], rtol=1e-7)
    eigengenes, activity = reference(f"glioma/{name}/eigengenes"), found.activity.set_index("module")
    for label in set(genes["module"]) - {0}:
        assert_allclose(activity.loc[module_name(label)], eigengenes[f"ME{label}"], rtol=0, atol=1e-9)
        assert_allclose(found.kme[module_name(label)], genes[f"kme_{label}"], rtol=1e-7)


@given(st.integers(2, 40), st.integers(0, 1000))
def test_linkage_equals_scipy_and_restores_its_input(size, seed):
    condensed = np.random.default_rng(seed).random(size * (size - 1) // 2)
    matrix = squareform(condensed)
    assert_allclose(average_linkage(matrix), hierarchy.linkage(1 - condensed, "average"), atol=1e-12)
    assert_array_equal(matrix, squareform(condensed))


@pytest.mark.parametrize(("cohort", "layer"), [("glioma_phillips", "expression"), ("tcga_blca", "expression_zscores")])
@pytest.mark.parametrize("power", [None, 3])
def test_noise_gives_no_modules_and_says_why(cohort, layer, power):
    found = analytics.wgcna(permuted(cohort_table(cohort, layer)[:1500]), power=power, min_size=10)
    assert found.modules.empty and found.edges.empty
    assert found.findings()[0].startswith("No modules among")


def test_constant_genes_are_left_out():
    expression = glioma_network("lgg_deg")
    flat = pd.DataFrame([[0.0], [7.3]] * np.ones(expression.shape[1]), ["ZERO", "FLAT"], expression.columns)
    found = analytics.wgcna(pd.concat([flat, expression]), min_fit=0.8)
    assert list(found.membership["module"]) == list(result("lgg_deg").membership["module"])
    assert "2 genes left out" in found.caveats()[0]


def test_bad_options_are_refused():
    with pytest.raises(InputError, match="deep_split"):
        analytics.wgcna(pd.DataFrame(), deep_split=7)
