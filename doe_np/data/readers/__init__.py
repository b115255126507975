"""Hierarchy files. The layout is worked out from the contents, and docs/files.md lists them all."""

import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from doe_np.checks import InputError, InputWarning, one_of, truth_value
from doe_np.data.files import PathLike, about_file
from doe_np.data.readers import cells, lists
from doe_np.data.readers.decoding import read_text
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.headers import columns_named
from doe_np.data.readers.json_trees import read_json
from doe_np.data.readers.obo import read_obo
from doe_np.data.readers.tables import read_table
from doe_np.hierarchy import Hierarchy
from doe_np.naming import tidy

LAYOUTS = ("edges", "ids", "paths", "outline", "obo", "json")


class Reading(NamedTuple):
    """A hierarchy, and how it came from its source."""

    hierarchy: Hierarchy
    facts: dict[str, str]
    notes: list[str]  # all that was dropped, altered or doubted
    upside_down: str | None = None  # why it seems so, if it does


def read_hierarchy(
    path: PathLike,
    *,
    layout: str | None = None,
    parent_first: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Hierarchy:
    """Read a table, a list of paths, an outline, OBO or JSON. Whatever is dropped gets a warning.

    layout         "edges", "ids", "paths", "outline", "obo" or "json"
    parent_first   for a table of edges whose header does not say
    columns        names, or numbers from 1: the most specific first; for "ids", id, parent, label
    delimiter      the character between cells, or between the steps of a path
    header         whether the first row names the columns
    encoding       for a file that is not UTF-8, UTF-16 or Windows-1252
    """
    reading = read_file(path, layout, parent_first, columns, delimiter, header, encoding)
    for note in filter(None, [*reading.notes, reading.upside_down]):
        warnings.warn(f"{path}: {note}", InputWarning, stacklevel=2)
    return reading.hierarchy


def read_file(
    path: PathLike,
    layout: str | None = None,
    parent_first: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> Reading:
    """`read_hierarchy`, with its account returned and not warned of."""
    words = columns.split(",") if isinstance(columns, str) else columns
    options = Options(
        None if layout is None else one_of("layout", layout, LAYOUTS),
        None if parent_first is None else truth_value("parent_first", parent_first),
        None if words is None else tuple(tidy(str(word)) for word in words),
        None if delimiter is None else cells.checked_delimiter(delimiter),
        None if header is None else truth_value("header", header),
    )
    draft = Draft()
    with about_file(path):
        text, encoding, doubt = read_text(path, encoding)
        draft.doubts += filter(None, [doubt])
        _read(text, options, draft)
        if (options.columns or options.parent_first) and "header" not in draft.facts:
            raise InputError(
                f"--columns and --parent-first are for tables, and it is {draft.facts['layout']}"
            )
        hierarchy, notes = draft.finish()
    facts = {key: draft.facts.pop(key) for key in ("layout", "direction")} | draft.facts
    upside_down = _upside_down(hierarchy) if draft.direction_is_assumed else None
    return Reading(hierarchy, facts | {"encoding": encoding}, notes, upside_down)


def _read(text: str, options: Options, draft: Draft) -> None:
    delimiter = options.delimiter or cells.find_delimiter(text)
    layout = options.layout or _detect(text, delimiter, options)
    if layout == "obo":
        read_obo(text, draft)
    elif layout == "json":
        read_json(text, options, draft)
    elif layout == "paths":
        lists.read_paths(text, options.delimiter, draft)
    elif layout == "outline":
        lists.read_outline(text, draft)
    else:
        delimiter = delimiter or next((mark for mark in "\t;,|" if mark in text), " ")
        rows = cells.split_rows(text, delimiter)
        draft.facts["delimiter"] = cells.DELIMITERS.get(delimiter, delimiter)
        is_staircase = all(row.filled == 1 for row in rows) and any(
            len(row.cells) > 1 for row in rows
        )
        if is_staircase and not options.layout:  # an outline, typed into a spreadsheet
            lists.add_outline([(row.line, len(row.cells), row.cells[-1]) for row in rows], draft)
        else:
            read_table(rows, options, draft)


def _detect(text: str, delimiter: str | None, options: Options) -> str:
    if re.search(r"^[ \t]*\[Term\][ \t]*$", text, re.MULTILINE):
        return "obo"
    if re.match(r'\s*(\[\s*([\[{"]|\]\s*\Z|\Z)|\{\s*("|\}\s*\Z|\Z))', text):
        return "json"
    lines = [line for _, line in lists.lines_of(text[:200_000], Draft())]
    lines = lines[:-1] if len(text) > 200_000 and len(lines) > 1 else lines  # the last may be cut
    if not lines:
        raise InputError("it has only comments in it")
    has_header = delimiter and any(columns_named(line.split(delimiter)) for line in lines[:10])
    if options.columns or options.delimiter or options.header or has_header or delimiter == "\t":
        return "table"
    depths = [lists.depth_and_name(line)[0] for line in lines]
    is_all_split = delimiter is not None and all(delimiter in line for line in lines[1:])
    is_table = is_all_split and (len(lines) > 1 or delimiter in lines[0])  # type: ignore[operator]
    paths = sum(" > " in line for line in lines)
    if paths >= len(lines) / 3:
        return "table" if is_table and _are_cells(lines, delimiter or "") else "paths"
    is_indented = len(set(depths)) > 1
    pairs = [line.split() for line in lines]
    is_spaced = all(len(pair) == 2 for pair in pairs[1:] or pairs)
    if is_indented and not is_table:
        if is_spaced and {pair[0] for pair in pairs} & {pair[-1] for pair in pairs[1:]} - {
            pairs[0][0]
        }:
            raise InputError(
                "it could be an outline, or edges split by spaces; pass --layout outline or "
                "--layout edges"
            )
        return "outline"
    if delimiter:
        return "table"
    if paths or sum(bool(re.search(r"[^-=]>", line)) for line in lines) >= len(lines) / 3:
        return "paths"
    if is_spaced or sum(len(pair) == 2 for pair in pairs) > 0.9 * len(pairs):
        return "table"
    raise InputError(
        f"cannot tell its layout from lines such as {lines[len(lines) // 2][:60]!r}. The simplest "
        "is a child, a tab and its parent on each line; or say how to read it with --layout or "
        "--delimiter"
    )


def _are_cells(lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter splits cells. In a path it is punctuation, and a space follows it."""
    steps = [re.sub(r"^\d+ - ", "", line).split(" > ") for line in lines]
    if {path[0] for path in steps if len(path) == 1} & {path[0] for path in steps if len(path) > 1}:
        return False  # a whole line is the root of another
    return all(re.search(rf"{re.escape(delimiter)}(\S|$)", line) for line in lines[1:])


def _upside_down(hierarchy: Hierarchy) -> str | None:
    children, parents = (np.unique(side) for side in hierarchy.edges.T)
    roots, leaves = len(np.setdiff1d(parents, children)), len(np.setdiff1d(children, parents))
    if roots < max(3, 3 * leaves):
        return None
    return (
        f"Read with the child first, it has {roots:,} roots and only {leaves:,} "
        f"{'leaf' if leaves == 1 else 'leaves'}, so it is almost surely upside down. Pass "
        "--parent-first (in Python, parent_first=True), or --child-first if it is right as it is"
    )
