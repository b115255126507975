"""Which layout a file has, judged from its contents."""

import re

from doe_np.data.readers import lists, outlines
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.headers import columns_named
from doe_np.data.readers.markers import entries_of
from doe_np.support.errors import InputError


def detect(text: str, delimiter: str | None, options: Options) -> str:
    """One of "obo", "json", "paths", "outline" or "table"."""
    if re.search(r"^[ \t]*\[Term\][ \t]*$", text, re.MULTILINE):
        return "obo"
    if re.match(r'\s*(\[\s*([\[{"]|\]\s*\Z|\Z)|\{\s*("|\}\s*\Z|\Z))', text):
        return "json"
    lines = [line for _, line in lists.lines_of(text[:200_000], Draft())]
    lines = lines[:-1] if len(text) > 200_000 and len(lines) > 1 else lines  # the last may be cut
    is_marked = outlines.is_marked(text[:200_000], lines, delimiter)
    if not lines and not is_marked:
        raise InputError("it has only comments in it")
    has_header = delimiter and any(columns_named(line.split(delimiter)) for line in lines[:10])
    if options.columns or options.delimiter or options.header or has_header or delimiter == "\t":
        return "table"
    if is_marked:
        return "outline"
    depths = [depth for _, depth, _ in entries_of(list(enumerate(lines)))]
    is_all_split = delimiter is not None and all(delimiter in line for line in lines[1:])
    is_table = is_all_split and (len(lines) > 1 or delimiter in lines[0])  # type: ignore[operator]
    paths = sum(" > " in line for line in lines)
    if paths >= len(lines) / 3:
        return "table" if is_table and _are_cells(lines, delimiter or "") else "paths"
    is_indented = len(set(depths)) > 1
    if not is_indented and outlines.is_keyed(lines):
        raise InputError(
            f"it has lines such as {lines[0][:60]!r}. If a parent comes before the colon and its "
            "children after, pass --layout outline; if each line is an edge, pass the mark "
            "between the child and its parent as --delimiter"
        )
    pairs = [line.split() for line in lines]
    is_spaced = all(len(pair) == 2 for pair in pairs[1:] or pairs)
    if is_indented and (not is_table or any(line.endswith(":") for line in lines)):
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
    advice = lists.path_advice(lines) or (
        "The simplest is a child, a tab and its parent on each line; or say how to read it with "
        "--layout or --delimiter"
    )
    example = lines[len(lines) // 2][:60]
    raise InputError(f"cannot tell its layout from lines such as {example!r}. {advice}")


def _are_cells(lines: list[str], delimiter: str) -> bool:
    """Whether the delimiter splits cells. In a path it is punctuation, and a space follows it."""
    steps = [re.sub(r"^\d+ - ", "", line).split(" > ") for line in lines]
    if {path[0] for path in steps if len(path) == 1} & {path[0] for path in steps if len(path) > 1}:
        return False  # a whole line is the root of another
    return all(re.search(rf"{re.escape(delimiter)}(\S|$)", line) for line in lines[1:])


def has_level_columns(text: str, delimiter: str | None, options: Options) -> bool:
    """Whether paths or an outline are laid out as a table, with a column for each level."""
    if options.columns and options.layout == "paths":
        return True
    if not delimiter or options.header is False:
        return False
    top = [line.split(delimiter) for line in text[:200_000].split("\n") if line.strip()][:10]
    return any(named and named.are_levels for named in map(columns_named, top))
