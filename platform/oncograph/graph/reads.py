"""Reads a source back into data frames. Edges travel as one record a node, which is ten times quicker."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from oncograph.graph.connection import Connection


def _spread(rows: list[list[list[object]]], columns: Sequence[str]) -> pd.DataFrame:
    """Flatten records of one value and several equally long lists."""
    first, *lists = zip(*rows, strict=True) if rows else [()] * len(columns)
    repeated = np.repeat(np.array(first, object), [len(values) for values in lists[0]])
    flat = [repeated, *(list(chain.from_iterable(values)) for values in lists)]
    return pd.DataFrame(dict(zip(columns, flat, strict=True)))


def source_edges(connection: Connection, source: str, edge_type: str, measures: Sequence[str]) -> pd.DataFrame:
    """Give a source's edges between genes: the two symbols, then each numeric property in `measures`."""
    collected = "".join(f", collect(coalesce(r.`{name}`, 0.0 / 0.0))" for name in measures)
    text = f"MATCH (a)-[r:{edge_type} {{source: $source}}]->(b) RETURN a.symbol, collect(b.symbol){collected}"
    ends = ["regulator", "target"] if edge_type == "REGULATES" else ["gene_a", "gene_b"]
    return _spread(connection.rows(text, {"source": source}), [*ends, *measures])


def gene_sets(connection: Connection, source: str) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Give a source's sets, their members and their parents."""
    match, parameters = "MATCH (s:GeneSet {source: $source})", {"source": source}
    sets = connection.frame(f"{match} RETURN s.id AS gene_set, s.name AS name, s.source AS source", parameters)
    members = connection.rows(f"{match} RETURN s.id, [(s)<-[:MEMBER_OF]-(g) | g.symbol]", parameters)
    parents = connection.rows(f"{match} RETURN s.id, [(s)-[:CHILD_OF]->(p) | p.id]", parameters)
    return sets, _spread(members, ["gene_set", "gene"]), _spread(parents, ["child", "parent"])
