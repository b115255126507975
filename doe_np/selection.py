"""Cutting a hierarchy down to some of its concepts. Training needs none of this.

Each function returns the names that it keeps, and the edges among them as positions in those names.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from doe_np.hierarchy import Hierarchy

Part = tuple[list[str], ArrayLike]


def subtree(whole: "Hierarchy", root: str) -> Part:
    keep = np.zeros(len(whole), bool)
    keep[whole.row(root)] = True
    for row in whole.parents_first:
        keep[row] |= keep[whole.parents.of(row)].any()
    new_rows = np.cumsum(keep) - 1
    edges = new_rows[whole.edges[keep[whole.edges].all(axis=1)]]
    return [whole.names[row] for row in np.flatnonzero(keep)], edges


def among(whole: "Hierarchy", names: Iterable[str]) -> Part:
    names = list(dict.fromkeys([names] if isinstance(names, str) else names))
    places = {whole.row(name): place for place, name in enumerate(names)}
    above: dict[int, set[int]] = {}  # the chosen concepts above each row
    for row in whole.parents_first:
        parents = whole.parents.of(row).tolist()
        above[row] = set().union(places.keys() & parents, *(above[p] for p in parents))
    nearest = {row: above[row].difference(*(above[g] for g in above[row])) for row in places}
    return names, [(places[f], places[g]) for f in places for g in nearest[f]]
