"""Hierarchy files. The layout is worked out from the contents, and docs/files.md lists them all."""

import re
import warnings
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from doe_np.data.readers import cells, lists, outlines
from doe_np.data.readers.decoding import read_text
from doe_np.data.readers.detection import detect, has_level_columns
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.json_trees import read_json
from doe_np.data.readers.obo import read_obo
from doe_np.data.readers.tables import read_table
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import tidy
from doe_np.support.checks import one_of, truth_value
from doe_np.support.errors import InputError, InputWarning
from doe_np.support.files import PathLike, about_file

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
    if fenced := re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL):
        text = fenced[1] + fenced[2]  # it was copied from Markdown
    delimiter = options.delimiter or cells.find_delimiter(text)
    layout = options.layout or detect(text, delimiter, options)
    if layout == "obo":
        read_obo(text, draft)
    elif layout == "json":
        read_json(text, options, draft)
    elif layout in ("paths", "outline") and not has_level_columns(text, delimiter, options):
        if options.header:
            text = _without_header(text, draft)
        if layout == "paths":
            lists.read_paths(text, options.delimiter, draft)
        elif not (delimiter and _read_staircase(text, delimiter, draft)):
            outlines.read_outline(text, draft)
    else:
        delimiter = delimiter or next((mark for mark in "\t;,|" if mark in text), " ")
        draft.facts["delimiter"] = cells.DELIMITERS.get(delimiter, delimiter)
        if delimiter == " ":  # or a comment's words would be cells
            kept = dict(lists.lines_of(text, draft))
            text = "\n".join(kept.get(number, "") for number in range(1, text.count("\n") + 2))
        if options.layout or options.header or not _read_staircase(text, delimiter, draft):
            read_table(cells.split_rows(text, delimiter), options, draft)


def _without_header(text: str, draft: Draft) -> str:
    """The header's line is left blank, so that the others keep their numbers."""
    lines = text.split("\n")
    for number, line in islice(lists.lines_of(text, Draft()), 1):
        draft.count("header lines, skipped", line)
        lines[number - 1] = ""
    return "\n".join(lines)


def _read_staircase(text: str, delimiter: str, draft: Draft) -> bool:
    """Read an outline that was typed into a spreadsheet, if that is what this is."""
    if not re.search(f'^("")?{re.escape(delimiter)}', text, re.MULTILINE):
        return False
    rows = cells.split_rows(text, delimiter)
    if any(row.filled > 1 for row in rows) or all(len(row.cells) == 1 for row in rows):
        return False
    outlines.add_outline([(row.line, len(row.cells), row.cells[-1]) for row in rows], draft)
    return True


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
