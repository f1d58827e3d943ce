"""Using every core. Each function is like `map`, working only a little ahead of its reader."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Each holds a batch in memory.
WORKERS = min(os.process_cpu_count() or 1, 4)
LARGE_BLOCK = 30 << 20


_inherited: list[Callable[[Any], Any]] = []


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """In threads, for work that is mostly NumPy or SciPy, which release the interpreter."""
    from concurrent.futures import ThreadPoolExecutor

    return _in_order(ThreadPoolExecutor(WORKERS), work, items)


def in_processes[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """For work that is mostly Python. Only Linux forks safely, so others use threads."""
    if len(items) <= WORKERS or sys.platform != "linux":
        return in_parallel(work, items)
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked process inherits `work`, and the model behind it, without any pickling.
    pool = ProcessPoolExecutor(WORKERS, get_context("fork"), partial(_start_worker, work))
    return _in_order(pool, _run_inherited, items)


def _start_worker(work: Callable[[Any], Any]) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow, daemon=True).start()
    _inherited.append(work)
    # Once it has freed a block this large, glibc reuses smaller ones instead of returning each
    # to the system, which would have to clear them again for every batch.
    bytes(LARGE_BLOCK)


def _run_inherited(item: object) -> Any:
    return _inherited[0](item)


def _in_order[Item, Result](
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    from threadpoolctl import threadpool_limits

    # BLAS's own threads would only fight the workers. The caller gets them back afterwards.
    limits = threadpool_limits(1, "blas")
    try:
        yield from pool.map(work, items, buffersize=2 * WORKERS)
    finally:
        pool.shutdown(cancel_futures=True)
        limits.restore_original_limits()
        _return_memory()


def _return_memory() -> None:
    """glibc keeps what threads have freed, which in training comes to hundreds of megabytes."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
