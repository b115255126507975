"""From a table's chosen cells to edges: rows of names, of ids, or of codes such as 1.2.3."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from doe_np.data.readers.cells import Row, items_of
from doe_np.data.readers.draft import NO_PARENT, Draft
from doe_np.support.errors import InputError

WHOLE = re.compile(r"(-?\d+)(\.0+)?")
CODE = re.compile(r"\d+(\.\d+)*\.?")


def split_lists(cells: list[list[str]], plural: Sequence[bool], draft: Draft) -> list[list[str]]:
    """A row for each name in a cell such as "mammal; pet", where the column's title is plural."""
    if not any(plural):
        return cells
    whole = {key for row in cells for key, many in zip(row, plural, strict=True) if not many}
    rows: list[list[str]] = []
    for row in cells:
        choices = []
        for key, many in zip(row, plural, strict=True):
            choices.append((items_of(key) or [""]) if many and key not in whole else [key])
            if len(choices[-1]) > 1:
                draft.count("cells read as lists, since their column's title is plural", key)
        rows += map(list, product(*choices))
    return rows


def _whole_numbers(cells: list[list[str]], columns: int, draft: Draft) -> None:
    """Turn ids such as 12.0 back into 12, unless some id has a point in it on purpose."""
    keys = {key for row in cells for key in row[:columns]}
    if any(key.endswith(".0") for key in keys) and all(
        WHOLE.fullmatch(key) for key in keys if "." in key
    ):
        for row in cells:
            for place, key in enumerate(row[:columns]):
                if (match := WHOLE.fullmatch(key)) and match[2]:
                    draft.count("ids that end in .0, read as whole numbers", key)
                    row[place] = match[1]


def read_edges(cells: list[list[str]], draft: Draft, might_have_header: bool) -> None:
    if all(not key or WHOLE.fullmatch(key) for row in cells for key in row):
        _whole_numbers(cells, len(cells[0]), draft)
    for row in cells:
        draft.chain(row)
    uses = Counter(key for row in cells for key in row)
    stand_alone = [at for at, row in enumerate(cells) if all(uses[key] == 1 for key in row)]
    if might_have_header and stand_alone[:1] == [0] and len(cells) > 2:
        draft.doubts.append(
            f"The first row, {', '.join(cells[0])[:80]!r}, was read as an edge, but joins no "
            "other. If it is a header, pass --header, and --child-first or --parent-first"
        )
    if len(stand_alone) == len(cells) > 2:
        draft.doubts.append(
            "No edge joins another, so these columns may not be children and parents. Choose "
            "others with --columns, or give each row a parent column"
        )
    for row in cells:
        if sum(uses[key] for key in row if key) == 1:
            draft.count("rows with one name, which is joined to nothing", "".join(row))
    for key in uses:
        items = items_of(key)
        if len(items) > 1 and (re.search(r"[;|]|^\[.*\]$", key) or all(map(uses.get, items))):
            draft.count(
                "cells that look like lists, each read as one name (to split them, title the "
                "column 'children' or 'parents')",
                key,
            )
    children = {row[0] for row in cells}
    for key in uses.keys() - children:
        if key.lower() in NO_PARENT - {"", "0"}:
            draft.doubts.append(
                f"The root {key!r} was read as a name. For no parent, leave the cell blank"
            )


def read_ids(cells: list[list[str]], draft: Draft) -> None:
    _whole_numbers(cells, 2, draft)
    ids = {row[0] for row in cells}
    labels = Counter(label for _, label in {(row[0], row[2]) for row in cells if len(row) > 2})
    by_label = {row[2]: row[0] for row in cells if len(row) > 2 and labels[row[2]] == 1}
    if not any(row[1] in ids for row in cells):  # the parent column may hold labels, and not ids
        for row in cells:
            if row[1] and labels[row[1]] > 1:
                raise InputError(f"parents are given by label, and several are labelled {row[1]!r}")
            row[1] = by_label.get(row[1], row[1]) if row[1] else ""
    for id_, _, *label in cells:
        draft.concept(id_, id=id_, label="".join(label))
    draft.edges_by_id((row[0], row[1]) for row in cells)


def has_codes(body: Sequence[Row]) -> bool:
    """Whether each row is a code and a name, and 1.2 is the code of a part of 1."""
    rows = body if CODE.fullmatch(body[0].cell(0)) else body[1:]  # the first may be a header
    if not all(CODE.fullmatch(row.cell(0)) and len(row.cells) == 2 for row in rows):
        return False
    codes = {row.cell(0).rstrip(".") for row in rows}
    is_linked = any(code.rpartition(".")[0] in codes for code in codes)
    return is_linked and not any(CODE.fullmatch(row.cell(1)) for row in rows)


def read_codes(body: Sequence[Row], draft: Draft) -> None:
    draft.facts |= {"layout": "ids: codes", "direction": "a code such as 1.2 is under 1"}
    if not CODE.fullmatch(body[0].cell(0)):
        draft.facts["header"], body = f"line {body[0].line}", body[1:]
    codes = [row.cell(0).rstrip(".") for row in body]
    for code, row in zip(codes, body, strict=True):
        draft.concept(code, id=code, label=row.cell(1))
    draft.edges_by_id((code, code.rpartition(".")[0]) for code in codes)
