"""Most parents are plainly wrong for a name, so only a few dozen are scored. This is for speed.

One last candidate stands for all the others. It is called elsewhere, and its evidence is that of a
family of four that has nothing in common with the name. It is the right answer when the parent was
left off the list, so the probabilities of the real ones need not add up to 1.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from doe_np.graph.pair_set import PairSet
from doe_np.graph.walks import reached
from doe_np.placing.evidence import NOT_HIDDEN, Comparison, Evidence, Families, Seen
from doe_np.placing.nonsense import Nonsense
from doe_np.support.arrays import Floats, Ints
from doe_np.support.memory import parts
from doe_np.support.progress import progress_bar

LENGTH, NAMES_AT_ONCE = 64, 256


class Shortlists(NamedTuple):
    """The three after `candidates` have a column more than it has, for elsewhere."""

    candidates: Ints  # (names, candidates)
    is_allowed: np.ndarray  # a hidden concept cannot go under itself, or under what is below it
    is_right: np.ndarray  # for a hidden concept: its parents, or if none is listed, elsewhere
    evidence: Evidence
    likeness: Floats  # (names,), which is 0 or less for nonsense

    def only(self, names: Ints) -> "Shortlists":
        candidates, is_allowed, is_right = (table[names] for table in self[:3])
        evidence = self.evidence.only(names)
        return Shortlists(candidates, is_allowed, is_right, evidence, self.likeness[names])


def shortlists(
    families: Families,
    seen: Seen,
    nonsense: Nonsense | None = None,
    *,
    length: int = LENGTH,
    with_parents: bool = False,
    label: str | None = None,
) -> Iterator[Shortlists]:
    """For a few of the names at a time. `with_parents` makes sure that theirs are listed.

    With no `nonsense` to compare them with, all the names are taken to be real.
    """
    count = len(families.hierarchy)
    below, length = PairSet(families.hierarchy.edges[:, ::-1], count), min(length, count)
    with progress_bar(label, len(seen.hidden), "name", delay=1) as bar:
        for part in parts(len(seen.hidden), NAMES_AT_ONCE, width=count):
            some = seen.only(part)
            comparisons, hidden = families.compare(some), some.hidden
            if nonsense is None:
                likeness = np.full(len(hidden), np.inf)
            else:
                likeness = nonsense.likeness_beyond_chance(some, comparisons)
            has_lost = families.has_lost(hidden)
            promise, is_parent = _promise(families, comparisons, has_lost), has_lost.T
            if with_parents:
                promise[is_parent] = np.inf
            for name in np.flatnonzero(hidden != NOT_HIDDEN):
                promise[name, list(reached(below, [hidden[name]]))] = -np.inf
            # A copy, since a view would keep a number for every concept alive.
            candidates = np.argpartition(promise, -length, axis=1)[:, -length:].copy()
            is_allowed = np.take_along_axis(promise, candidates, axis=1) > -np.inf
            is_right = np.take_along_axis(is_parent, candidates, axis=1)
            yield Shortlists(
                candidates,
                np.column_stack([is_allowed, np.ones(len(candidates), bool)]),
                np.column_stack([is_right, ~is_right.any(axis=1)]),
                _with_elsewhere(families.evidence(comparisons, hidden, has_lost, candidates)),
                likeness,
            )
            bar.update(len(candidates))


def joined(several: Iterator[Shortlists]) -> Shortlists:
    *tables, evidence, likeness = zip(*several, strict=True)
    candidates, is_allowed, is_right = map(np.concatenate, tables)
    whole = Evidence(*map(np.concatenate, zip(*evidence, strict=True)))
    return Shortlists(candidates, is_allowed, is_right, whole, np.concatenate(likeness))


def _promise(families: Families, comparisons: list[Comparison], has_lost: np.ndarray) -> Floats:
    """A rough score with fixed weights, (names, concepts). It is added up in place, for speed."""
    near = np.zeros_like(comparisons[0].to_mean)
    for each in comparisons:
        near += each.to_mean
    near += 0.3 * near[families.above]
    nat = 0.05 * len(comparisons)  # about what one nat of the true score is worth here
    for view, each in zip(families.views, comparisons, strict=True):
        if view.order is not None:
            near += nat * view.order.worth * each.to_name
    sizes = families.child_counts[:, None]
    # A hidden concept is not counted, or its own parent would be favoured.
    near += np.where(has_lost, nat * np.log(np.maximum(sizes, 1)), nat * np.log1p(sizes))
    return np.ascontiguousarray(near.T)


def _with_elsewhere(evidence: Evidence) -> Evidence:
    """It has a fact of its own, so that training can set how likely it is."""

    def with_one_more(table: np.ndarray, axis: int, value: float) -> np.ndarray:
        widths = [(0, int(each == axis)) for each in range(3)]
        return np.pad(table.astype(np.float32), widths, constant_values=value)

    facts = with_one_more(with_one_more(evidence.facts, 1, 0), 2, 0)
    facts[:, -1, -1] = 1
    distance, scatter, members = map(with_one_more, evidence[:3], [1] * 3, (2, 4, 4))
    return Evidence(distance, scatter, members, facts)
