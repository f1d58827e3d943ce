"""Using every core. Threads are enough, since NumPy and SciPy release the interpreter."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

# Each holds a batch in memory.
THREADS = min(os.cpu_count() or 1, 4)

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, working only a few items ahead of whoever reads the results."""
    from concurrent.futures import Future, ThreadPoolExecutor

    started: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > 2 * THREADS:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
