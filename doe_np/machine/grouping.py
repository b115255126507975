"""np.unique with return_inverse, less the sorting, so that it takes time in step with its input."""

import numpy as np

from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Ints

SCATTER = 0x9E3779B1  # 2^32 over the golden ratio: its multiples spread evenly


def distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers, and `numbers` rewritten as positions among them."""
    found, positions = np.empty(numbers.size, np.int64), np.empty(numbers.shape, np.int64)
    return found[: group(numbers.ravel(), found, positions.ravel())], positions


@kernel
def group(numbers: Ints, found: Ints, positions: Ints) -> int:
    """Write both, in order of first appearance, and return how many are distinct."""
    size = 16
    while size < 4 * len(numbers):  # a hash table that is mostly empty has few collisions
        size *= 2
    table, count = np.empty(size, np.int32), 0
    for place in range(size):
        table[place] = -1
    for n in range(len(numbers)):
        place = (numbers[n] * SCATTER >> 16) & (size - 1)
        while table[place] >= 0 and found[table[place]] != numbers[n]:
            place = (place + 1) & (size - 1)
        if table[place] < 0:
            table[place], found[count] = count, numbers[n]
            count += 1
        positions[n] = table[place]
    return count
