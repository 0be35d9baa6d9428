"""Every causal method through a workspace, and the query that follows their edges."""

import networkx as nx
import pandas as pd
import pytest

from oncograph.analytics.simulation import causes

EDGES = """
    MATCH (a)-[r:INFLUENCES {run: $run}]->(b)
    RETURN coalesce(a.symbol, a.name) AS cause, coalesce(b.symbol, b.name) AS consequence, r.effect AS effect,
           r.support AS support, r.directed AS directed, r.layer AS layer
"""


@pytest.fixture(scope="module")
def workspace(module_workspace, tmp_path_factory):
    folder, given = tmp_path_factory.mktemp("causal"), causes.chains(samples=300, modules=4)
    clinical = given["trait"].set_axis(["os_months", "os_event"], axis=1)
    clinical["kind"] = (given["expression"].iloc[1] > 8.5).map({True: "high", False: "low"})
    for name, table in {
        "expression": given["expression"],
        "mutations": given["mutations"],
        "clinical": clinical,
    }.items():
        table.to_csv(folder / f"{name}.tsv", sep="\t")
    others = dict(zip(["diet", "disease"], causes.two_gwas(0.5), strict=True))
    for name, table in (others | {"regulons": given["regulons"], "modules": given["modules"]}).items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", index=False)
    files = {name: folder / f"{name}.tsv" for name in ("expression", "mutations", "clinical")}
    module_workspace.load("cohort", name="patients", **files, survival="os=os_months,os_event")
    module_workspace.load("regulators", folder / "regulons.tsv", name="regulons")
    module_workspace.load("modules", folder / "modules.tsv", name="modules")
    runs = {
        "ida": {"modules": "modules", "regulators": "regulons", "min_effect": 0.2},
        "bayes-net": {"modules": "modules", "trait": "kind", "algorithm": "bde", "bootstraps": 10, "restarts": 5},
        "sygnal": {"modules": "modules", "regulons": "regulons", "trait": "os"},
        "intrinsic": {"trait": "kind", "backbone": "regulons", "permutations": 2},
        "tci": {"reference": "tumours", "tail": 0.2, "permutations": 3, "min_tumours": 10},
        "mendelian": {"exposure": str(folder / "diet.tsv"), "outcome": str(folder / "disease.tsv"), "draws": 10},
    }
    for method, options in runs.items():
        module_workspace.analyze(method, name=method, **options)
    return module_workspace


@pytest.mark.parametrize(
    ("run", "rows"),
    [
        ("ida", lambda run: run["edges"]),
        ("bayes-net", lambda run: run["edges"]),
        ("sygnal", lambda run: run["influences"]),
        ("intrinsic", lambda run: run["regulation"].query("selected")),
        ("tci", lambda run: run["targets"]),
        ("mendelian", lambda run: run["estimates"][:1]),
    ],
)
def test_edges_arrive(workspace, run, rows):
    stored = workspace.cypher(EDGES, run=run)
    assert len(stored) and sorted(stored["effect"]) == pytest.approx(sorted(rows(workspace[run])["effect"]))
    assert stored["support"].between(0, 1).all() and stored["directed"].notna().all()


def test_causal_chains_are_the_simple_paths_to_a_trait(workspace):
    runs, graph = ["sygnal", "bayes-net", "tci"], nx.MultiDiGraph()
    for edge in pd.concat([workspace.cypher(EDGES, run=run) for run in runs]).itertuples():
        cause = f"{edge.cause} mutation" if edge.layer == "mutations" else edge.cause
        graph.add_edges_from(
            [(cause, edge.consequence), (edge.consequence, cause)][: 1 if edge.directed else 2], support=edge.support
        )
    graph.remove_edges_from(list(graph.out_edges(["os", "kind"], keys=True)))
    paths = nx.all_simple_edge_paths(graph, "MUT01 mutation", ["os", "kind"], cutoff=4)
    expected = sorted((f"patients/{path[-1][1]}", min(graph.edges[edge]["support"] for edge in path)) for path in paths)
    found = workspace.query("causal-chains", genes="MUT01", run=runs)
    assert sorted(zip(found["outcome"], found["support"], strict=True)) == expected
    first = found.query("outcome == 'patients/os'").iloc[0]
    assert (list(first["through"]), first["sign"], first["identified"]) == (["G001", "modules/M1"], 1, True)
