"""loop.py's task of ordering, shared among threads. A side trip: there is no mathematics here.

A step takes a tenth of a millisecond, so threads cannot be woken for each of its loops, nor pass
arrays between their caches. Instead each batch is cut into parts. A thread takes a part through
all the kernels of the reading path, in small tables of its own: see parallel_step.py. Any loss
but Eq. 7 is given the whole batch, from Python, and the threads pause for it at every step.

Meanwhile one helper makes the false pairs for the next stretch of batches, and then joins in.

The cuts depend on the pairs alone, so any number of threads gives the same bits. A test holds the
steps equal to loop.py's.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from doe_np.densities.divergence import Divergence
from doe_np.learning import parallel_step
from doe_np.learning.loop import Ordering
from doe_np.learning.own_pieces import CheckedDivergence
from doe_np.learning.sparse_adam import SparseAdam
from doe_np.machine.compiler import kernel
from doe_np.machine.relay import Relay
from doe_np.support.arrays import Floats, Ints

STRETCH = 32_000  # true pairs that are spoilt at once. For fewer, calling NumPy is most of the cost
NUMBERS_IN_A_PART, MOST_PARTS = 25_000, 32  # so that a part's tables fit in a core's own cache


class Stretch(NamedTuple):
    """Several batches, one after another. Each is its true pairs, and then its false ones."""

    pairs: Ints
    source: Ints  # in the places of the false pairs
    cuts: Ints  # (batches, 2, parts + 1): where parts start, among the true pairs and the false

    def batches(self) -> Iterator[tuple[slice, Ints]]:
        """Where each is, and its source."""
        for (start, *_), (first_false, *_, end) in self.cuts.tolist():
            yield slice(start, end), self.source[first_false:end]


class ParallelOrdering:
    """An `Ordering` whose pieces are kernels, and whose batches come a stretch at a time."""

    def __init__(self, plain: Ordering, threads: int) -> None:
        self.plain, self.threads = plain, min(threads, MOST_PARTS)
        self._room: parallel_step.Room | None = None

    def __len__(self) -> int:
        return len(self.plain)

    def batches(self, rng: Generator) -> Iterator[tuple[Stretch, ThreadPoolExecutor]]:
        stretches = self._stretches(rng)
        with ThreadPoolExecutor(max(self.threads - 1, 1)) as helpers:  # started only if used
            stretch = next(stretches, None)
            while stretch is not None:
                upcoming = helpers.submit(next, stretches, None) if self.threads > 1 else None
                yield stretch, helpers
                stretch = upcoming.result() if upcoming else next(stretches, None)

    def learn(self, batch: tuple[Stretch, ThreadPoolExecutor], optimizer: SparseAdam) -> float:
        (stretch, helpers), (family, divergence, loss) = batch, self.plain.objective
        if self._room is None or not self._room.fits(stretch.cuts):
            self._room = parallel_step.Room(family, stretch.cuts, self.threads)
        values, upstream = np.empty((2, len(stretch.pairs)), np.float32)
        losses = np.zeros((len(stretch.cuts), parts := stretch.cuts.shape[2] - 1))
        choice = parallel_step.loss_choice(loss, divergence)
        jobs = parallel_step.jobs_for(choice[0])
        do_part, bound = parallel_step.compose(family, divergence, optimizer)
        common = (optimizer.t, tuple(stretch), choice, (values, upstream, losses), bound)
        arguments = [(*common, self._room.shared, own) for own in self._room.own]
        with Relay(do_part, parts, arguments, helpers) as relay:
            if choice[0] == parallel_step.IN_PYTHON:
                for number, (here, source) in enumerate(stretch.batches()):
                    # This finishes the batch before, and scores this one.
                    relay.finish(jobs * number + 1)
                    self._check(divergence, values[here])
                    losses[number, 0], upstream[here] = loss(values[here], source)
            relay.finish(jobs * len(losses))
        self._check(divergence, values[:0])
        optimizer.t += len(losses)
        return float(losses.sum())

    def _check(self, divergence: Divergence, values: Floats) -> None:
        if isinstance(divergence, CheckedDivergence) and self._room:
            divergence.judge(values, *self._room.faults)

    def _stretches(self, rng: Generator) -> Iterator[Stretch]:
        batch_size, order = self.plain.batch_size, np.arange(len(self))
        length = batch_size * max(STRETCH // batch_size, 1)
        for start in range(0, len(order), length):
            count = min(length, len(order) - start)
            _shuffle_next(order[start:], rng.random(count))
            true_pairs = self.plain.true_pairs.take(order[start : start + count], axis=0)
            yield self._cut(true_pairs, *self.plain.sampler(true_pairs, rng))

    def _cut(self, true_pairs: Ints, false_pairs: Ints, source: Ints) -> Stretch:
        """A false pair goes in the same part as its source, with which it shares a concept."""
        size = min(self.plain.batch_size, len(true_pairs))
        numbers = size * (1 + len(source) / len(true_pairs)) * self.plain.objective.family.width
        parts = int(np.clip(2 * round(numbers / NUMBERS_IN_A_PART / 2), 2, MOST_PARTS))
        firsts = np.arange(0, len(true_pairs), size)
        lengths = np.minimum(size, len(true_pairs) - firsts)
        true_cuts = firsts[:, None] + lengths[:, None] * np.arange(parts + 1) // parts
        false_cuts = source.searchsorted(true_cuts)
        pairs, sources = [], []
        for true, false in zip(true_cuts.tolist(), false_cuts.tolist(), strict=True):
            pairs += [true_pairs[true[0] : true[-1]], false_pairs[false[0] : false[-1]]]
            sources += [
                np.zeros(true[-1] - true[0], np.int64),
                source[false[0] : false[-1]] - true[0],
            ]
        # Each batch's true pairs move up by the false ones before them, and the other way round.
        cuts = np.stack([true_cuts + false_cuts[:, :1], false_cuts + true_cuts[:, -1:]], axis=1)
        return Stretch(np.ascontiguousarray(np.concatenate(pairs)), np.concatenate(sources), cuts)


@kernel
def _shuffle_next(order: Ints, draws: Floats) -> None:
    """The next turns of a Fisher-Yates shuffle, so that no thread waits for the whole of it."""
    for here in range(len(draws)):
        there = here + int(draws[here] * (len(order) - here))
        order[here], order[there] = order[there], order[here]
