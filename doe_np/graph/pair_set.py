"""A set of pairs of concepts, in which to look pairs up, and from which to draw them."""

from functools import cached_property

import numpy as np

from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Ints


class PairSet:
    """Distinct pairs, sorted so that those with the same first concept stand together.

    (0, 1), (0, 2), (2, 1) is stored as seconds = [1, 2, 1] and starts = [0, 2, 2, 3].
    """

    def __init__(self, pairs: Ints, concept_count: int) -> None:
        keys = np.sort(pairs[:, 0] * concept_count + pairs[:, 1])  # one number for each pair
        firsts, self.seconds = np.divmod(keys[np.diff(keys, prepend=-1) > 0], concept_count)
        self.starts = np.searchsorted(firsts, np.arange(concept_count + 1))

    def pairs(self) -> Ints:
        firsts = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        return np.column_stack([firsts, self.seconds])

    def of(self, concept: int | np.integer) -> Ints:
        """Every concept that is paired after `concept`."""
        return self.seconds[self.starts[concept] : self.starts[concept + 1]]

    def count(self, concepts: Ints) -> Ints:
        """How many of those each concept has."""
        return self.starts[concepts + 1] - self.starts[concepts]

    def draw(self, concepts: Ints, rng: np.random.Generator, or_itself: bool = False) -> Ints:
        """One of those at random for each concept, which must have some."""
        start, end = self.starts[concepts], self.starts[concepts + 1]
        place = start + (rng.random(len(concepts)) * (end - start + or_itself)).astype(np.int64)
        is_itself = place == end  # the one extra place that or_itself adds
        return np.where(is_itself, concepts, self.seconds.take(place, mode="clip"))

    def contains(self, pairs: Ints) -> np.ndarray:
        """Whether each pair is in the set."""
        found = np.empty(len(pairs), bool)
        _search(self.starts, self.seconds, self._signatures, pairs, found)
        return found

    @cached_property
    def _signatures(self) -> Ints:
        """For each concept, 64 bits, of which each partner sets one. They rule most pairs out."""
        signatures, has_some = np.zeros(len(self.starts) - 1, np.int64), np.diff(self.starts) > 0
        bits = 1 << (self.seconds & 63)
        signatures[has_some] = np.bitwise_or.reduceat(bits, self.starts[:-1][has_some])
        return signatures


@kernel
def _search(starts: Ints, seconds: Ints, signatures: Ints, pairs: Ints, found: np.ndarray) -> None:
    for p in range(len(pairs)):  # pair p alone writes found[p]
        first, second = pairs[p, 0], pairs[p, 1]
        if not signatures[first] >> (second & 63) & 1:
            found[p] = False
            continue
        place, end = starts[first], starts[first + 1]
        while end - place > 16:  # halve a long list. A short one is quicker to read whole
            middle = (place + end) // 2
            place, end = (middle, end) if seconds[middle] <= second else (place, middle)
        matches = 0
        for partner in seconds[place:end]:
            matches += partner == second
        found[p] = matches > 0
