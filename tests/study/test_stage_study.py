"""The stage methods and signatures through a workspace."""

import pytest

from oncograph.analytics.simulation.study import simulate
from support import ROOT, shared


@pytest.fixture(scope="module")
def workspace(module_workspace, tmp_path_factory):
    study, folder = simulate(1000, 200), tmp_path_factory.mktemp("stages")
    study.interactions.iloc[:, :2].to_csv(folder / "ppi.tsv", sep="\t", index=False)
    (folder / "sets.gmt").write_text(
        "".join("\t".join([name, "na", *genes]) + "\n" for name, genes in study.pathways.items())
    )
    module_workspace.load("interactions", folder / "ppi.tsv", name="ppi")
    module_workspace.load("pathways", folder / "sets.gmt", name="sets")
    for name, cohort in (("first", study.cohort), ("second", study.validation)):
        module_workspace.load("cohort", name=name, expression=cohort.expression, clinical=[cohort.clinical])
    return module_workspace


def test_stages_reach_the_graph(workspace):
    genes = workspace.analyze("stage-genes", name="genes", cohort="first", trait="stage")["features"].query("selected")
    found = workspace.query("signature-genes", run="genes")
    assert len(found) > 10 and set(zip(found["gene"], found["stage"], strict=True)) == set(
        zip(genes["gene"], genes["stage"], strict=True)
    )
    workspace.analyze("stage-modules", name="grown", seeds="genes", interactions="ppi")
    options = {"modules": "grown", "interactions": "ppi", "gene_sets": "sets", "null": "hypergeometric", "max_fdr": 1}
    network = workspace.analyze("pathway-network", name="network", min_w=0, **options)
    found, drawn = workspace.query("stage-pathways", run="network"), network["overlaps"].query("drawn")
    assert len(found) and list(found["w"]) == list(drawn["w"])
    stages = network["enrichment"].query("selected").groupby("gene_set")["module"].agg(sorted)
    assert list(found["stages_a"]) == list(stages[found["gene_set_a"]])


def test_accuracy_is_withheld_where_it_would_be_circular(workspace):
    quick = {"trait": "stage", "case": "IV", "folds": 2, "repeats": 1, "random_sets": 0}
    workspace.analyze("limma", name="differing", cohort="first", trait="stage", case="IV")
    assert workspace.analyze("signature", name="leaky", genes="differing", **quick)["accuracy"].empty
    assert "accuracy" not in workspace.analyze(
        "apply-signature", name="same", signature="leaky", trait="stage", case="IV"
    )
    applied = workspace.analyze(
        "apply-signature", name="other", signature="leaky", cohort="second", trait="stage", case="IV"
    )
    assert applied["accuracy"]["accuracy"][0] > 0.9


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*/*.toml")), ids=lambda path: path.parent.name)
def test_every_example_passes_the_check(example):
    from oncograph.study.studyfile import read_study

    shared("data")
    assert read_study(example).runs
