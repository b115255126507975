"""Outlines: indented or numbered lines, Markdown, and what `tree` draws."""

import re
from collections.abc import Iterable, Sequence

from doe_np.data.readers.cells import items_of
from doe_np.data.readers.draft import Draft
from doe_np.data.readers.lists import lines_of
from doe_np.data.readers.markdown import markdown_lines
from doe_np.data.readers.markers import HEADING, Entry, Line, entries_of, has_sections
from doe_np.support.errors import InputError

BULLET = re.compile(r"\s*([-*+]|\(?(\d+|[a-z])[.)])[ \t]+\S")
BRANCH = re.compile(r"[ |\xa0]*[+\\|`]-{2,} ?(?=[^-+|: ])")
TREE_REMARK = re.compile(
    r"Folder PATH listing.*|Volume serial number .*|\d+ director(y|ies)(, .*)?"
)
KEYED = re.compile(r"([^,]+?):(?: +(.*))?")
NESTED_KEYS = re.compile(r"\A(?:(?:#.*| *)\n)+(?:---\n)?\w.*: *\n +[^\W\d].*:")


def is_marked(text: str, lines: Sequence[str], delimiter: str | None) -> bool:
    """Whether it is surely an outline, whatever marks its names have. `lines` has no comments."""
    # In "1.1 Mammals,1 Animals" the numbers are part of the names.
    are_cells = delimiter and all(re.search(rf"{re.escape(delimiter)}(\S|$)", x) for x in lines)
    is_listed = has_sections(lines) or (bool(lines) and all(map(BULLET.match, lines)))
    return (
        (is_listed and not are_cells)
        or is_markdown(text)
        or any(map(BRANCH.match, lines))
        or sum(bool(re.search(r":( +\[.*\])?$", line)) for line in lines) > len(lines) / 2
    )


def is_keyed(lines: Sequence[str]) -> bool:
    """Whether most lines are such as "mammal: dog, cat"."""
    return len({match[1] for line in lines if (match := KEYED.fullmatch(line))}) > len(lines) / 2


def is_markdown(text: str) -> bool:
    """Whether "# Animals" is a heading, and not a comment."""
    if not re.search(r"^(#{1,6}[ \t]|={3,}\s*$)", text, re.MULTILINE):
        return False
    if NESTED_KEYS.search(text) and _levels(text.split("\n")) == 1 and "```" not in text:
        return False  # YAML with comments. Markdown nests only with bullets
    lines = [line for _, line in lines_of(text, Draft())]
    bullets = sum(bool(BULLET.match(line)) for line in lines)
    if lines and not bullets and len(lines) > 3 * len(re.findall(r"(?m)^#|^=|^-", text)):
        return False  # a table with some comments need not be parsed
    lines = [line for _, line in markdown_lines(text, Draft())]
    headings = [line for line in lines if HEADING.fullmatch(line)]
    others = len(lines) - len(headings)
    return _levels(headings) > (0 if others else 1) and bullets >= others / 2


def _levels(lines: Iterable[str]) -> int:
    return len({match[1] for line in lines if (match := HEADING.fullmatch(line.rstrip()))})


def read_outline(text: str, draft: Draft) -> None:
    plain = [line for _, line in lines_of(text, Draft())]
    has_headings = _levels(text.split("\n")) > 1 or is_markdown(text)
    lines = []
    for number, line in (markdown_lines if has_headings else lines_of)(text, draft):
        if TREE_REMARK.fullmatch(line):
            draft.count("remarks of the tree command, skipped", line)
        else:
            lines.append((number, line))
    if any(map(BRANCH.match, plain)):
        lines = _without_branches(lines)
    add_outline(_split_keys(entries_of(lines), draft), draft)
    if has_headings and plain and plain[0].endswith(":"):
        draft.remarks.append("Lines that start with # are headings. If they are comments, cut them")
    if has_headings:
        draft.facts["layout"] += ", with Markdown headings"


def _without_branches(lines: Sequence[Line]) -> list[Line]:
    """Turn "|   +---Boots" into an indent of the same width."""
    indented = []
    for number, line in lines:
        end = (BRANCH.match(line) or re.match(r"[ |]*", line)).end()  # type: ignore[union-attr]
        if line[end:]:
            indented.append((number, " " * end + line[end:]))
    return indented


def _split_keys(entries: Sequence[Entry], draft: Draft) -> list[Entry]:
    """Put owl and robin under birds, given "birds: [owl, robin]". A name may have a colon too."""
    names = [name for _, _, name in entries]
    is_flat = len({depth for _, depth, _ in entries}) == 1 and is_keyed(names)
    is_yaml = any(name.endswith(":") for name in names)
    split = []
    for number, depth, name in entries:
        key, value = match.groups("") if (match := KEYED.fullmatch(name)) else (name, "")
        if value and not is_flat and not re.fullmatch(r"\[.*\]", value):
            if is_yaml or "," in value:
                draft.count("lines read as one name (for a list, write 'a: [b, c]')", name)
            key, value = name, ""
        split += [(number, depth, key), *((number, depth + 1, item) for item in items_of(value))]
    return split


def add_outline(entries: Sequence[Entry], draft: Draft) -> None:
    draft.facts["layout"] = draft.layout_option = "outline"
    draft.facts["direction"] = "each line is under the nearest line above that is less deep"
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
        if closed != depth and depth >= 0:  # a heading may skip a level
            draft.count("lines whose indent matches no line above", f"line {number}: {name}")
        if name in seen:
            draft.count("names in more than one place, each read as one concept", name)
        seen.add(name)
        draft.chain([name, above[-1][1] if above else ""])
        above.append((depth, name))
