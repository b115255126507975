"""Edges as a program passes them to `Hierarchy.from_edges`: tuples, named tuples or an array."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from doe_np.graph.direction import titles_put_parent_first, why_upside_down
from doe_np.graph.naming import numbers_first
from doe_np.support.arrays import Ints
from doe_np.support.checks import truth_value
from doe_np.support.errors import InputError


def numbered_edges(edges: Iterable[Any], parent_first: bool | None) -> tuple[list[str], Ints]:
    """Return the names, and each edge as the positions of its child and its parent among them."""
    is_told = parent_first is not None
    is_reversed = is_told and truth_value("parent_first", parent_first)
    concepts: dict[str, int] = {}
    listed = []
    for edge in edges:
        parts, by_fields = parts_of(edge)
        if len(parts) != 2 or not all(isinstance(name, str | Integral) for name in parts):
            raise InputError(f"an edge is two strings, (child, parent); got {edge!r}")
        if by_fields is not None and parent_first not in (None, by_fields):
            raise InputError(f"the fields of {edge!r} disagree with parent_first; leave it out")
        is_told = is_told or by_fields is not None
        child_first = parts[::-1] if by_fields or is_reversed else parts
        listed.append([concepts.setdefault(str(name), len(concepts)) for name in child_first])
    names, pairs = list(concepts), np.array(listed, np.int64).reshape(-1, 2)
    if not is_told and (why := why_upside_down(np.unique(pairs, axis=0))):
        raise InputError(
            f"the edges seem to be upside down: {why}. If each is (parent, child), pass "
            "parent_first=True. If they are right as they are, pass parent_first=False"
        )
    if (order := numbers_first(names)) is not None:
        return [names[concept] for concept in order], np.argsort(order)[pairs]
    return names, pairs


def parts_of(row: object) -> tuple[list[Any], bool | None]:
    """Return a tuple's parts, and whether its fields put the parent first, if they say."""
    if not isinstance(row, Sequence | np.ndarray) or isinstance(row, str | bytes):
        return [], None
    parts, fields = list(row), getattr(row, "_fields", ())
    if fields[:1] == ("Index",) and len(parts) > 2:  # as from DataFrame.itertuples
        parts, fields = parts[1:], fields[1:]
    return parts, titles_put_parent_first(*fields[:2]) if len(fields) > 1 else None
