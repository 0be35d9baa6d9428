"""Deleting a source of 5 million edges from a server with a small heap."""

import os

import numpy as np
import pandas as pd

from bench_loading import GENES, distinct_pairs
from harness import Row, private_workspace, time_call


def rows(folder):
    names, (a, b) = np.array([f"G{i}" for i in range(GENES)]), distinct_pairs(5_000_000, np.random.default_rng(0))
    pd.DataFrame({"gene1": names[a], "gene2": names[b]}).to_csv(folder / "edges.csv", index=False)
    os.environ["ONCOGRAPH_HEAP"] = "512m"
    try:
        with private_workspace(folder / "workspace") as workspace:
            workspace.load("interactions", folder / "edges.csv", name="ppi", taxon=1)
            yield Row("Delete 5 million interactions on a 512 MB heap", time_call(workspace.delete, "ppi"))
            assert workspace.cypher("MATCH ()-[r]->() RETURN count(r) AS edges")["edges"][0] == 0
    finally:
        del os.environ["ONCOGRAPH_HEAP"]
