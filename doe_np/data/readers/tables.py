"""Tables: a row is an edge, or a chain of levels, or a concept with its id and its parent's."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from doe_np.data.readers import levels
from doe_np.data.readers.cells import Row
from doe_np.data.readers.draft import NO_PARENT, Draft, Options
from doe_np.data.readers.headers import PLURAL, Columns, columns_named, words_of
from doe_np.data.readers.lists import read_path_cells
from doe_np.data.readers.rows import WHOLE, has_codes, read_codes, read_edges, read_ids, split_lists
from doe_np.support.errors import InputError, unknown

MOST_TITLE_ROWS = 10


def read_table(rows: Sequence[Row], options: Options, draft: Draft) -> None:
    header, body = split_header(rows, options, draft, lambda row: _columns_of(row, options))
    columns = header and _columns_of(header, options)
    if not columns and not options.columns and (place := _path_column(body)) is not None:
        return read_path_cells(body, place, draft)
    is_free = not (columns or options.columns) and options.parent_first is None
    if is_free and options.layout != "edges" and has_codes(body):
        return read_codes(body, draft)
    width = max(header.width, len(header.cells)) if header else _usual_width(body)
    columns = columns or _columns_by_position(header, body, width, options)
    if header and not columns.says_direction and options.parent_first is None:
        raise InputError(
            f"its header, {str(header)[:80]!r}, does not say which column is the parent; pass "
            "--child-first or --parent-first"
        )
    if options.columns and max(columns.places) >= (widest := max(len(row.cells) for row in rows)):
        raise InputError(f"--columns takes names from a header, or numbers up to {widest}")
    if not options.columns and (long := next((r for r in body if len(r.cells) > width), None)):
        raise InputError(
            f"line {long.line} has {len(long.cells)} cells where {width} were expected: "
            f"{str(long)[:80]!r}. Put quotes round a name that has the delimiter in it, or choose "
            "cells with --columns"
        )
    places = columns.places
    if options.parent_first is not None and columns.says_direction:
        if columns.layout == "ids" or options.parent_first != (places[0] > places[-1]):
            raise InputError(
                "its header or --columns already says which is the parent, so leave out "
                "--parent-first and --child-first"
            )
    elif options.parent_first:
        places = places[::-1]
    if header and not options.columns:
        _note_unread(header, body, places, draft)
    _read_columns(header, body, columns._replace(places=places), options, draft)


def _read_columns(
    header: Row | None, body: list[Row], columns: Columns, options: Options, draft: Draft
) -> None:
    places = columns.places
    titles = [repr(header.cell(p)) if header else f"column {p + 1}" for p in places]
    cells = [[row.cell(place) for place in places] for row in body]
    for row, chosen in zip(body, cells, strict=True):
        if not any(chosen[: 1 if columns.layout == "ids" else None]):
            draft.count("rows with no concept in them, dropped", str(row))
    # Merged cells stand to the left of what is under them.
    if columns.are_levels and places == sorted(places, reverse=True):
        levels.fill_merged(cells, draft)
    plural = [bool(re.fullmatch(PLURAL, words_of(title))) for title in titles]
    cells = split_lists(cells, plural, draft)
    if columns.layout == "ids":
        draft.facts["layout"] = "ids: a row for each concept"
        roles = zip(("id", "parent", "label"), titles, strict=False)
        draft.facts["direction"] = ", ".join(f"{role} is {title}" for role, title in roles)
        return read_ids([row for row in cells if row[0]], draft)
    if columns.are_levels:
        levels.count_doubts(cells, options.layout == "paths", draft)
    if options.layout == "paths":
        return levels.read_as_paths(cells, draft)
    draft.direction_is_assumed = not columns.says_direction and options.parent_first is None
    draft.facts["layout"] = "edges" + ": a column for each level" * (len(places) > 2)
    draft.facts["direction"] = " is under ".join(titles) + " (assumed)" * draft.direction_is_assumed
    read_edges(cells, draft, might_have_header=not header and options.header is None)


def _note_unread(header: Row, body: list[Row], places: list[int], draft: Draft) -> None:
    used = {place for row in body for place, cell in enumerate(row.cells) if cell}
    titles = [header.cell(place) or f"column {place + 1}" for place in sorted(used - set(places))]
    draft.unread("Columns", titles, "To choose the columns, pass --columns")


def split_header(
    rows: Sequence[Row], options: Options, draft: Draft, is_header: Callable[[Row], object]
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the rows below it. Titles and comments are counted."""
    uses = Counter(cell for row in rows for cell in row.cells)

    def is_alone(row: Row) -> bool:
        return all(uses[cell] == 1 for cell in row.cells if cell)

    top = rows[:MOST_TITLE_ROWS]
    start = next((at for at, row in enumerate(top) if row.filled > 1 or not is_alone(row)), 0)
    found = (
        at
        for at, row in enumerate(top)
        if is_header(row) and all(r.filled < row.filled or is_alone(r) for r in top[:at])
    )
    at = None if options.header is False else next(found, start if options.header else None)
    header = None if at is None or not rows else rows[at]
    for row in rows[: start if at is None else at]:
        draft.count("title rows, skipped", str(row))
    body = []
    for row in rows[start if at is None else at + 1 :]:
        if header and row.cells == header.cells:
            draft.count("repeats of the header, skipped", str(row))
        elif len(row.cells) == 1 and row.cells[0].startswith("#") and is_alone(row):
            draft.count("comments, skipped", str(row))
        else:
            body.append(row)
    if not body:
        raise InputError("it has a header, and no rows below it" if header else "it has no rows")
    draft.facts["header"] = f"line {header.line}" if header else "none"
    return header, body


def _columns_of(row: Row, options: Options) -> Columns | None:
    """The columns to read, if this row is the header."""
    named = columns_named(row.cells)
    if not options.columns:
        if named and named.are_levels and options.layout in ("paths", "outline"):
            return named
        return named if named and options.layout in (None, named.layout) else None
    titles = [cell.casefold() for cell in row.cells]
    if all(map(str.isdecimal, options.columns)):
        return _chosen([int(word) - 1 for word in options.columns], options) if named else None
    if all(word.casefold() in titles for word in options.columns):
        chosen = _chosen([titles.index(word.casefold()) for word in options.columns], options)
        # Two columns are levels too, unless one is titled as the parent, where a blank means none.
        is_pair = chosen.layout == "edges" and (not named or named.are_levels)
        return chosen._replace(are_levels=chosen.are_levels or is_pair)
    return None


def _chosen(places: list[int], options: Options) -> Columns:
    if len(places) < 2 or len(set(places)) < len(places) or min(places) < 0:
        raise InputError("--columns takes two or more different names, or numbers from 1")
    if options.layout == "ids" and len(places) > 3:
        raise InputError("with --layout ids, --columns takes the id, the parent and the label")
    if options.layout == "ids":
        return Columns("ids", places)
    return Columns("edges", places, are_levels=len(places) > 2)


def _columns_by_position(
    header: Row | None, body: list[Row], width: int, options: Options
) -> Columns:
    top = header or body[0]
    if options.columns:
        for word in options.columns:
            if not word.isdecimal() and word.casefold() not in map(str.casefold, top.cells):
                raise unknown("column", word, top.cells)
        if not all(map(str.isdecimal, options.columns)):
            raise InputError("--columns takes either names from a header, or numbers")
        return _chosen([int(word) - 1 for word in options.columns], options)
    if width <= 2 and options.layout != "ids":
        return Columns("edges", [0, 1], says_direction=False)
    firsts = [row.cell(0) for row in body]
    if width == 3 and all(map(WHOLE.fullmatch, firsts)) and len(set(firsts)) == len(firsts):
        refers = [place for place in (1, 2) if _holds_ids([row.cell(place) for row in body])]
        if not refers and options.layout != "ids":  # the first column only numbers the rows
            return Columns("edges", [1, 2], says_direction=False)
        is_linked = {row.cell(place) for row in body for place in refers} & set(firsts) - {"0"}
        if len(refers) == 1 and is_linked and options.layout != "edges":
            return Columns("ids", [0, refers[0], 3 - refers[0]])
    raise InputError(
        f"it has {width} columns, and nothing says which to read; line {top.line} is "
        f"{str(top)[:200]!r}. Name or number them with --columns, the most specific first, as in "
        "--columns 1,2. For an id, its parent's id and a label, add --layout ids"
    )


def _holds_ids(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if WHOLE.fullmatch(cell)]
    return bool(numbers) and all(
        WHOLE.fullmatch(cell) or cell.lower() in NO_PARENT for cell in cells
    )


def _usual_width(body: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in body if len(row.cells) > 1)
    return min(widths, key=lambda width: (-widths[width], width), default=1)


def _path_column(body: list[Row]) -> int | None:
    """A column of paths such as "A > B", beside at most one of ids."""
    rest = body[1:] or body  # the first row may be a header
    for place in (0, 1):
        others = [row.cell(1 - place) for row in rest]
        is_paths = sum(" > " in row.cell(place) for row in rest) >= len(rest) / 3
        if (
            is_paths
            and all(len(row.cells) <= 2 for row in rest)
            and all(not cell or WHOLE.fullmatch(cell) for cell in others)
        ):
            return place
    return None
