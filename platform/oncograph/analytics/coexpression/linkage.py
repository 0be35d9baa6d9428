"""Average linkage straight on a square similarity matrix.

The libraries want a second, double-precision copy of the distances, which would triple the memory.
"""

import numpy as np

from oncograph.analytics.coexpression.network import mirror
from oncograph.analytics.common.compiled import kernel
from oncograph.analytics.core.data import Array


@kernel
def _best_partner(row: Array, alive: Array) -> tuple[int, float]:
    partner, best = -1, -np.inf
    for j in range(len(row)):
        if row[j] > best and alive[j]:
            partner, best = j, row[j]
    return partner, best


@kernel
def _join_all(matrix: Array) -> Array:
    """Cluster in the lower triangle. Each row caches its best earlier partner.

    Averaging never raises a row's best similarity, so a stale cache is an upper bound, renewed only when it
    comes to the top.
    """
    size = len(matrix)
    alive, stale = np.ones(size, np.bool_), np.zeros(size, np.bool_)
    node, members = np.arange(size), np.ones(size)
    partner, best = np.empty(size, np.int64), np.empty(size)
    for i in range(size):
        partner[i], best[i] = _best_partner(matrix[i, :i], alive)
    active = np.arange(size)
    tree = np.empty((size - 1, 4))
    for step in range(size - 1):
        remaining = size - step
        while True:
            high, top = -1, -np.inf
            for position in range(remaining):
                if best[active[position]] > top:
                    high, top = active[position], best[active[position]]
            if not stale[high]:
                break
            partner[high], best[high] = _best_partner(matrix[high, :high], alive)
            stale[high] = False
        low = partner[high]
        total = members[low] + members[high]
        tree[step, 0], tree[step, 1] = min(node[low], node[high]), max(node[low], node[high])
        tree[step, 2], tree[step, 3] = 1 - top, total
        share_low, share_high = members[low] / total, members[high] / total
        # The union keeps the lower index.
        alive[high] = False
        kept = 0
        for position in range(remaining):
            other = active[position]
            if other == high:
                continue
            active[kept] = other
            kept += 1
            if other < low:
                matrix[low, other] = share_low * matrix[low, other] + share_high * matrix[high, other]
            elif other > low:
                to_high = matrix[high, other] if other < high else matrix[other, high]
                joined = share_low * matrix[other, low] + share_high * to_high
                matrix[other, low] = joined
                if joined > best[other]:
                    partner[other], best[other], stale[other] = low, joined, False
                elif partner[other] == low or partner[other] == high:
                    stale[other] = True
        partner[low], best[low] = _best_partner(matrix[low, :low], alive)
        node[low], members[low], stale[low] = size + step, total, False
    return tree


def average_linkage(similarities: Array) -> Array:
    """Give SciPy's linkage matrix for the distance 1 − similarity. The input is used as scratch, and restored."""
    tree = _join_all(np.asarray(similarities))
    mirror(similarities)
    tree[:, 2] = np.maximum.accumulate(tree[:, 2])
    return tree
