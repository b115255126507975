"""Outlines: indented or numbered lines, Markdown, and what `tree` and its kin draw."""

import re
from collections.abc import Iterable, Sequence

from doe_np.data.readers.delimited import items_of, lines_of, start_of
from doe_np.data.readers.markdown import markdown_lines
from doe_np.data.readers.markers import HEADING, Entry, Line, entries_of, has_sections
from doe_np.data.readers.shapes import Account, Graph, Tree
from doe_np.data.readers.trees import edges_if_flat, parents_by_depth, tree_by_depth
from doe_np.support.errors import InputError

BULLET = re.compile(r"\s*([-*+]|\(?(\d+|[a-z])[.)])[ \t]+\S")
BRANCH = re.compile(
    r"[ |\u2500-\u257f]*([\u2500-\u257f][ \u2500-\u257f]*|[+\\|`]-{2,} ?)(?=[^-+|: ])"
)
TREE_REMARK = re.compile(
    r"Folder PATH listing.*|Volume serial number .*|\d+ director(y|ies)(, .*)?"
)
KEYED = re.compile(r"([^,]+?):(?: +(.*))?")
NESTED_KEYS = re.compile(r"\A(?:(?:#.*| *)\n)+(?:---\n)?\w.*: *\n( +[^\W\d].*:| *- )")
MARKUP = re.compile(r"\]\(|\]\[|^\[[^]]+\]:\s|&#?\w+;|\*\*", re.MULTILINE)
SYNTAX = re.compile(r"[{\[(;]$|^\s*([]})]+,?$|</?\w.*>$)|\s(=|->|-->|:=)\s")  # of some other format


def is_marked(lines: Sequence[str]) -> bool:
    """Whether it is surely an outline, whatever marks its names have. `lines` has no comments."""
    is_listed = has_sections(lines) or (bool(lines) and all(map(BULLET.match, lines)))
    has_keys = sum(bool(re.search(r":( +\[.*\])?$", line)) for line in lines) > len(lines) / 2
    return is_listed or has_keys or any(map(BRANCH.match, lines))


def is_indented(lines: Sequence[str]) -> bool:
    """Whether some lines are deeper than others, and are names. Many formats are indented."""
    if len({depth for _, depth, _ in entries_of(list(enumerate(lines)))}) < 2:
        return False
    if len(odd := list(filter(SYNTAX.search, lines))) > len(lines) / 10:
        raise InputError(
            f"it is indented, but lines such as {odd[0].strip()[:60]!r} are of a format that is "
            "not read. Save it as CSV, with child and parent, or pass --layout outline"
        )
    pairs = [line.split() for line in lines if not BULLET.match(line)]
    are_joined = {pair[0] for pair in pairs[1:]} & {pair[-1] for pair in pairs}
    if are_joined and len(pairs) == len(lines) and all(len(pair) == 2 for pair in pairs[1:]):
        raise InputError(
            "it could be an outline, or edges split by spaces; pass --layout outline or "
            "--layout edges"
        )
    return True


def is_keyed(lines: Sequence[str]) -> bool:
    """Whether most lines are such as "mammal: dog, cat"."""
    return len({match[1] for line in lines if (match := KEYED.fullmatch(line))}) > len(lines) / 2


def is_markdown(text: str) -> bool:
    """Whether "# Animals" is a heading and not a comment, or a list has links or entities."""
    lines = [line for _, line in lines_of(text, Account())]
    bullets = sum(bool(BULLET.match(line)) for line in lines)
    if not re.search(r"^(#{1,6}[ \t]|={3,}\s*$)", text, re.MULTILINE):
        return bullets >= len(lines) / 2 and bool(MARKUP.search(text))
    if NESTED_KEYS.search(text) and _levels(text.split("\n")) == 1 and "```" not in text:
        return False  # YAML with comments
    if lines and not bullets and len(lines) > 3 * len(re.findall(r"(?m)^#|^=|^-", text)):
        return False  # a table with some comments need not be parsed
    lines = [line for _, line in markdown_lines(text, Account())]
    others = sum(not HEADING.fullmatch(line) for line in lines)
    return _levels(lines) > (0 if others else 1) and bullets >= others / 2


def _levels(lines: Iterable[str]) -> int:
    return len({match[1] for line in lines if (match := HEADING.fullmatch(line.rstrip()))})


def parse_outline(text: str, account: Account) -> Tree | Graph:
    account.read_as("outline", "each line is under the nearest line above that is less deep")
    has_markup = is_markdown(start_of(text)) or _levels(text.split("\n")) > 1
    lines = list((markdown_lines if has_markup else lines_of)(text, account))
    if account.options.header and lines:
        account.count("header lines, skipped", lines.pop(0)[1])
    if any(BRANCH.match(line) for _, line in lines):
        lines = _without_branches(lines, account)
    entries = [entry for entry in entries_of(lines) if entry[2]]
    del lines
    is_flat = len({depth for _, depth, _ in entries}) == 1 and is_keyed([e[2] for e in entries])
    entries = _split_keys(entries, is_flat, account) if ":" in text else entries
    _check_lines(entries, account)
    tree = tree_by_depth([name for _, _, name in entries], [depth for _, depth, _ in entries])
    return edges_if_flat(tree) if is_flat else tree


def _without_branches(lines: Sequence[Line], account: Account) -> list[Line]:
    """Turn "|   +---Boots" into an indent of the same width."""
    indented = []
    for number, line in lines:
        end = (BRANCH.match(line) or re.match(r"[ |]*", line)).end()  # type: ignore[union-attr]
        if TREE_REMARK.fullmatch(line):
            account.count("remarks of the tree command, skipped", line)
        elif re.search(r"[^ |\u2500-\u257f]", line):
            indented.append((number, " " * end + line[end:]))
    return indented


def _split_keys(entries: Sequence[Entry], is_flat: bool, account: Account) -> list[Entry]:
    """Put owl and robin under birds, given "birds: [owl, robin]". A name may have a colon too."""
    is_yaml = any(name.endswith(":") for _, _, name in entries)
    split = []
    for number, depth, name in entries:
        key, value = match.groups("") if (match := KEYED.fullmatch(name)) else (name, "")
        if value and not is_flat and not re.fullmatch(r"\[.*\]", value):
            if is_yaml or "," in value:
                account.count("lines read as one name (for a list, write 'a: [b, c]')", name)
            key, value = name, ""
        split += [(number, depth, key), *((number, depth + 1, item) for item in items_of(value))]
    return split


def _check_lines(entries: Sequence[Entry], account: Account) -> None:
    last_depths: dict[int, int] = {}  # of each parent's children
    parents = parents_by_depth(depth for _, depth, _ in entries)
    for (number, depth, name), parent in zip(entries, parents, strict=True):
        if "\t" in name:
            raise InputError(f"line {number} has a tab in a name; see --delimiter tab")
        # A heading, whose depth is below 0, may skip a level.
        if 0 <= depth < last_depths.get(parent, depth) and not account.options.layout:
            raise InputError(
                f"the indent of line {number}, {name[:60]!r}, matches no line above. Mend it, or "
                "pass --layout outline to put it under the nearest line that is less deep"
            )
        last_depths[parent] = depth
