"""Gaussian tests of conditional independence, from a correlation matrix.

A test compares a partial correlation with the critical value for the size of its conditioning set, so the hot
loops need no distribution function.
"""

import numpy as np
from scipy import special

from oncograph.analytics.common.compiled import kernel
from oncograph.analytics.common.correlation import unit_rows
from oncograph.analytics.core.data import Array

SINGULAR = 1e-10
NO_NODE = -1


def correlations(values: Array) -> Array:
    """Correlate rows. Missing values count as the row's mean, which keeps every partial correlation defined."""
    unit = unit_rows(values)
    matrix: Array = unit @ unit.T
    np.fill_diagonal(matrix, 1)
    return matrix


def fisher_limits(samples: int, alpha: float, largest: int) -> Array:
    """Give the |r| up to which Fisher's z test finds independence, by the size of the conditioning set."""
    freedom = samples - 3 - np.arange(min(largest, samples - 4) + 1)
    return np.asarray(np.tanh(-special.ndtri(alpha / 2) / np.sqrt(freedom)))


def student_limits(samples: int, alpha: float, largest: int) -> Array:
    """Give the same for the exact t test."""
    freedom = samples - 2 - np.arange(min(largest, samples - 3) + 1)
    t = special.stdtrit(freedom, alpha / 2)
    return np.asarray(np.sqrt(t**2 / (t**2 + freedom)))


def partial(r_ab: Array, r_ac: Array, r_bc: Array) -> Array:
    """Give the correlation of a and b given c."""
    return np.asarray((r_ab - r_ac * r_bc) / np.sqrt(np.maximum((1 - r_ac**2) * (1 - r_bc**2), SINGULAR)))


@kernel
def _extend(corr: Array, nodes: Array, factor: Array, row: int, depth: int) -> float:
    """Project one of `nodes` on the first `depth` of them, as a row of a Cholesky factor. Give the variance left."""
    left = 1.0
    for column in range(depth):
        value = corr[nodes[row], nodes[column]]
        for k in range(column):
            value -= factor[row, k] * factor[column, k]
        factor[row, column] = value / factor[column, column]
        left -= factor[row, column] ** 2
    # A node that repeats earlier ones adds nothing: dividing by infinity gives it no weight.
    factor[row, row] = np.sqrt(left) if left > SINGULAR else np.inf
    return left


@kernel
def weakest(corr: Array, a: int, b: int, always: int, pool: Array, size: int, limit: float, found: Array) -> float:
    """Give the smallest |partial correlation| of a and b given `always` (or NO_NODE) and `size` nodes of `pool`.

    The search stops at the first set that reaches `limit`, and leaves it in `found`. Successive sets share the
    factor of their common beginning.
    """
    smallest, fixed = np.inf, 0 if always == NO_NODE else 1
    if size > len(pool):
        return smallest
    depth = fixed + size
    nodes, picks, factor = np.empty(depth + 2, np.int64), np.arange(size), np.empty((depth + 2, depth + 2))
    nodes[0] = always
    nodes[depth], nodes[depth + 1] = a, b
    stale = 0
    while True:
        for row in range(stale, depth):
            if row >= fixed:
                nodes[row] = pool[picks[row - fixed]]
            _extend(corr, nodes, factor, row, row)
        left_a, left_b = _extend(corr, nodes, factor, depth, depth), _extend(corr, nodes, factor, depth + 1, depth)
        if min(left_a, left_b) > SINGULAR:
            shared = corr[a, b]
            for k in range(depth):
                shared -= factor[depth, k] * factor[depth + 1, k]
            smallest = min(smallest, abs(shared) / np.sqrt(left_a * left_b))
            if smallest <= limit:
                for k in range(size):
                    found[k] = nodes[fixed + k]
                return smallest
        moving = size - 1
        while moving >= 0 and picks[moving] == len(pool) - size + moving:
            moving -= 1
        if moving < 0:
            return smallest
        picks[moving] += 1
        for k in range(moving + 1, size):
            picks[k] = picks[k - 1] + 1
        stale = fixed + moving


@kernel
def others(members: Array, a: int, b: int) -> Array:
    """List the marked nodes without a and b."""
    listed, count = np.empty(len(members), np.int64), 0
    for node in range(len(members)):
        if members[node] and node != a and node != b:
            listed[count] = node
            count += 1
    return listed[:count]


@kernel
def margin(corr: Array, a: int, b: int, always: int, pool: Array, limits: Array) -> float:
    """Give the weakest dependence over subsets of any size that has a limit, as its multiple. Up to 1 is none."""
    smallest, fixed, found = np.inf, 0 if always == NO_NODE else 1, np.empty(len(pool), np.int64)
    for size in range(min(len(pool) + 1, len(limits) - fixed)):
        limit = limits[size + fixed]
        smallest = min(smallest, weakest(corr, a, b, always, pool, size, limit, found) / limit)
        if smallest <= 1:
            break
    return smallest
