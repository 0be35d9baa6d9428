"""Adjusted and resampled p-values."""

import numpy as np
from numpy.typing import ArrayLike

from oncograph.analytics.core.data import Array


def fdr(p_values: ArrayLike, tests: int | None = None) -> Array:
    """Adjust by Benjamini and Hochberg. Missing values stay missing; `tests` counts unlisted ones too."""
    p = np.asarray(p_values, dtype=float)
    known = np.flatnonzero(~np.isnan(p))
    falling = known[np.argsort(-p[known])]
    ranks = np.arange(len(known), 0, -1)
    adjusted = np.full(p.shape, np.nan)
    adjusted[falling] = np.minimum.accumulate(p[falling] * (tests or len(known)) / ranks).clip(max=1)
    return adjusted


def resampled_p(exceedances: ArrayLike, draws: int) -> Array:
    """Count the observed value as one more draw, so that the p-value is never 0."""
    return np.asarray((1 + np.asarray(exceedances)) / (1 + draws))
