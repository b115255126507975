"""Files with a concept on each line: paths such as "A > B > C", and indented outlines."""

import re
from collections.abc import Iterator, Sequence

from doe_np.checks import InputError
from doe_np.data.readers.cells import Row
from doe_np.data.readers.draft import Draft
from doe_np.naming import tidy

# Indentation, then perhaps dashes, a bullet, a number or the branches that `tree` draws.
INDENT = re.compile(
    r"([ \t\xa0\u2502\u251c\u2514\u2500]*)"
    r"(-{2,}[ \t]*|(?:[-*+\u2022\u25e6\u25aa\u2013]+|\d+[.)])[ \t]+)?"
)


def lines_of(text: str, draft: Draft) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, with its number."""
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"#+(\s|$)", line):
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
    _add_paths(entries, separator or (" > " if " > " in text else ">"), draft)


def read_path_cells(rows: Sequence[Row], place: int, draft: Draft) -> None:
    """Paths in one column of a table, with any ids in the other."""
    first, *rest = rows
    if first.cell(1 - place) and not first.cell(1 - place)[0].isdecimal():
        draft.facts["header"], rows = f"line {first.line}", rest
    entries = [(row.line, row.cell(1 - place).removesuffix(".0"), row.cell(place)) for row in rows]
    _add_paths(entries, " > ", draft)


def _unquoted(line: str) -> str:
    """A spreadsheet puts quotes round a line that has a comma in it."""
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line


def _add_paths(entries: list[tuple[int, str, str]], separator: str, draft: Draft) -> None:
    draft.facts["layout"] = "paths" + ", with ids" * any(id_ for _, id_, _ in entries)
    draft.facts["direction"] = "each path runs from a root down to a concept"
    listed = set()
    for number, id_, line in entries:
        labels = [tidy(label) for label in line.split(separator)]
        if "" in labels:
            raise InputError(f"the path on line {number} has an empty step: {line[:80]!r}")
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


def depth_and_name(line: str) -> tuple[int, str]:
    indent, marker = INDENT.match(line).groups("")  # type: ignore[union-attr]
    # A longer number is no deeper, but a longer run of dashes or stars is.
    weight = 1 if marker[:1].isdecimal() else len(marker.strip())
    return len(indent.expandtabs(4)) + weight, tidy(line[len(indent) + len(marker) :])


def read_outline(text: str, draft: Draft) -> None:
    entries = [(number, *depth_and_name(line)) for number, line in lines_of(text, draft)]
    add_outline(entries, draft)


def add_outline(entries: Sequence[tuple[int, int, str]], draft: Draft) -> None:
    """Each entry is a line number, a depth and a name."""
    draft.facts["layout"] = "outline"
    draft.facts["direction"] = "each line is under the nearest line above that is less indented"
    above: list[tuple[int, str]] = []
    seen = set()
    for number, depth, name in entries:
        if not name:
            draft.count("lines with no name, skipped", f"line {number}")
            continue
        if "\t" in name:
            raise InputError(
                f"line {number} has a tab inside a name; if it is a table, pass --delimiter tab"
            )
        closed = depth
        while above and above[-1][0] >= depth:
            closed = above.pop()[0]
        if closed != depth:
            draft.count("lines whose indent matches no line above", f"line {number}: {name}")
        if name in seen:
            draft.count("names in more than one place, each read as one concept", name)
        seen.add(name)
        draft.chain([name, above[-1][1] if above else ""])
        above.append((depth, name))
