"""Paths such as "A > B > C", on lines or in a column. A concept is its whole path."""

import re
import shlex
from collections.abc import Sequence

from doe_np.data.readers import headers, keys
from doe_np.data.readers.delimited import lines_of, unquoted
from doe_np.data.readers.rows import definitions_in
from doe_np.data.readers.shapes import WHOLE, Account, Table, Tree
from doe_np.graph.direction import words_of
from doe_np.support.errors import InputError

# "17 - A > B", "urn:x   : A > B", or any id with a digit in it before a colon or a dash.
NUMBERED = re.compile(r"(?s)^([^\s>]+(?=\s+: )|(?=[^\s>]*\d)[^\s>]+?(?=: |\s+- ))\s*[-:] +(.*)")
MARKS = (" > ", ">>", " -> ", ">", "»", "\u203a", "→", "::", " / ", "|", "\\", "/", ";", ".")
CODE = re.compile(r"(\S*\d\S*)?")


def are_paths(lines: Sequence[str], mark: str) -> bool:
    is_titled = headers.PATH_TITLE.fullmatch(words_of(lines[0]))
    return bool(is_titled) or sum(mark in re.sub("[-=]>", "", x) for x in lines) >= len(lines) / 3


def path_advice(lines: Sequence[str]) -> str | None:
    """Return what to pass, if these lines look like paths with some other mark between steps."""
    mark = _mark_in([line.rstrip(".") for line in lines], "/\\|;,:.", share=0.5)
    return mark and f"If they are paths, pass --layout paths --delimiter {shlex.quote(mark)}"


def _mark_in(cells: Sequence[str], marks: Sequence[str], share: float = 0.2) -> str | None:
    fewest = max(share * len(cells), 1)
    return next((mark for mark in marks if sum(mark in cell for cell in cells) >= fewest), None)


def parse_paths(text: str, account: Account) -> Tree:
    lines = {number: unquoted(line.strip()) for number, line in lines_of(text, account)}
    is_titled = headers.PATH_TITLE.fullmatch(words_of(next(iter(lines.values()), "")))
    if lines and (is_titled if account.options.header is None else account.options.header):
        account.count("header lines, skipped", lines.pop(min(lines)))
    numbered = [(match[1], match[2]) for match in map(NUMBERED.fullmatch, lines.values()) if match]
    # A root such as "2020 - 2021" starts every line too, but with the same number each time.
    has_ids = len(numbered) == len(lines) and len(dict(numbered)) == len(set(lines.values()))
    table = Table(numbered if has_ids else [("", line) for line in lines.values()], list(lines))
    marks = MARKS if is_titled else (" > ", ">>", ">")
    mark = account.options.delimiter or _mark_in(table.column(1), marks, 0.2 if is_titled else 0)
    if not mark and (advice := path_advice(table.column(1))):
        raise InputError(f"no line has a '>' between its steps. {advice}")
    return _tree_of(table.column(1), mark or ">", table, [1, 0], account)


def path_column(table: Table) -> int | None:
    """Return a column that is titled as paths, or has paths that are not other rows' parents."""
    for place in table.places:
        paths = table.column(place)
        if headers.PATH_TITLE.fullmatch(words_of(table.title(place))) and _mark_in(paths, MARKS):
            return place
        if not _mark_in(paths[:1000], [" > "], 1 / 3):
            continue
        skipped, known = (place, headers.definition_place(tuple(table.header))), set(paths)
        others = (table.column(other) for other in table.places if other not in skipped)
        cells = [pair for column in others for pair in zip(column, paths, strict=True) if pair[0]]
        is_joined = any(cell in known and cell != path for cell, path in cells)
        has_leaves = any(not re.search(r"\d", c) and not path.endswith(c) for c, path in cells)
        is_parent = is_joined or (has_leaves and len(table.places) == 2) or len(known) < len(paths)
        if not is_parent or all(WHOLE.fullmatch(cell) for cell, _ in cells):
            return place
    return None


def read_path_column(table: Table, place: int, account: Account) -> Tree:
    """Paths in one column of a table, with any ids in another."""
    mark = _mark_in(paths := table.names(place), MARKS) or " > "
    key = next((other for other in table.places if other != place and _has_ids(table, other)), None)
    label = keys.label_column(table, [place])
    rows = list(zip(paths, table.column(label), strict=True))
    longer = [f"{path}{mark}{name}" if path else name for path, name in rows]
    if label is not None and len(set(longer) & set(paths)) > len(set(paths)) / 2:
        return _tree_of(longer, mark, table, [place, key, label], account)  # each was its parent's
    return _tree_of(paths, mark, table, [place, key], account)


def _has_ids(table: Table, place: int) -> bool:
    """A column of counts has numbers too, so under a header the title has to agree."""
    cells, title = table.column(place), words_of(table.title(place))
    is_titled = not table.header or re.search(r"(id|code|key|ref|no|nr|number|uri)$", title)
    is_distinct = len(table.places) == 2 or len(set(cells)) == len(table)
    return bool(is_titled and is_distinct and all(map(CODE.fullmatch, cells)))


def _tree_of(
    paths: list[str], mark: str, table: Table, read: list[int | None], account: Account
) -> Tree:
    """The second of the columns that are `read` has the ids."""
    ids, tree, listed = keys.key_column(table, read[1]), Tree(merges_twins=False), set()
    account.read_as("paths", "each path runs from a root down", ", with ids" if any(ids) else "")
    table.only(paths, account, "rows with no path, dropped")
    definitions = definitions_in(table, read, [], account)
    for line, id_, path, text in zip(table.lines, ids, paths, definitions, strict=True):
        steps = [step.strip() for step in (path.strip(mark) if mark in "/\\" else path).split(mark)]
        if "" in steps and any(steps):
            raise InputError(f"the path on line {line} has an empty step: {path[:80]!r}")
        if (place := tree.add(-1, *steps, definition=text)) in listed and path:
            account.count("repeated paths, each kept once", path)
        listed.add(place)
        if id_:
            tree.ids.setdefault(place, id_)
    return tree
