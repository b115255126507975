"""What kernels need and Python has no words for. Here is what each means; llvm.py compiles them."""

from typing import Any

import numpy as np

from doe_np.support.arrays import Ints


def prefetch(table: np.ndarray, row: int) -> None:
    """Start fetching table[row] from memory. It changes no result."""


def claim(table: np.ndarray, row: int) -> None:
    """The same, for a row that will be written. Other cores are told to drop their copies."""


def load(counters: Ints, place: int) -> int:
    """Read a counter afresh, and with it all that was written before it was last changed."""
    return int(counters[place])


def swap_if(counters: Ints, place: int, expected: int, new: int) -> bool:
    """Replace a counter if it is still as expected. Of threads that try at once, one succeeds."""
    is_as_expected = bool(counters[place] == expected)
    counters[place] = new if is_as_expected else counters[place]
    return is_as_expected


def give_way() -> None:
    """Let another program have this core, if one is waiting for it."""


def heads(tables: tuple[np.ndarray, ...], count: int) -> tuple[Any, ...]:
    """The first `count` rows of each table."""
    return tuple(table[:count] for table in tables)
