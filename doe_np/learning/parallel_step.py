"""One part of one step, compiled as a whole from the kernels of the reading path.

A batch goes through three stages:

    SCORE       read a part's concepts, make their densities, and write its pairs' divergences
    PASS_BACK   as SCORE, for its few pairs that have an upstream; then back to the weights
    STEP        add up all parts' gradients for the concepts that this one was first to move; step

Each is a job for the threads, and Python takes the loss after the first. But Eq. 7 is a sum over
pairs, so a part can take its own share of that, and do the first two stages as one job.

Making a density twice is cheaper than fetching it from the cache of the thread that made it first.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from doe_np.densities.divergence import Divergence
from doe_np.densities.family import Family, empty_tables
from doe_np.learning.losses import Loss, order_loss, two_sided_loss
from doe_np.learning.minibatch import add_slots
from doe_np.learning.own_pieces import CheckedDivergence
from doe_np.learning.sparse_adam import SparseAdam
from doe_np.machine.compiler import as_bound, is_compiling, kernel, specialised
from doe_np.machine.grouping import group
from doe_np.machine.instructions import heads, prefetch
from doe_np.support.arrays import Floats, Ints

SCORE, PASS_BACK, STEP = range(3)
# Every step has both of Eq. 7's forms in it, so that choosing one needs no compiling.
IN_PYTHON, ORDER, TWO_SIDED = range(3)
COMPILED_LOSSES: dict[Any, int] = {order_loss: ORDER, two_sided_loss: TWO_SIDED}
Tables = tuple[Floats, ...]

# `compose` gives these names their meanings.
read: Any = None
step: Any = None
to_densities: Any = None
derive: Any = None
to_weights: Any = None
forward: Any = None
backward: Any = None
batch_type: Any = None
IS_CHECKED = False


def can_compose(family: Family, divergence: Divergence, optimizer: object) -> bool:
    return (
        is_compiling()
        and isinstance(optimizer, SparseAdam)
        and all(map(as_bound, _pieces(family, divergence, optimizer).values()))
    )


def compose(
    family: Family, divergence: Divergence, optimizer: SparseAdam
) -> tuple[Callable[..., None], tuple[Any, ...]]:
    """The kernel for these pieces, and the arguments that each piece has bound to it."""
    pieces: dict[str, Any] = {
        name: as_bound(piece) for name, piece in _pieces(family, divergence, optimizer).items()
    }
    names = {name: piece.kernel for name, piece in pieces.items()}
    names |= {"batch_type": family.batch_type}
    names |= {"IS_CHECKED": isinstance(divergence, CheckedDivergence)}
    del pieces["step"]  # it has the same arguments as read
    return specialised(_do_part, **names), tuple(piece.arguments for piece in pieces.values())


def loss_choice(loss: Loss, divergence: Divergence) -> tuple[int, float, float]:
    """Which loss, with its gamma and margin. Someone's own divergence is checked in Python too."""
    is_ours = not isinstance(divergence, CheckedDivergence)
    if is_ours and isinstance(loss, partial) and loss.func in COMPILED_LOSSES:
        return COMPILED_LOSSES[loss.func], loss.keywords["gamma"], loss.keywords["margin"]
    return IN_PYTHON, 0.0, 0.0


@kernel
def jobs_for(choice: int) -> int:
    """How many a batch is, with this choice of loss."""
    return 3 if choice == IN_PYTHON else 2


def _pieces(family: Family, divergence: Divergence, optimizer: SparseAdam) -> dict[str, Any]:
    return {
        **dict(zip(("read", "step"), optimizer.kernels(), strict=True)),
        "to_densities": family.forward,
        "derive": family.derive,
        "to_weights": family.backward,
        "forward": divergence.forward,
        "backward": divergence.backward,
    }


class Room:
    """The arrays to work in: some that threads share, and a set of its own for each.

    They outlast a stretch, because the system is slow to hand out fresh memory.
    """

    def __init__(self, family: Family, cuts: Ints, threads: int) -> None:
        self.parts, self.most_pairs = cuts.shape[2] - 1, _largest_part(cuts) * 5 // 4
        most_concepts, real = 2 * self.most_pairs, np.float32
        self.faults = np.zeros(2, np.int64)  # were some densities not finite? some gradients?
        self.shared = (
            np.empty((self.parts, 1 + most_concepts), np.int64),  # a count, and then concepts
            np.empty((self.parts, most_concepts, family.width), real),  # their gradients
            self.faults,
        )
        self.own = [
            (
                np.empty((4, self.parts * most_concepts), np.int64),
                np.empty((self.parts * most_concepts, family.width), real),
                empty_tables(family.tables, most_concepts, real),
                empty_tables(family.derived, most_concepts, real),
                tuple(np.empty((self.most_pairs, 2, k), real) for k in family.tables.values()),
            )
            for _ in range(threads)
        ]

    def fits(self, cuts: Ints) -> bool:
        return cuts.shape[2] - 1 <= self.parts and _largest_part(cuts) <= self.most_pairs


def _largest_part(cuts: Ints) -> int:
    return int(np.diff(cuts).sum(axis=1).max())


@kernel
def _do_part(job: int, part: int, arguments: tuple[Any, ...]) -> None:
    first_t, (pairs, source, cuts), loss, (values, upstream, losses), bound, shared, own = arguments
    of_optimizer, of_to_densities, of_derive, of_to_weights, of_forward, of_backward = bound
    moved, moved_gradient, faults = shared
    numbers, all_weights, all_tables, all_derived, slots = own
    places, mentions, concepts, renumbered = numbers[0], numbers[1], numbers[2], numbers[3]
    takes_loss = loss[0] != IN_PYTHON
    jobs = jobs_for(loss[0])
    number, first_stage = job // jobs, job % jobs
    t, parts = first_t + number, cuts.shape[2] - 1
    if first_stage == jobs - 1:
        count = _add_up(moved[:parts], moved_gradient, part, numbers, all_weights)
        step(*of_optimizer, t, concepts[:count], all_weights[:count])
        return

    for stage in range(first_stage, STEP if takes_loss else first_stage + 1):
        size = 0
        for kind in range(2):
            for place in range(cuts[number, kind, part], cuts[number, kind, part + 1]):
                places[size] = place
                mentions[2 * size], mentions[2 * size + 1] = pairs[place, 0], pairs[place, 1]
                size += stage == SCORE or upstream[place] != 0
        count = group(mentions[: 2 * size], concepts, renumbered)
        own_pairs, per_pair = renumbered[: 2 * size].reshape(size, 2), np.empty(size, np.float32)
        weights = all_weights[:count]
        tables, derived = heads(all_tables, count), heads(all_derived, count)
        read(*of_optimizer, t, concepts[:count], weights)
        to_densities(*of_to_densities, weights, *tables)
        derive(*of_derive, *tables, *derived)
        batch = batch_type(own_pairs, *tables, *derived)
        if IS_CHECKED and not _all_finite(tables):
            faults[0] = 1

        if stage == SCORE:
            forward(*of_forward, batch, per_pair)
            if takes_loss:
                own_source = source[cuts[number, 1, part] : cuts[number, 1, part + 1]]
                losses[number, part], per_pair = _take_loss(loss, per_pair, own_source)
            out = upstream if takes_loss else values
            for p in range(size):
                out[places[p]] = per_pair[p]
            continue

        for p in range(size):
            per_pair[p] = upstream[places[p]]
        own_slots = heads(slots, size)
        backward(*of_backward, batch, per_pair, *own_slots)
        if IS_CHECKED and not _all_finite(own_slots):
            faults[1], count = 1, 0
        for k in range(len(tables)):  # the densities have served, so their tables take the sums
            tables[k].fill(0)
            add_slots(own_slots[k], own_pairs, tables[k])
        to_weights(*of_to_weights, weights, *tables, moved_gradient[part, : len(weights)])
        moved[part, 0] = count
        for c in range(count):
            moved[part, 1 + c] = concepts[c]


@kernel
def _take_loss(
    loss: tuple[int, float, float], values: Floats, source: Ints
) -> tuple[float, Floats]:
    choice, gamma, margin = loss
    if choice == ORDER:
        return order_loss(values, source, gamma, margin)
    return two_sided_loss(values, source, gamma, margin)


@kernel
def _add_up(moved: Ints, moved_gradient: Floats, owner: int, numbers: Ints, totals: Floats) -> int:
    """Write the concepts that `owner` owns into numbers[2], and their gradients into `totals`.

    Most concepts are moved by one part alone, and so never leave the cache that they are in.
    """
    places, mentions, concepts, renumbered = numbers[0], numbers[1], numbers[2], numbers[3]
    room, size, start = moved_gradient.shape[1], 0, 0
    for part in range(len(moved)):
        start = size if part == owner else start
        for c in range(moved[part, 0]):
            places[size], mentions[size] = part * room + c, moved[part, 1 + c]
            size += 1
    # Concepts are numbered as they first appear, so the owner's are those from first to last.
    group(mentions[:size], concepts, renumbered)
    first = last = 0
    for m in range(start + moved[owner, 0]):
        last = max(last, renumbered[m] + 1)
        first = last if m < start else first
    gradients = moved_gradient.reshape(-1, totals.shape[1])
    for m in range(start + moved[owner, 0], size):
        if first <= renumbered[m] < last:
            prefetch(gradients, places[m])
    totals[: last - first].fill(0)
    for m in range(start, size):
        if first <= renumbered[m] < last:
            place, total = places[m], renumbered[m] - first
            for i in range(totals.shape[1]):
                totals[total, i] += gradients[place, i]
    for c in range(last - first):
        concepts[c] = concepts[first + c]
    return last - first


@kernel
def _all_finite(tables: Tables) -> bool:
    faults = 0
    for table in tables:
        for value in table.ravel():
            faults += not np.isfinite(value)
    return faults == 0
