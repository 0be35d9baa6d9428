"""Gene filters that look at no trait, and so leave later tests unbiased."""

import pandas as pd


def failed_filters(
    matrix: pd.DataFrame,
    *,
    max_missing: float | None = None,
    min_mean: float | None = None,
    min_sd: float | None = None,
) -> pd.Series:
    """Give the reason for each gene that fails a filter, the first that applies."""
    reasons = pd.Series(None, matrix.index, dtype=object)
    if min_sd is not None:
        reasons[~(matrix.std(axis=1) >= min_sd)] = f"standard deviation below {min_sd:g}"
    if min_mean is not None:
        reasons[matrix.mean(axis=1) < min_mean] = f"mean below {min_mean:g}"
    if max_missing is not None:
        reasons[matrix.isna().mean(axis=1) > max_missing] = f"missing in over {max_missing:.0%} of samples"
    return reasons.dropna()
