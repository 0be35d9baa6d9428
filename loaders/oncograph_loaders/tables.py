"""The typed tables that loaders return. Each frame's index holds line numbers."""

from dataclasses import dataclass

import pandas as pd

from oncograph_loaders.account import Account


@dataclass(frozen=True)
class Interactions:
    rows: pd.DataFrame
    """`gene_a` and `gene_b`; optionally `score`, and `evidence` and `pubmed` joined by semicolons."""
    account: Account


@dataclass(frozen=True)
class SetTable:
    sets: pd.DataFrame
    """`id` and `name`."""
    members: pd.DataFrame
    """`gene_set` and `gene`."""
    account: Account


@dataclass(frozen=True)
class Matrix:
    rows: pd.DataFrame
    """`gene`, then one column of numbers a sample."""
    account: Account
