"""Puts typed tables under current gene symbols, and merges the rows that then coincide."""

import numpy as np
import pandas as pd

from oncograph_loaders.genes.resolver import Resolver
from oncograph_loaders.tables import Interactions, Matrix, SetTable


def _union(cells: "pd.Series[str]") -> list[str]:
    return sorted({item for cell in cells for item in cell.split(";") if item})


def resolve_interactions(table: Interactions, resolver: Resolver) -> pd.DataFrame:
    """Give one row for each unordered pair of different genes."""
    rows, account = table.rows, table.account
    names = {*rows["gene_a"], *rows["gene_b"]}
    symbols = resolver.symbols(names)
    account.notes += resolver.notes(names)
    a, b = rows["gene_a"].map(symbols), rows["gene_b"].map(symbols)
    rows = account.drop(rows.assign(gene_a=np.minimum(a, b), gene_b=np.maximum(a, b)), a == b, "self-interaction")
    rules = {"score": "max", "evidence": _union, "pubmed": _union}
    pairs = rows.groupby(["gene_a", "gene_b"], as_index=False).agg({name: rules[name] for name in rows.columns[2:]})
    account.merged += len(rows) - len(pairs)
    return pairs


def resolve_members(table: SetTable, resolver: Resolver) -> pd.DataFrame:
    names = table.members["gene"]
    table.account.notes += resolver.notes(names)
    members = table.members.assign(gene=names.map(resolver.symbols(names))).drop_duplicates()
    table.account.merged += len(names) - len(members)
    return members


def resolve_matrix(matrix: Matrix, resolver: Resolver) -> pd.DataFrame:
    """Give genes by samples. Rows of one gene collapse to their median in each sample."""
    account = matrix.account
    rows = account.drop(matrix.rows, matrix.rows["gene"] == "", "no feature name")
    account.notes += resolver.notes(rows["gene"])
    collapsed = rows.iloc[:, 1:].groupby(rows["gene"].map(resolver.symbols(rows["gene"])), sort=False).median()
    account.merged += len(rows) - len(collapsed)
    return collapsed
