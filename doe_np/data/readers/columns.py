"""Which row of a table is its header, and which of its columns hold the hierarchy."""

from collections import Counter
from collections.abc import Callable, Sequence

from doe_np.data.readers import keys
from doe_np.data.readers.cells import WHOLE, Row
from doe_np.data.readers.draft import NO_PARENT, Draft, Options
from doe_np.data.readers.headers import Columns, columns_named, words_of
from doe_np.data.readers.truths import truth_columns
from doe_np.support.errors import InputError, unknown

MOST_TITLE_ROWS = 10
LISTS = "For rows that list children or parents, pass --layout children or --layout parents"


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


def columns_of(row: Row, options: Options) -> Columns | None:
    """The columns to read, if this row is the header."""
    named = columns_named(row.cells)
    if not options.columns:
        if named and named.are_levels and options.layout in ("paths", "outline"):
            return named
        fits = named and options.layout in (None, named.layout, "ids", "row-numbers")
        if named and options.layout == "ids" and named.layout == "edges" and len(row.cells) < 3:
            return None
        return named if fits else None
    titles = [cell.casefold() for cell in row.cells]
    if all(map(str.isdecimal, options.columns)):
        return _chosen([int(word) - 1 for word in options.columns], options) if named else None
    if all(word.casefold() in titles for word in options.columns):
        chosen = _chosen([titles.index(word.casefold()) for word in options.columns], options)
        # Two columns are levels too, unless one is titled as the parent, where a blank means none.
        is_pair = chosen.layout == "edges" and (not named or named.are_levels)
        return chosen._replace(are_levels=chosen.are_levels or is_pair)
    return None


def by_contents(rows: list[Row], options: Options) -> tuple[bool, Columns | None]:
    """Under no titles, or ones that we do not know. And whether the first row is a header."""
    if options.columns or options.layout not in (None, "ids"):
        return False, None
    may_have_header = options.header is None and len(rows) > 1
    titles = [words_of(cell) for cell in rows[0].cells]
    if may_have_header and "parent" in titles and len(titles) > 1:  # as in "animal,parent"
        parent = titles.index("parent")
        if not any(cell in rows[0].cells for row in rows[1:] for cell in row.cells if cell):
            own = keys.label_column(None, rows[1:], [parent])
            return True, Columns("edges", [int(not parent) if own is None else own, parent])
    if _usual_width(rows) < 3 or options.parent_first is not None:
        return False, None
    if (linked := keys.linked_columns(rows)) or not may_have_header or len(rows) < 4:
        return False, linked
    return bool(linked := keys.linked_columns(rows[1:])), linked


def settled(
    header: Row | None, body: list[Row], columns: Columns | None, options: Options, draft: Draft
) -> Columns:
    """The columns to read, with the child before the parent, if they fit the rows and options."""
    width = max(header.width, len(header.cells)) if header else _usual_width(body)
    if columns and not (header or options.columns):
        width = max(row.width for row in body)
    columns = columns or _columns_by_position(header, body, width, options, draft)
    if options.layout == "codes":
        return columns
    if header and not columns.says_direction and options.parent_first is None:
        raise InputError(
            f"its header, {str(header)[:80]!r}, does not say which column is the parent; pass "
            "--child-first or --parent-first"
        )
    if options.columns and max(columns.places) >= (
        widest := max(len(row.cells) for row in [header or body[0], *body])
    ):
        raise InputError(f"--columns takes names from a header, or numbers up to {widest}")
    if not options.columns and (long := next((r for r in body if len(r.cells) > width), None)):
        raise InputError(
            f"line {long.line} has {len(long.cells)} cells where {width} were expected: "
            f"{str(long)[:80]!r}. Put quotes round a name that has the delimiter in it, or choose "
            f"cells with --columns. {LISTS}"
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
    return columns._replace(places=places)


def _chosen(places: list[int], options: Options) -> Columns:
    if len(places) < 2 or len(set(places)) < len(places) or min(places) < 0:
        raise InputError("--columns takes two or more different names, or numbers from 1")
    if options.layout == "ids" and len(places) > 3:
        raise InputError("with --layout ids, --columns takes the id, the parent and the label")
    if options.layout == "ids":
        return Columns("ids", places)
    return Columns("edges", places, are_levels=len(places) > 2)


def _columns_by_position(
    header: Row | None, body: list[Row], width: int, options: Options, draft: Draft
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
    is_numbered = all(map(WHOLE.fullmatch, firsts)) and len(set(firsts)) == len(firsts)
    if width == 3 and is_numbered and (firsts[1:] or firsts[0] in ("0", "1")):
        refers = [place for place in (1, 2) if _holds_ids([row.cell(place) for row in body])]
        if not refers and options.layout != "ids":  # the first column only numbers the rows
            return Columns("edges", [1, 2], says_direction=False)
        is_linked = {row.cell(place) for row in body for place in refers} & set(firsts) - {"0"}
        if len(refers) == 1 and is_linked and options.layout != "edges":
            return Columns("ids", [0, refers[0], 3 - refers[0]])
    elif width == 3 and body[1:] and not header and len(labels := truth_columns(body)) == 1:
        return Columns("edges", [p for p in range(3) if p not in labels], says_direction=False)
    raise InputError(
        f"it has {width} columns, and nothing says which to read; line {top.line} is "
        f"{str(top)[:200]!r}. Name or number them with --columns, the most specific first, as in "
        "--columns 1,2. For an id, its parent's id and a label, add --layout ids. "
        + ". ".join([*draft.advice, LISTS])
    )


def _holds_ids(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if WHOLE.fullmatch(cell)]
    return bool(numbers) and all(
        WHOLE.fullmatch(cell) or cell.lower() in NO_PARENT for cell in cells
    )


def _usual_width(body: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in body if len(row.cells) > 1)
    return min(widths, key=lambda width: (-widths[width], width), default=1)
