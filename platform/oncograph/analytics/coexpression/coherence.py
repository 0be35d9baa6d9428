"""Tells a real module from one that a search would also find among independent genes.

Any clustering returns clusters, so the yardstick is the best set of that size among all the genes. The expected
number of such sets in noise is approximated by large deviations: the ways to choose the genes, times the ways to
choose a profile over the samples, times the chance that all those genes follow that profile so closely.
"""

import numpy as np
from scipy import special

from oncograph.analytics.common.correlation import unit_rows
from oncograph.analytics.common.eigengenes import eigengene
from oncograph.analytics.core.data import Array


def _log_expected_sets(explained: Array, size: Array, genes: int, samples: int) -> Array:
    freedom = samples - 1
    share = explained.clip(1 / freedom, 1 - 1e-12)
    choices = special.gammaln(genes + 1) - special.gammaln(size + 1) - special.gammaln(genes - size + 1)
    profiles = freedom / 2 * (1 + np.log1p(size * share / (1 - share)))
    rate = (freedom - 1) / 2 * np.log((1 - 1 / freedom) / (1 - share)) - np.log(freedom * share) / 2
    expected: Array = choices + profiles - size * rate
    return expected


def _ranks(values: Array) -> Array:
    # Ties are broken at random, so that mostly-zero genes do not look alike through one shared sample.
    jitter = np.random.default_rng(0).random(values.shape)
    ranks = np.lexsort((jitter, values)).argsort(axis=1).astype(float)
    return np.where(np.isnan(values), np.nan, ranks)


def is_coherent(module: Array, genes: int, alpha: float = 0.05) -> bool:
    """Tell whether some core of the module's rows agrees better than noise among `genes` genes would allow.

    It works on ranks, so a few extreme samples cannot make a module.
    """
    ranks = _ranks(module)
    agreement = np.sort((unit_rows(ranks) @ eigengene(ranks)) ** 2)[::-1]
    size = np.arange(1, len(agreement) + 1)
    expected = _log_expected_sets(agreement.cumsum() / size, size, genes, module.shape[1])
    return bool(expected[1:].min(initial=np.inf) < np.log(alpha / len(size)))
