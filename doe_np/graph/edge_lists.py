"""What a program passes to `Hierarchy.from_edges`: pairs, an array, a frame or a graph."""

import pkgutil
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from doe_np.graph.cells import TOO_LARGE, is_missing
from doe_np.graph.direction import titles_put_parent_first, why_upside_down
from doe_np.graph.naming import as_name, numbers_first
from doe_np.support.arrays import Ints
from doe_np.support.checks import truth_value
from doe_np.support.errors import InputError

# The readers make a Hierarchy, so they are above this folder. Like a plug-in, they are looked up by
# name, and only when someone passes a frame or a graph.
READER = "doe_np.data.in_memory:read_edges"


def read_like_a_file(source: object, parent_first: bool | None) -> Any:
    """Return the Hierarchy in a frame or a graph, by the rules for a file of the same."""
    return pkgutil.resolve_name(READER)(source, parent_first)


def numbered_edges(edges: Iterable[Any], parent_first: bool | None) -> tuple[list[str], Ints]:
    """Return the names, and each edge as the positions of its child and its parent among them."""
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise InputError(
            "edges are (child, parent) pairs, a DataFrame or a NetworkX graph; got "
            f"{edges!r:.60}. For a file, use doe.read_hierarchy"
        )
    is_told = parent_first is not None
    is_reversed = is_told and truth_value("parent_first", parent_first)
    concepts: dict[str, int] = {}
    listed = []
    for edge in edges:
        parts, by_fields = parts_of(edge)
        if len(parts) != 2:
            raise InputError(f"an edge is two strings, (child, parent); got {edge!r}")
        if by_fields is not None and parent_first not in (None, by_fields):
            raise InputError(f"the fields of {edge!r} disagree with parent_first; leave it out")
        is_told = is_told or by_fields is not None
        child, parent = parts[::-1] if by_fields or is_reversed else parts
        ends = [child] if is_missing(parent) else [child, parent]
        numbers = [concepts.setdefault(_name_in(edge, end), len(concepts)) for end in ends]
        if len(numbers) == 2:
            listed.append(numbers)
    names, pairs = list(concepts), np.array(listed, np.int64).reshape(-1, 2)
    if not is_told and (why := why_upside_down(np.unique(pairs, axis=0))):
        raise InputError(
            f"the edges seem to be upside down: {why}. If each is (parent, child), pass "
            "parent_first=True. If they are right as they are, pass parent_first=False"
        )
    if (order := numbers_first(names)) is not None:
        return [names[concept] for concept in order], np.argsort(order)[pairs]
    return names, pairs


def _name_in(edge: object, end: object) -> str:
    if (name := as_name(end)) is not None:
        return name
    message = f"an edge is two strings or whole numbers, (child, parent); got {edge!r}"
    if is_missing(end):
        message += ". Only the parent may be missing; if it comes first, pass parent_first=True"
    elif isinstance(end, float | np.floating) and end.is_integer():
        message += f". That is {TOO_LARGE}"
    raise InputError(message)


def parts_of(row: object) -> tuple[list[Any], bool | None]:
    """Return a tuple's parts, and whether its fields put the parent first, if they say."""
    if not isinstance(row, Sequence | np.ndarray) or isinstance(row, str | bytes):
        return [], None
    parts, fields = list(row), getattr(row, "_fields", ())
    if fields[:1] == ("Index",) and len(parts) > 2:  # as from DataFrame.itertuples
        parts, fields = parts[1:], fields[1:]
    return parts, titles_put_parent_first(*fields[:2]) if len(fields) > 1 else None
