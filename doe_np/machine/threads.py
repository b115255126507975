"""Threads for work that comes in large pieces. For small ones, see relay.py.

All are Python's own, and end with the work. So a forked child inherits none, and needs none.
"""

import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from doe_np.support.checks import whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")

_blas_lock = threading.RLock()  # the limit is the whole process's


def available() -> int:
    """The cores that this process may use, unless NUMBA_NUM_THREADS says otherwise."""
    if (asked := os.environ.get("NUMBA_NUM_THREADS", "")).isdecimal():
        return max(int(asked), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable(threads: int | None) -> int:
    """How many to start, when a user allows `threads`. None allows all."""
    return available() if threads is None else min(whole_number("threads", threads, 1), available())


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map`, on threads. Only a few items are under way, which bounds memory and Ctrl-C's wait."""
    if threads == 1:
        yield from map(work, items)
        return
    items = iter(items)
    with ThreadPoolExecutor(threads) as pool:
        waiting = deque(pool.submit(work, item) for item in itertools.islice(items, 2 * threads))
        while waiting:
            yield waiting.popleft().result()
            waiting.extend(pool.submit(work, item) for item in itertools.islice(items, 1))


@contextmanager
def single_threaded_products() -> Iterator[None]:
    """Stop NumPy's matrix products from starting threads of their own, on top of ours."""
    from threadpoolctl import threadpool_limits

    with _blas_lock, threadpool_limits(1, "blas"):
        yield
