"""One profile that stands for a group of genes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncograph.analytics.common.correlation import unit_rows
from oncograph.analytics.common.tables import numbers
from oncograph.analytics.core.data import Array


def eigengene(values: Array) -> Array:
    """Give the first right singular vector of the z-scored rows, signed along their mean."""
    unit = unit_rows(values)
    if not unit.any():
        return np.zeros(unit.shape[1])
    wide = unit.shape[0] < unit.shape[1]
    gram = unit @ unit.T if wide else unit.T @ unit
    leading = np.linalg.eigh(gram)[1][:, -1]
    profile: Array = leading @ unit if wide else leading
    profile /= np.linalg.norm(profile)
    return profile if profile @ unit.sum(axis=0) >= 0 else -profile


def eigengene_matrix(expression: pd.DataFrame, modules: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Give the eigengenes as a matrix of modules by samples."""
    profiles = [eigengene(numbers(expression.loc[list(genes)])) for genes in modules.values()]
    index = pd.Index(list(modules), name="module", dtype=object)
    return pd.DataFrame(np.reshape(profiles, (len(index), expression.shape[1])), index, expression.columns)
