"""Reads a delimited table as text cells."""

import csv
from pathlib import Path

import pandas as pd

from oncograph_loaders.errors import InputError, some
from oncograph_loaders.text import read_lines

MISSING = frozenset({"", "na", "nan", "n/a", "null", "#n/a", "--"})


def read_table(path: Path) -> pd.DataFrame:
    """Give the cells under their header, indexed by line number."""
    lines = read_lines(path)
    delimiter = max("\t;,", key=lines[0].count)
    cells = ([cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter))
    rows = {number: row for number, row in enumerate(cells, 1) if any(row)}
    if len(rows) < 2:
        raise InputError(f"{path} holds no rows of data.")
    header = rows.pop(min(rows))
    if len(header) == len(rows[min(rows)]) - 1:
        header.insert(0, "")
    for number, row in rows.items():
        if len(row) != len(header):
            raise InputError(f"{path}, line {number}: {len(row)} cells under a header of {len(header)}.")
    if (repeated := pd.Index(header).duplicated()).any():
        raise InputError(f"{path} has repeated column names: {some(pd.Index(header)[repeated])}.")
    return pd.DataFrame(rows.values(), list(rows), header)


def without_missing(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.lower().isin(MISSING))
