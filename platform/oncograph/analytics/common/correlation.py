"""Correlation between the rows of matrices. With missing values, each pair uses the samples it shares."""

import numpy as np
from scipy import special

from oncograph.analytics.core.data import Array


def unit_rows(values: Array) -> Array:
    """Centre rows and scale them to unit length, so that dot products are correlations.

    Missing values and constant rows become 0.
    """
    missing = np.isnan(values)
    present = np.maximum((~missing).sum(axis=-1, keepdims=True), 1)
    mean = np.where(missing, 0, values).sum(axis=-1, keepdims=True) / present
    centred = np.where(missing, 0, values - mean)
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    varies = length > 1e-12 * np.abs(mean) * np.sqrt(present)
    unit: Array = np.divide(centred, length, out=np.zeros_like(centred), where=varies)
    return unit


def shared_samples(a: Array, b: Array) -> Array:
    """Count, for each pair of rows, the samples present in both."""
    counts: Array = (~np.isnan(a)).astype(float) @ (~np.isnan(b)).astype(float).T
    return counts


def correlate(a: Array, b: Array) -> Array:
    """Give Pearson's r of every row of `a` with every row of `b`; missing where it is undefined."""
    x, y = unit_rows(a), unit_rows(b)
    in_a, in_b = (~np.isnan(a)).astype(float), (~np.isnan(b)).astype(float)
    with np.errstate(invalid="ignore", divide="ignore"):
        if in_a.all() and in_b.all():
            r = (x @ y.T) / np.outer(x.any(axis=1), y.any(axis=1))
        else:
            n, sum_x, sum_y = in_a @ in_b.T, x @ in_b.T, in_a @ y.T
            spread = ((x * x) @ in_b.T - sum_x**2 / n) * (in_a @ (y * y).T - sum_y**2 / n)
            r = np.where(spread > 1e-14, (x @ y.T - sum_x * sum_y / n) / np.sqrt(spread), np.nan)
    clipped: Array = r.clip(-1, 1)
    return clipped


def correlation_p(r: Array, samples: Array | int) -> Array:
    """Give the two-sided Student p-value of a correlation."""
    freedom = np.where(np.asarray(samples) > 2, np.asarray(samples) - 2, np.nan)
    p: Array = special.betainc(freedom / 2, 0.5, (1 - r) * (1 + r))
    return p
