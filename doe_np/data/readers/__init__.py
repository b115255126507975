"""Hierarchy files. The layout is worked out from the contents, and docs/files.md lists them all."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

from doe_np.data.readers import cells
from doe_np.data.readers.decoding import read_text
from doe_np.data.readers.detection import LAYOUTS, read_any_layout
from doe_np.data.readers.doubts import check_result
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.labels import add_labels
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import tidy
from doe_np.support.checks import one_of, truth_value
from doe_np.support.errors import InputError, InputWarning
from doe_np.support.files import PathLike, about_file


class Reading(NamedTuple):
    """A hierarchy, and how it came from its source."""

    hierarchy: Hierarchy
    facts: dict[str, str]
    notes: list[str]  # all that was dropped, altered or doubted


def read_hierarchy(
    path: PathLike,
    *,
    layout: str | None = None,
    parent_first: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    language: str | None = None,
    labels: PathLike | None = None,
    break_cycles: bool = False,
) -> Hierarchy:
    """Read a table, a workbook, paths, an outline, JSON, YAML, OBO, RDF or a Newick tree.

    Whatever is dropped gets a warning, and a result that is unlike a hierarchy is an error.

    layout         one of those in docs/files.md, such as "edges", "ids", "paths" or "outline"
    parent_first   for a table of edges whose header does not say
    columns        names, or numbers from 1: the most specific first; for "ids", id, parent, label
    delimiter      the character between cells, or between the steps of a path
    header         whether the first row names the columns
    encoding       for a file that is not UTF-8, UTF-16 or Windows-1252
    sheet          of a workbook that has several: its title, or its number from 1
    language       of the labels in RDF, such as "de". Without it, English
    labels         a second file, with a name for each id
    break_cycles   drop an edge of each cycle, and do not refuse the file
    """
    layout_options = layout, parent_first, columns, delimiter, header
    reading = read_file(path, *layout_options, encoding, sheet, language, labels, break_cycles)
    for note in reading.notes:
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
    sheet: str | int | None = None,
    language: str | None = None,
    labels: PathLike | None = None,
    break_cycles: bool = False,
) -> Reading:
    """`read_hierarchy`, with its account returned and not warned of."""
    words = columns.split(",") if isinstance(columns, str) else columns
    options = Options(
        None if layout is None else one_of("layout", layout, LAYOUTS),
        None if parent_first is None else truth_value("parent_first", parent_first),
        None if words is None else tuple(tidy(str(word)) for word in words),
        None if delimiter is None else cells.checked_delimiter(delimiter),
        None if header is None else truth_value("header", header),
        None if language is None else str(language),
    )
    draft, break_cycles = Draft(), truth_value("break_cycles", break_cycles)
    with about_file(path):
        text, source, doubt = read_text(path, encoding, None if sheet is None else str(sheet))
        draft.remarks += filter(None, [doubt])
        read_any_layout(text, options, draft)
        if (options.columns or options.parent_first) and "header" not in draft.facts:
            raise InputError(
                f"--columns and --parent-first are for tables, and it is {draft.facts['layout']}"
            )
        if language and not draft.facts["layout"].startswith("rdf"):
            raise InputError("--language is for RDF. In a table, choose a column with --columns")
        check_result(draft, options)
    if labels is not None:
        add_labels(labels, encoding, draft)
    with about_file(path):
        hierarchy = draft.finish(break_cycles)
    facts = {key: draft.facts.pop(key) for key in ("layout", "direction")} | draft.facts
    return Reading(hierarchy, facts | source, draft.notes())
