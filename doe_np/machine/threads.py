"""Threads for work that comes in large pieces. For small ones, see team.py.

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
    """Return how many cores this process may use, within its container's CPU quota if it has one.

    NUMBA_NUM_THREADS overrides the count.
    """
    if (asked := os.environ.get("NUMBA_NUM_THREADS", "")).isdecimal():
        return max(int(asked), 1)
    from joblib import cpu_count  # only now, so that `import doe_np` does not wait for it

    return cpu_count()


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
