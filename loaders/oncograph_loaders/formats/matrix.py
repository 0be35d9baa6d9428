"""A plain matrix: features in rows, samples in columns."""

from pathlib import Path

import pandas as pd

from oncograph_loaders.account import Account
from oncograph_loaders.delimited import read_table, without_missing
from oncograph_loaders.errors import InputError
from oncograph_loaders.tables import Matrix


def read_matrix(path: Path) -> Matrix:
    table = read_table(path)
    columns = {"gene": table.iloc[:, 0]}
    for sample in table.columns[1:]:
        columns[sample] = pd.to_numeric(table[sample], errors="coerce").astype(float)
        if len(text := without_missing(table[sample][columns[sample].isna()]).dropna()):
            raise InputError(f"{path}, line {text.index[0]}: '{text.iloc[0]}' under '{sample}' is not a number.")
    return Matrix(pd.DataFrame(columns), Account(path.name, len(table)))
