"""From an AnnData object to modules, queries, NetworkX and exports, on the shipped bladder cancer cohort.

Run it with `python examples/python/walk_through.py`, or cell by cell in a notebook. It uses ./oncograph-workspace,
and writes hubs.html and modules.xlsx here.
"""

# %% A cohort as AnnData: samples in rows, clinical values in `obs`.
from importlib.resources import files

import anndata
import networkx as nx
import pandas as pd

import oncograph

data = files("oncograph") / "demo"
expression = pd.read_csv(data / "expression.tsv.gz", sep="\t", index_col=0)
clinical = pd.read_csv(data / "clinical.tsv", sep="\t", index_col=0)
cohort = anndata.AnnData(expression.T, obs=clinical.loc[expression.columns])

# %% Any method works alone on data frames, with no database.
print(oncograph.analytics.outliers(expression))

# %% In a workspace, results are stored with their lineage and written to the graph.
workspace = oncograph.open()
workspace.load("cohort", name="walk-bladder", expression=cohort)
modules = workspace.analyze(
    "wgcna", name="walk-modules", cohort="walk-bladder", where="cancer=Cancer", top_genes=1000, network="signed-hybrid"
)
print(modules)

# %% Catalogue queries and Cypher give data frames.
hubs = workspace.query("module-genes", module="walk-modules/turquoise").head(5)
print(hubs)
print(workspace.cypher("MATCH (m:Module {run: $run}) RETURN m.name AS module, m.size AS size", run="walk-modules"))

# %% A table of edges becomes a NetworkX graph, a file, or a module of its own.
edges = workspace.query("giant-component", genes=hubs["gene"], run="walk-modules", depth=1)
print(pd.Series(nx.betweenness_centrality(workspace.network(edges))).nlargest(3))
workspace.export(edges, "hubs.html")
workspace.export(modules, "modules.xlsx")
print(workspace.save_components(edges, name="walk-giant"))
workspace.close()
