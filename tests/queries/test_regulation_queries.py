import pandas as pd
import pytest

from small_study import symbols, write_study


@pytest.fixture(scope="module")
def workspace(module_workspace, tmp_path_factory):
    module_workspace.run(write_study(tmp_path_factory.mktemp("study")))
    module_workspace.analyze("bc3net", name="links")
    module_workspace.analyze("aracne", name="regulons", regulators=symbols(150)[::10], estimator="gaussian")
    module_workspace.analyze("gpea", name="linked-sets", network="links", gene_sets="sets")
    return module_workspace


def test_regulon(workspace):
    regulator = symbols(1)[0]
    expected = workspace["regulons"]["edges"].query("regulator == @regulator")
    found = workspace.query("regulon", genes=regulator, run="regulons")
    assert list(found["target"]) == list(expected["target"]) and list(found["mode"] > 0) == list(
        expected["spearman"] > 0
    )
    assert found["target"].isin(symbols(60)).mean() > 0.7


@pytest.mark.parametrize("run", ["links", "regulons"])
def test_network_hubs(workspace, run):
    expected = workspace[run]["genes"].sort_values(["degree", "gene"], ascending=[False, True], ignore_index=True)
    pd.testing.assert_frame_equal(workspace.query("network-hubs", run=run), expected[:20])


def test_enriched_edges(workspace):
    found, edges = workspace.query("enriched-edges", run="linked-sets"), workspace["links"]["edges"]
    assert set(found["gene_set"]) == {"first", "second"}
    inside = edges[edges["gene_a"].isin(symbols(30)) & edges["gene_b"].isin(symbols(30))]
    assert sorted(found.query("gene_set == 'first'").iloc[:, :2].values.tolist()) == sorted(
        inside.iloc[:, :2].values.tolist()
    )


def test_structure_methods_take_stored_networks_and_draw(workspace, page):
    workspace.analyze("topology", name="shape", network="ppi", gene_sets="sets")
    compared = workspace.analyze(
        "compare-networks", name="alike", networks=["links", "regulons"], references="ppi", gene_sets="sets"
    )
    assert list(compared["agreement"].query("fdr < 0.001")["pair"]) == ["links and regulons"]
    workspace.analyze(
        "cancer-share", name="share", networks=["links", "ppi"], gene_sets="sets", cancer_genes="sets/first"
    )
    page.goto(workspace.report().as_uri())
    assert page.locator("#entry-links .network canvas").count() == 1 and page.problems == []
