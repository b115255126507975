"""The part of a large hierarchy around a few concepts, found without walking the rest."""

import numpy as np

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.matching import NEW
from doe_np.graph.pair_set import PairSet
from doe_np.graph.walks import reached
from doe_np.support.arrays import Ints

STRANGERS = 1000  # concepts from all over the hierarchy, to be told apart from


def changed_concepts(old: Hierarchy, new: Hierarchy, old_concepts: Ints, closure: bool) -> Ints:
    """Return the old concepts, by their old numbers, in a pair that has become true or false.

    `old_concepts` has, for each concept of `new`, its number in `old` or NEW. Only pairs of two
    concepts that both hierarchies have are counted.
    """
    new_concepts = np.full(len(old), NEW)
    new_concepts[old_concepts[old_concepts != NEW]] = np.flatnonzero(old_concepts != NEW)
    is_kept = new_concepts != NEW
    # A concept's ancestors can have changed only if it is at or below an edge that came or went.
    gone = old.edges[~_has(new.parents, new_concepts[old.edges]), 0]
    come = new.edges[~_has(old.parents, old_concepts[new.edges]), 0]
    suspects = np.union1d(_below(old, gone), old_concepts[_below(new, come)])
    suspects = suspects[(suspects != NEW) & is_kept[suspects]]

    before = _pairs_above(old, suspects, closure)
    before = before[is_kept[before].all(axis=1)]
    after = old_concepts[_pairs_above(new, new_concepts[suspects], closure)]
    after = after[(after != NEW).all(axis=1)]
    lost = before[~PairSet(after, len(old)).contains(before)]
    gained = after[~PairSet(before, len(old)).contains(after)]
    return np.union1d(lost, gained)


def neighbourhood(hierarchy: Hierarchy, concepts: Ints, closure: bool) -> tuple[Ints, Ints]:
    """Return some concepts around these, in order, and the true pairs among them, by position.

    They are all that make a true pair with one of `concepts`; the children and grandchildren of
    those, which are the hardest to tell from them; some strangers; and the ancestors of all these.
    """
    relatives = _reached(hierarchy.parents, _below(hierarchy, concepts))
    children, parents = hierarchy.edges.T
    for _ in range(2):
        relatives = np.union1d(relatives, children[np.isin(parents, relatives)])
    strangers = np.arange(0, len(hierarchy), max(len(hierarchy) // STRANGERS, 1))
    members = _reached(hierarchy.parents, np.union1d(relatives, strangers))
    return members, members.searchsorted(_pairs_among(hierarchy, members, closure))


def _has(edges: PairSet, pairs: Ints) -> np.ndarray:
    """Return whether each pair is an edge. One with a NEW in it is not."""
    found = (pairs != NEW).all(axis=1)
    found[found] = edges.contains(pairs[found])
    return found


def _reached(links: PairSet, concepts: Ints) -> Ints:
    return np.array(sorted(reached(links, concepts.tolist())), np.int64)


def _below(hierarchy: Hierarchy, concepts: Ints) -> Ints:
    """Return these concepts and their descendants."""
    return _reached(PairSet(hierarchy.edges[:, ::-1], len(hierarchy)), concepts)


def _pairs_above(hierarchy: Hierarchy, concepts: Ints, closure: bool) -> Ints:
    """Return the true pairs in which one of these concepts is the specific one."""
    pairs = _pairs_among(hierarchy, _reached(hierarchy.parents, concepts), closure)
    return pairs[np.isin(pairs[:, 0], concepts)]


def _pairs_among(hierarchy: Hierarchy, members: Ints, closure: bool) -> Ints:
    """Return the true pairs among `members`, which are sorted, and include their own ancestors."""
    edges = hierarchy.edges[np.isin(hierarchy.edges[:, 0], members)]
    if not (closure and len(edges)):
        return edges
    part = Hierarchy(list(map(str, members.tolist())), members.searchsorted(edges))
    return members[part.closure]
