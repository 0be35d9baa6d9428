"""TCI's Bayesian scores: which of a tumour's alterations explains each of its expression events."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from oncograph.analytics.core.data import Array

LEAK_PRIOR = 0.1
LOG_ODDS = np.linspace(-10, 40, 1001)
"""The grid on which posteriors from permuted data are counted."""


def _evidence(events: Array, tumours: Array | int, with_event: int, without: int) -> Array:
    """Give the log marginal likelihood of so many events in so many tumours, under a beta prior."""
    log_factorial = special.gammaln(np.arange(np.max(tumours) + 4))
    seen = log_factorial[with_event + events] + log_factorial[without + tumours - events]
    return np.asarray(seen - log_factorial[with_event + without + tumours] - special.betaln(with_event, without))


def together(a: Array, b: Array) -> Array:
    """Count the tumours that each row of `a` shares with each row of `b`."""
    return np.asarray((a.astype(np.float32) @ b.astype(np.float32).T).astype(np.int32))


def scores(altered: Array, events: Array) -> tuple[Array, Array, Array]:
    """Give each alteration's prior weight, its log evidence for each event, and the leak's."""
    tumours, carriers, totals = altered.shape[1], altered.sum(axis=1)[:, None], events.sum(axis=1)
    weights = altered @ (1 / np.maximum(altered.sum(axis=0), 1))
    inside = together(altered, events)
    raises = (2 + inside) / (3 + carriers) > (1 + totals - inside) / (3 + tumours - carriers)
    own = np.where(raises, _evidence(inside, carriers, 2, 1), -np.inf)
    leak = _evidence(totals, tumours, 1, 1)

    prior = np.log((1 - LEAK_PRIOR) * weights / weights.sum())[:, None]
    overall = np.vstack([prior + own + _evidence(totals - inside, tumours - carriers, 1, 2), np.log(LEAK_PRIOR) + leak])
    has_driver = np.vstack([altered, np.ones(tumours, bool)])[overall.argmax(axis=0)]
    driven, driven_events = together(~altered, has_driver), together(~altered, has_driver & events)
    rest = _evidence(totals - inside - driven_events, tumours - carriers - driven, 1, 2)
    return weights, own + _evidence(driven_events, driven, 2, 1) + rest, leak


def posteriors(altered: Array, events: Array) -> Iterator[tuple[int, Array, Array, Array]]:
    """Yield each tumour with its alterations, its events, and the log odds that each causes each."""
    weights, evidence, leak = scores(altered, events)
    for tumour in np.flatnonzero(altered.any(axis=0) & events.any(axis=0)):
        own, seen = np.flatnonzero(altered[:, tumour]), np.flatnonzero(events[:, tumour])
        prior = np.log((1 - LEAK_PRIOR) * weights[own] / weights[own].sum())
        logs = prior[:, None] + evidence[np.ix_(own, seen)] - np.log(LEAK_PRIOR) - leak[seen]
        top = logs.max(axis=0).clip(min=0)
        shares = np.exp(logs - top)
        rivals = shares.sum(axis=0) - shares + np.exp(-np.minimum(top, 700))
        yield int(tumour), own, seen, logs - top - np.log(rivals)


def null_counts(rng: np.random.Generator, altered: Array, events: Array) -> Array:
    """Count each alteration's log odds along the grid, with tumours' events dealt to other tumours."""
    counts = np.zeros((len(altered), len(LOG_ODDS) + 1), np.int32)
    for _, own, _, odds in posteriors(altered, events[:, rng.permutation(events.shape[1])]):
        np.add.at(counts, (own[:, None], np.searchsorted(LOG_ODDS, odds)), 1)
    return counts


def noise_limits(counts: Array, tail: float) -> Array:
    """Give the log odds that only `tail` of each alteration's null posteriors exceed."""
    cumulative = counts.cumsum(axis=1)
    return np.asarray(np.append(LOG_ODDS, np.inf)[(cumulative >= (1 - tail) * cumulative[:, -1:]).argmax(axis=1)])
