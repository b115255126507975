"""From a table's chosen cells to edges: rows of names, of ids, of row numbers or of lists."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from doe_np.data.readers.cells import WHOLE, Row, items_of, whole
from doe_np.data.readers.draft import NO_PARENT, Draft
from doe_np.support.errors import InputError


def split_lists(cells: list[list[str]], plural: Sequence[bool], draft: Draft) -> list[list[str]]:
    """A row for each name in a cell such as "mammal; pet".

    A cell is a list if its column's title is plural, or if it lists other rows' own keys.
    """
    owns = {row[0] for row in cells}
    single = {key for row in cells for key, many in zip(row, plural, strict=True) if not many}
    rows: list[list[str]] = []
    for row in cells:
        choices = [[key] for key in row]
        for place, key in enumerate(row[:2]):
            if plural[place] and key not in single:
                choices[place] = items_of(key) or [""]
            if place and key not in owns:
                ways = items_of(key), key.split() if re.search(r"\d", key) else []
                fits = (way for way in ways if way and owns.issuperset(way) and row[0] not in way)
                choices[place] = next(fits, [""] if key == "[]" else choices[place])
            if len(choices[place]) > 1:
                draft.count("cells read as lists", key)
        rows += map(list, product(*choices))
    return rows


def _whole_numbers(cells: list[list[str]], columns: int, draft: Draft) -> None:
    """Turn ids such as 12.0 back into 12, unless some id has a point in it on purpose."""
    keys = {key for row in cells for key in row[:columns] if "." in key}
    if keys and all(map(WHOLE.fullmatch, keys)):
        for row in cells:
            for place, key in enumerate(row[:columns]):
                if key in keys:
                    draft.count("ids that end in .0, read as whole numbers", key)
                    row[place] = whole(key)


def clear_no_parents(cells: list[list[str]], draft: Draft) -> None:
    names = {row[0] for row in cells}
    for row in cells:
        if row[1] and row[1].lower() in NO_PARENT and row[1] not in names:
            draft.count("parents that are taken to mean 'none'", row[1])
            row[1] = ""


def read_edges(cells: list[list[str]], draft: Draft, might_have_header: bool) -> None:
    if cells and all(not key or WHOLE.fullmatch(key) for row in cells for key in row):
        _whole_numbers(cells, len(cells[0]), draft)
    for row in cells:
        draft.chain(row)
    uses = Counter(key for row in cells for key in row)
    if might_have_header and len(cells) > 2 and all(uses[key] == 1 for key in cells[0]):
        draft.remarks.append(
            f"The first row, {', '.join(cells[0])[:80]!r}, was read as an edge, but joins no "
            "other. If it is a header, pass --header, and --child-first or --parent-first"
        )
    for row in cells:
        if sum(uses[key] for key in row if key) == 1:
            draft.count("rows with one name, which is joined to nothing", "".join(row))
    children = {row[0] for row in cells}
    for key in uses:
        items = items_of(key)
        if len(items) > 1 and (re.search(r"[;|]|^\[.*\]$", key) or all(map(uses.get, items))):
            draft.count(
                "cells that look like lists, each read as one name (to split them, title the "
                "column 'children' or 'parents')",
                key,
            )
        if key.lower() in NO_PARENT - {"", "0"} and key not in children:
            draft.remarks.append(
                f"The root {key!r} was read as a name. For no parent, leave the cell blank"
            )


def read_ids(cells: list[list[str]], lists_children: bool, draft: Draft) -> None:
    _whole_numbers(cells, 2, draft)
    for id_, _, *label in cells:
        draft.concept(id_, id=id_, label="".join(label))
    links = [(row[0], row[1]) for row in cells]
    draft.edges_by_id([(g, f) for f, g in links if g] if lists_children else links)


def first_row_numbers(parents: Sequence[str]) -> list[int]:
    """Those of 0 and 1 from which the rows may be counted, if these are their parents' numbers."""
    numbers = {
        at: whole(cell) for at, cell in enumerate(parents) if cell.lower() not in NO_PARENT - {"0"}
    }
    if not numbers or not all(re.fullmatch(r"\d{1,9}", cell) for cell in numbers.values()):
        return []
    marks_roots = len(numbers) < len(parents)
    return [
        first
        for first in ([int("0" not in numbers.values())] if marks_roots else [0, 1])
        if all(
            int(p) - first < len(parents) and (not at or int(p) - first != at)
            for at, p in numbers.items()
        )
        and (first or marks_roots or numbers[0] == "0")
    ]


def read_row_numbers(cells: list[list[str]], draft: Draft) -> None:
    """Each row is a name and the number of its parent's row, as in Darknet's label trees."""
    if len(firsts := first_row_numbers([parent for _, parent in cells])) != 1:
        raise InputError(
            "it is not clear that its parents are row numbers, or whether they count from 0 or "
            "from 1. Give each root the parent -1"
        )
    draft.facts["layout"] = f"row numbers, from {firsts[0]}"
    draft.facts["direction"] = "each name is followed by the number of its parent's row"
    draft.layout_option = "row-numbers"
    is_distinct = len({name for name, _ in cells}) == len(cells)
    keys = {str(n): row[0] if is_distinct else f"row {n}" for n, row in enumerate(cells, firsts[0])}
    for key, (name, _) in zip(keys.values(), cells, strict=True):
        draft.concept(key, **({} if is_distinct else {"id": key, "label": name}))
    for key, (_, parent) in zip(keys.values(), cells, strict=True):
        draft.chain([key, keys.get(whole(parent), "")])


def lists_children(body: Sequence[Row]) -> bool:
    """Whether rows of unequal length are each a parent and its children, in a tree."""
    heads, below = [row.cell(0) for row in body], [c for row in body for c in row.cells[1:] if c]
    is_ragged = len({row.filled for row in body if row.filled > 1}) > 1
    are_distinct = len(set(heads)) == len(heads) and len(set(below)) == len(below)
    is_wide = sum(row.filled > 2 for row in body) > 1
    return is_ragged and is_wide and are_distinct and len(set(heads) & set(below)) >= len(heads) / 2


def read_lists(body: Sequence[Row], layout: str, draft: Draft) -> None:
    """Each row is a concept, and then all its "children" or all its "parents"."""
    draft.facts |= {"layout": layout, "direction": f"each row is a concept and then its {layout}"}
    draft.layout_option = layout
    for head, *others in (row.cells for row in body):
        for other in others or [""]:
            draft.chain([other, head] if layout == "children" else [head, other])
