"""Gives each clinical column its type: numeric, ordered or unordered."""

import re

import pandas as pd

from oncograph_loaders.delimited import without_missing

_ROMAN = {"0": 0, "I": 1, "II": 2, "III": 3, "IV": 4}


def _rank(value: str) -> int | None:
    match = re.fullmatch(r"(?:stage |grade |[gt])?(iv|i{1,3}|\d)", value.lower())
    return None if not match else int(match[1]) if match[1].isdigit() else _ROMAN[match[1].upper()]


def as_trait(cells: pd.Series) -> pd.Series:
    values = without_missing(cells)
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    if numbers.count() == values.count():
        return numbers
    levels = sorted(values.dropna().unique())
    if all(_rank(level) is not None for level in levels):
        return values.astype(pd.CategoricalDtype(sorted(levels, key=lambda level: _rank(level) or 0), ordered=True))
    return values.astype(pd.CategoricalDtype(levels))


def trait_type(trait: pd.Series) -> str:
    if not isinstance(trait.dtype, pd.CategoricalDtype):
        return "numeric"
    return "ordered" if trait.cat.ordered else "unordered"
