"""Tables: a row is an edge, or a chain of levels, or a concept with its id and its parent's."""

import re
from collections.abc import Sequence

import numpy as np

from doe_np.data.readers import codes, keys, levels, reviews, truths
from doe_np.data.readers import rows as from_rows
from doe_np.data.readers.cells import WHOLE, Row
from doe_np.data.readers.columns import by_contents, columns_of, settled, split_header
from doe_np.data.readers.definitions import add_definitions
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.headers import LABEL, PLURAL, Columns, words_of
from doe_np.data.readers.lists import path_column, read_path_cells
from doe_np.graph.direction import why_upside_down


def read_table(rows: Sequence[Row], options: Options, draft: Draft) -> None:
    header, body = split_header(rows, options, draft, lambda row: columns_of(row, options))
    if options.layout in ("children", "parents"):
        return from_rows.read_lists(body, options.layout, draft)
    columns = columns_of(header, options) if header else None
    top = header or body[0]  # with a column missing, a review's header is not known for one
    if review := reviews.review_columns(top, body, columns, options):
        return reviews.read_review(top, body, review, draft)
    if not columns:
        has_header, columns = by_contents(body, options)
        if has_header:
            header, body, draft.facts["header"] = body[0], body[1:], f"line {body[0].line}"
    if not (columns or options.columns) and _read_with_no_parents(header, body, options, draft):
        return
    draft.is_sure = bool(columns and columns.says_direction)
    if header and columns and draft.is_sure and not options.columns and options.layout != "edges":
        columns = keys.with_true_key(header, body, columns)
    columns = settled(header, body, columns, options, draft)
    if options.layout == "codes":
        return codes.read_codes(header, body, columns.places, draft)
    child, parent, *third = columns.places
    if columns.layout == "ids" and header and [header.cell(p).lower() for p in third] == ["label"]:
        is_truth = third[0] in truths.truth_columns(body)
        columns = Columns("edges", [child, parent]) if is_truth else columns
    if columns.layout == "edges" and len(columns.places) == 2 and not columns.are_levels:
        body = truths.true_rows(header, body, columns.places, draft)
    owners = _read_columns(header, body, columns, options, draft)
    read = [*columns.places, *columns.other_parents]
    above = columns.places[1:2] if columns.layout == "ids" else columns.places[1:]
    definition = add_definitions(header, zip(owners, body, strict=False), read, above, draft)
    if not options.columns and (header or columns.layout == "ids"):
        draft.unread_columns(header, body, [*read, definition])


def _read_with_no_parents(
    header: Row | None, body: list[Row], options: Options, draft: Draft
) -> bool:
    """Read paths, codes, row numbers or lists of children, if it has one of those."""
    if options.layout != "codes" and (place := path_column(body)) is not None:
        read_path_cells(header, body, place, draft)
    elif options.parent_first is not None or options.layout not in (None, "codes"):
        return False
    elif (place := codes.code_column(body, options.layout == "codes", draft)) is not None:
        codes.read_codes(header, body, [place], draft)
    elif not header and from_rows.lists_children(body):
        from_rows.read_lists(body, "children", draft)
    elif _has_row_numbers(body) and body[0].cell(1) == "-1" and len(body) > 2:
        from_rows.read_row_numbers([[row.cell(0), row.cell(1)] for row in body], draft)
    else:
        return False
    return True


def _has_row_numbers(body: list[Row], places: Sequence[int] = (0, 1)) -> bool:
    names, parents = (keys.column(body, place) for place in places)
    has_names = len(keys.places_in(body)) == 2 and not all(map(WHOLE.fullmatch, names))
    return has_names and bool(from_rows.first_row_numbers(parents))


def _read_columns(
    header: Row | None, body: list[Row], columns: Columns, options: Options, draft: Draft
) -> list[str]:
    """Returns the key of the concept that each row is about."""
    places = columns.places
    titles = [repr(header.cell(p)) if header else f"column {p + 1}" for p in places]
    cells = [[row.cell(place) for place in places] for row in body]
    if options.layout == "row-numbers":
        from_rows.read_row_numbers([row[:2] for row in cells], draft)
        return list(draft.rows)
    if len(places) == 2 and body and _has_row_numbers(body, places):
        draft.advice.append("If each number is that of the parent's row, pass --layout row-numbers")
        draft.is_sure = False
    for row, chosen in zip(body, cells, strict=True):
        if not any(chosen[: 1 if columns.layout == "ids" else None]):
            draft.count("rows with no concept in them, dropped", str(row))
    for place in columns.other_parents:
        cells += [
            [r.cell(places[0]), r.cell(place), *map(r.cell, places[2:])]
            for r in body
            if r.cell(place)
        ]
    if columns.are_levels:
        levels.clear_padding(cells, draft)
        if places == sorted(places, reverse=True):  # merged cells are left of what is under them
            levels.fill_merged(cells, draft)
    plural = [bool(re.fullmatch(PLURAL, words_of(title))) for title in titles]
    owners = [_own_key(row, plural, columns, options) for row in cells]
    if any(plural) or not columns.are_levels:
        cells = from_rows.split_lists(cells, plural, draft)
    if columns.layout == "ids":
        draft.facts["layout"] = "ids: a row for each concept"
        draft.layout_option, link = "ids", "children" if columns.lists_children else "parent"
        roles = zip(("id", link, "label"), titles, strict=False)
        draft.facts["direction"] = ", ".join(f"{role} is {title}" for role, title in roles)
        from_rows.read_ids([row for row in cells if row[0]], columns.lists_children, draft)
        return owners
    if columns.are_levels:
        levels.count_doubts(cells, options.layout == "paths", draft)
    if options.layout == "paths":
        levels.read_as_paths(cells, draft)
        return owners
    if re.search(rf"\b({LABEL})$", words_of(titles[0])):  # every concept has a row, even a root
        from_rows.clear_no_parents(cells, draft)
    how = ""
    if not columns.says_direction and options.parent_first is None:
        how = " (assumed)"
        numbers: dict[str, int] = {}
        whole = filter(all, cells)
        pairs = {tuple(numbers.setdefault(name, len(numbers)) for name in row) for row in whole}
        if why := why_upside_down(np.array([*pairs], np.int64).reshape(-1, 2)):
            cells, titles, how = [row[::-1] for row in cells], titles[::-1], f", since {why}"
    draft.facts["layout"] = "edges" + ": a column for each level" * (len(places) > 2)
    draft.facts["direction"] = " is under ".join(titles) + how
    from_rows.read_edges(cells, draft, might_have_header=not header and options.header is None)
    return owners


def _own_key(row: list[str], plural: list[bool], columns: Columns, options: Options) -> str:
    """The most specific concept in a row, though not one of a list such as its children."""
    if columns.layout == "ids":
        return row[0]
    names = [name for name, is_list in zip(row, plural, strict=True) if name and not is_list]
    return " > ".join(reversed(names)) if options.layout == "paths" else "".join(names[:1])
