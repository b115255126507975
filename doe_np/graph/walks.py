"""Walks over a hierarchy's edges that training does not need: depths, cycles and parts."""

import graphlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from doe_np.graph.naming import Aliases, Naming
from doe_np.graph.pair_set import PairSet
from doe_np.support.arrays import Ints

Part = tuple[list[str], ArrayLike, Aliases]  # what a Hierarchy is made from
Key = TypeVar("Key")


def depths(parents: PairSet, parents_first: list[int]) -> Ints:
    above, starts = parents.seconds.tolist(), parents.starts.tolist()
    depth = [0] * len(parents_first)
    for concept in parents_first:
        for parent in above[starts[concept] : starts[concept + 1]]:
            depth[concept] = max(depth[concept], depth[parent] + 1)
    return np.array(depth, np.int64)


def has_cycle(parents: PairSet) -> bool:
    """Take leaves away until none is left. It is far quicker than putting the concepts in order."""
    above, starts = parents.seconds.tolist(), parents.starts.tolist()
    children = np.bincount(parents.seconds, minlength=len(starts) - 1).tolist()
    taken = [concept for concept, count in enumerate(children) if not count]
    for concept in taken:  # the list grows as we go
        for parent in above[starts[concept] : starts[concept + 1]]:
            children[parent] -= 1
            if not children[parent]:
                taken.append(parent)
    return len(taken) < len(children)


def subtree(naming: Naming, parents: PairSet, root: str) -> Part:
    edges, count = parents.pairs(), len(naming.names)
    kept = sorted(reached(PairSet(edges[:, ::-1], count), [naming.concept(root)]))
    places = np.full(count, -1)
    places[kept] = np.arange(len(kept))
    names, aliases = naming.only(kept)
    return names, places[edges[(places[edges] >= 0).all(axis=1)]], aliases


def among(naming: Naming, parents: PairSet, names: Iterable[str]) -> Part:
    kept = list(dict.fromkeys(map(naming.concept, [names] if isinstance(names, str) else names)))
    places, graph = {concept: place for place, concept in enumerate(kept)}, reached(parents, kept)
    above: dict[int, set[int]] = {}  # the kept concepts above each concept
    for concept in graphlib.TopologicalSorter(graph).static_order():
        inherited = (above[parent] for parent in graph[concept])
        above[concept] = set().union(places.keys() & graph[concept], *inherited)
    nearest = {f: above[f].difference(*(above[g] for g in above[f])) for f in kept}
    kept_names, aliases = naming.only(kept)
    return kept_names, [(places[f], places[g]) for f in kept for g in nearest[f]], aliases


def path_to(naming: Naming, parents: PairSet, concept: int) -> str:
    """Return the labels from a root down to the concept, by way of each one's first parent."""
    if "path" in naming.aliases and naming.aliases["path"][concept]:
        return naming.aliases["path"][concept]
    labels, steps = naming.aliases.get("label", naming.names), [concept]
    while len(above := parents.of(steps[-1])):
        steps.append(int(above[0]))
    return " > ".join(labels[step] for step in reversed(steps))


def definitions_of(names: Sequence[str], definitions: Mapping[str, str] | None) -> dict[str, str]:
    """Only those of these names, since a part is handed the definitions of the whole."""
    return {name: definitions[name] for name in names if name in definitions} if definitions else {}


def truth_table(closure: Ints, concept_count: int) -> np.ndarray:
    """[f, g] says whether f is a g. Everything is itself."""
    is_a = np.eye(concept_count, dtype=bool)
    is_a[closure[:, 0], closure[:, 1]] = True
    return is_a


def reaches(start: Key, goal: Key, parents: Mapping[Key, Sequence[Key]]) -> bool:
    seen, level = set[Key](), {start}
    while level and goal not in level:
        seen |= level
        level = {parent for each in level for parent in parents.get(each, ())} - seen
    return bool(level)


def edges_that_close_cycles(edges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Walking down from the roots, the (child, parent) edges that lead back to an ancestor."""
    children, below_one = defaultdict(list), {child for child, _ in edges}
    for child, parent in edges:
        children[parent].append(child)
    # Where a cycle has swallowed the root, the concept with most children stands in for it.
    starts = sorted(children, key=lambda each: (each in below_one, -len(children[each])))
    closing, seen = [], set()
    for start in (start for start in starts if start not in seen):
        seen.add(start)
        path = {start: iter(children[start])}  # from the start down to where we are
        while path:
            parent = next(reversed(path))
            if (below := next(path[parent], None)) is None:
                path.popitem()
            elif below in path:
                closing.append((below, parent))
            elif below not in seen:
                seen.add(below)
                path[below] = iter(children[below])
    return closing


def reached(links: PairSet, starts: list[int]) -> dict[int, list[int]]:
    """These concepts and all that `links` lead to from them, each with its own links."""
    reached: dict[int, list[int]] = {}
    waiting = list(starts)
    while waiting:
        if (concept := waiting.pop()) not in reached:
            reached[concept] = links.of(concept).tolist()
            waiting += reached[concept]
    return reached
