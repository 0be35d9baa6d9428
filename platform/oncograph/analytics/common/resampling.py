"""The one layer through which bootstraps, permutations, subsamples and gene blocks run in parallel.

Parts run on threads, so their work should release the GIL: NumPy, BLAS or a `kernel`. A part's function is
defined at module level and takes large arrays as shared arguments, so that it can be sent to other machines.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from oncograph import progress

T = TypeVar("T")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def on_threads(function: Callable[..., T], parts: Sequence[Any], *shared: Any) -> Iterator[T]:
    """Yield `function(part, *shared)` in order, always from this process, so parts may write in place."""
    with _thread_pools().limit(limits=1, user_api="blas"), ThreadPoolExecutor(cpu_count()) as pool:
        yield from pool.map(lambda part: function(part, *shared), parts)


def map_parts(function: Callable[..., T], parts: Sequence[Any], *shared: Any, label: str) -> list[T]:
    """Return `function(part, *shared)` for each part, in order. Parts must not change what they share."""
    results = []
    with progress.task(label, len(parts)) as advance:
        for result in on_threads(function, parts, *shared):
            results.append(result)
            advance(1)
    return results


def _draw(function: Callable[..., T], stream: np.random.SeedSequence, *shared: Any) -> T:
    return function(np.random.default_rng(stream), *shared)


def resample(function: Callable[..., T], draws: int, seed: int, *shared: Any, label: str) -> list[T]:
    """Return `function(rng, *shared)` for each draw. Each has its own stream, whichever worker runs it."""
    streams = np.random.SeedSequence(seed).spawn(draws)
    return map_parts(partial(_draw, function), streams, *shared, label=label)


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
