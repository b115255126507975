"""A drawing is a tree, and a hierarchy may not be. Which of its edges can we keep?

Each concept gets one parent for its home. A second parent takes a bridge: the two parents overlap,
and the children that they share lie in the overlap. Their ancestors must then overlap as well, up
to the first one that they have in common. We allow a concept only one overlap, so that nothing has
to reach in two directions at once.
"""

from collections import defaultdict
from typing import NamedTuple

from doe_np.graph.hierarchy import Hierarchy


class Bridge(NamedTuple):
    """Each side starts at a parent, and goes up. The two end in siblings."""

    shared: list[int]
    left: list[int]
    right: list[int]


class Plan(NamedTuple):
    homes: list[int]  # a root's home is the page, whose number is one past the last concept's
    sizes: list[int]  # how many concepts are at home in each, or in those, counting itself
    bridges: list[Bridge]


def make_plan(hierarchy: Hierarchy) -> Plan:
    page, depths = len(hierarchy), [*hierarchy.depths.tolist(), -1]
    homes, sizes, edges = [page] * page, [1] * (page + 1), hierarchy.edges.tolist()
    for child, parent in edges:  # the deepest parent brings the most ancestors with it
        homes[child] = max(homes[child], parent, key=depths.__getitem__)
    for concept in reversed(hierarchy.parents_first):
        sizes[homes[concept]] += sizes[concept]

    shared = defaultdict(list)
    for child, parent in edges:
        if parent != homes[child]:
            shared[homes[child], parent].append(child)
    wanted = [Bridge(some, *_ways_up(*two, homes, depths)) for two, some in shared.items()]
    return Plan(homes, sizes, _most_that_fit(wanted, sizes))


def _ways_up(
    one: int, other: int, homes: list[int], depths: list[int]
) -> tuple[list[int], list[int]]:
    left, right = [], []
    while one != other:
        if depths[one] >= depths[other]:
            left.append(one)
            one = homes[one]
        else:
            right.append(other)
            other = homes[other]
    return left, right


def _most_that_fit(wanted: list[Bridge], sizes: list[int]) -> list[Bridge]:
    def pairs_gained(bridge: Bridge) -> int:
        return len(bridge.right) * sum(sizes[child] for child in bridge.shared)

    chosen: list[Bridge] = []
    taken: set[int] = set()
    for shared, left, right in sorted(wanted, key=pairs_gained, reverse=True):
        # With no right side, the second parent is above the home, and so holds the child already.
        if right and taken.isdisjoint(left + right) and (free := sorted({*shared} - taken)):
            chosen.append(Bridge(free, left, right))
            taken.update(free, left, right)
    return chosen
