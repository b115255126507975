"""Which side of a pair is the parent? Its title says so, or else the shape of all the pairs."""

import re
from functools import lru_cache

import numpy as np

from doe_np.support.arrays import Ints

CHILD = (
    "child|children|hyponyms?|sub ?(class|classes|category|categories|type|concept|term)|narrower|"
    "specific|descendant"
)
PARENT = (
    "parents?|hypernyms?|super ?(class|category|type|concept|term)|broader|general|ancestor|is a|"
    "sub ?[a-z]+ of|(child|kind|type|subtype|subclass) ?of|belongs ?to|reports ?to|manager|pid"
)
FEWEST_EDGES, LEAVES_FOR_A_ROOT = 10, 3  # for a shape to be plain


def words_of(title: str) -> str:
    """Return a title as plain words: "parentID" and "Parent_id" both become "parent id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower()))


@lru_cache(100)
def titles_put_parent_first(first: str, second: str) -> bool | None:
    """Return whether `first` is the parent's title, or None if the two do not say."""

    def height(title: str) -> int:
        words = words_of(title)
        if re.search(rf"\b({PARENT})\b", words):
            return 1
        return -1 if re.search(rf"\b({CHILD})\b", words) else 0

    return None if height(first) == height(second) else height(first) > height(second)


def is_plain(edges: int, leaves: int, roots: int) -> bool:
    """Return whether a graph with these counts is plainly the right way up."""
    return edges >= FEWEST_EDGES and leaves >= max(LEAVES_FOR_A_ROOT * roots, 1)


def why_upside_down(edges: Ints) -> str | None:
    """Return the reason, if these (child, parent) edges are plainly the other way round."""
    children, parents = (np.unique(side) for side in edges.T)
    roots, leaves = len(np.setdiff1d(parents, children)), len(np.setdiff1d(children, parents))
    if not is_plain(len(edges), leaves=roots, roots=leaves):
        return None
    few = "1 leaf" if leaves == 1 else f"{leaves:,} leaves"
    return f"with the child first there would be {roots:,} roots and only {few}"
