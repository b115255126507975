"""Edges that a hierarchy may be missing.

Training pushes every false pair away, so a low divergence alone is a weak lead. A better one is a
pattern: most dogs are pets, and this dog is not. Those come first, and the divergence breaks ties.
After them come the pairs nearest to a yes, but only under a concept that is already someone's
second parent. A tree has neither kind of lead, and gets none.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.pair_set import PairSet
from doe_np.machine.threads import available
from doe_np.scoring.scorer import Scorer
from doe_np.scoring.survey import survey
from doe_np.support.arrays import Ints

NEAR_MISSES_FOR_EACH, MOST_COUNTED = 200, 100_000_000
MOST_SIDE_ANCESTORS = 100  # a concept that is filed everywhere says nothing about its families
DOUBT, LEAST_SHARE = 2, 0.2  # a family counts as that much larger, so one of one is not all
Lead = tuple[int, int, str]


class Suggestion(NamedTuple):
    specific: str
    general: str
    divergence: float
    reason: str


def missing_edges(
    hierarchy: Hierarchy, scorer: Scorer, top: int, among: Ints, progress: bool
) -> list[Suggestion]:
    """The best `top`, for the children `among`. None makes a cycle or follows from another."""
    names, known = hierarchy.names, PairSet(hierarchy.closure, len(hierarchy))
    children, forks = np.unique(among), np.diff(hierarchy.parents.starts) > 1
    shared = np.bincount(hierarchy.edges[forks[hierarchy.edges[:, 0]], 1], minlength=len(names))

    def is_at_or_under(f: int, g: int) -> bool:
        return f == g or g in known.of(f)

    def leads() -> Iterator[Lead]:
        yield from _exceptions(hierarchy, scorer, children)
        keep, label = NEAR_MISSES_FOR_EACH * top, "searching" if progress else None
        found = survey(
            scorer, hierarchy.closure, children, keep, threads=available(), label=label
        ).nearest_false
        for f, g in found.lowest(keep).pairs.tolist():
            if shared[g]:
                yield f, g, f"a near miss, and it shares {shared[g]:,} of its children already"

    chosen: list[Lead] = []
    for f, g, reason in leads() if len(children) and forks.any() else ():
        # Once "dog is a pet" is suggested, "pug is a pet" is no news.
        is_implied = any(is_at_or_under(f, a) and is_at_or_under(b, g) for a, b, _ in chosen)
        if not (is_implied or is_at_or_under(g, f)):
            chosen.append((f, g, reason))
        if len(chosen) == top:
            break
    return [
        Suggestion(names[f], names[g], float(scorer.of_pairs(np.array([f, g]))), why)
        for f, g, why in chosen
    ]


def _exceptions(hierarchy: Hierarchy, scorer: Scorer, children: Ints) -> Iterator[Lead]:
    """Members of a family that lack a second ancestor which many of the others have."""
    names = hierarchy.names
    below = PairSet(hierarchy.closure[:, ::-1], len(names))
    for family, g, count in _patterns(hierarchy, below):
        members = below.of(family)
        lacking = np.intersect1d(np.setdiff1d(members, np.append(below.of(g), g)), children)
        # If a concept's parent lacks it too, the parent is the one to suggest.
        tops = np.array(
            [f for f in lacking if not np.isin(hierarchy.parents.of(f), lacking).any()], np.int64
        )
        reason = f"so are {count:,} of the {len(members):,} under {names[family]}"
        order = np.argsort(scorer.of_pairs(np.column_stack([tops, np.full(len(tops), g)])))
        yield from ((f, g, reason) for f in tops[order].tolist())


def _patterns(hierarchy: Hierarchy, below: PairSet) -> Iterator[tuple[int, int, int]]:
    """(family, g, how many under the first are under g), for unrelated pairs; the surest first."""
    from scipy import sparse

    size, closure = len(hierarchy), hierarchy.closure
    under = sparse.csr_array((np.ones(len(closure), np.int64), tuple(closure.T)), (size, size))
    forks = np.diff(hierarchy.parents.starts) > 1
    counts = np.diff(under.indptr).astype(np.int64)
    is_modest = counts - hierarchy.depths <= MOST_SIDE_ANCESTORS
    witnesses = np.flatnonzero((forks | (under @ forks.astype(np.int64) > 0)) & is_modest)
    witnesses = witnesses[np.cumsum(counts[witnesses] ** 2) < MOST_COUNTED]
    both = (under[witnesses].T @ under[witnesses]).tocoo()
    pairs = np.column_stack([both.row, both.col]).astype(np.int64)
    shares = both.data / (np.diff(below.starts)[both.row] + DOUBT)
    are_related = (
        below.contains(pairs) | below.contains(pairs[:, ::-1].copy()) | (both.row == both.col)
    )
    some_lack_it = both.data < np.diff(below.starts)[both.row]
    places = np.flatnonzero(~are_related & some_lack_it & (shares >= LEAST_SHARE))
    # Of equally sure patterns, that with the more specific g says more.
    for place in places[np.lexsort([np.diff(below.starts)[both.col[places]], -shares[places]])]:
        yield int(both.row[place]), int(both.col[place]), int(both.data[place])
