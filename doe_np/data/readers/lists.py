"""Lists of paths such as "A > B > C", in which a concept is its whole path."""

import re
import shlex
from collections.abc import Iterator, Sequence

from doe_np.data.readers.cells import Row
from doe_np.data.readers.draft import Draft
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError


def lines_of(
    text: str, draft: Draft, keep: re.Pattern[str] | None = None
) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, with its number. `keep` is no comment."""
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"#+(\s|$)", line) and not (keep and keep.fullmatch(line.rstrip())):
            draft.count("comments, skipped", line)
        elif line.strip():
            yield number, line.rstrip()


def read_paths(text: str, separator: str | None, draft: Draft) -> None:
    lines = [(number, _unquoted(line.strip())) for number, line in lines_of(text, draft)]
    numbered = [re.fullmatch(r"(\d+) - (.*)", line) for _, line in lines]
    ids = [match[1] for match in numbered if match]
    # A root such as "2020 - 2021" starts every line too, but with the same number each time.
    if len(ids) == len(lines) and len(set(ids)) == len({line for _, line in lines}):
        entries = [(n, m[1], m[2]) for (n, _), m in zip(lines, numbered, strict=True) if m]
    else:
        entries = [(number, "", line) for number, line in lines]
    if not separator and ">" not in text and (advice := path_advice([e[2] for e in entries])):
        raise InputError(f"no line has a '>' between its steps. {advice}")
    add_paths(_split(entries, separator or (" > " if " > " in text else ">")), draft)


def path_advice(lines: Sequence[str]) -> str | None:
    """What to pass, if these lines look like paths with some other mark between their steps."""
    for mark in "/\\|;,:.":
        if sum(mark in line.rstrip(".") for line in lines) >= len(lines) / 2:
            return f"If they are paths, pass --layout paths --delimiter {shlex.quote(mark)}"
    return None


def read_path_cells(rows: Sequence[Row], place: int, draft: Draft) -> None:
    """Paths in one column of a table, with any ids in the other."""
    first, *rest = rows
    if first.cell(1 - place) and not first.cell(1 - place)[0].isdecimal():
        draft.facts["header"], rows = f"line {first.line}", rest
    entries = [(row.line, row.cell(1 - place).removesuffix(".0"), row.cell(place)) for row in rows]
    add_paths(_split(entries, " > "), draft)


def _unquoted(line: str) -> str:
    """A spreadsheet puts quotes round a line that has a comma in it."""
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line


def _split(entries: list[tuple[int, str, str]], separator: str) -> list[tuple[str, list[str]]]:
    """From line numbers, ids and lines to ids and steps."""
    paths = []
    for number, id_, line in entries:
        if separator in ("/", "\\"):  # as in /shop/shoes/
            line = line.strip(separator)
        labels = [tidy(label) for label in line.split(separator)]
        if "" in labels:
            raise InputError(f"the path on line {number} has an empty step: {line[:80]!r}")
        paths.append((id_, labels))
    return paths


def add_paths(paths: list[tuple[str, list[str]]], draft: Draft) -> None:
    """Each path is an id, which may be blank, and its steps from the root down."""
    draft.facts["layout"] = "paths" + ", with ids" * any(id_ for id_, _ in paths)
    draft.facts["direction"] = "each path runs from a root down to a concept"
    listed = set()
    for id_, labels in paths:
        if (path := " > ".join(labels)) in listed:
            draft.count("repeated paths, each kept once", path)
        listed.add(path)
        is_new = path not in draft.rows
        draft.concept(path, label=labels[-1], path=path, id=id_)
        while is_new and len(labels) > 1:  # climb until we meet a concept that is known already
            labels.pop()
            child, path = path, " > ".join(labels)
            is_new = path not in draft.rows
            draft.concept(path, label=labels[-1], path=path)
            draft.edge(child, path)
