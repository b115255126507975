"""What stands before the name on a line of an outline, and how deep that makes the line."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from doe_np.support.errors import InputError

Line = tuple[int, str]  # its number, and its text
Entry = tuple[int, int, str]  # its number, its depth and its name

# Indentation, then perhaps dashes, a bullet, a number or a letter.
INDENT = re.compile(
    r"([ \t]*)(-{2,}[ \t]*|"
    r"(?:[-*+\u2022\u25e6\u25aa\u2013]+|\(?(?:\d+|[a-zA-Z]|[ivx]+|[IVX]+)[.)])[ \t]+)?"
)
CAPITAL = re.compile(r"\s*([A-Z]|[IVX]+)\.\s+(.)")
HEADING = re.compile(r"(#{1,6})[ \t]+(.*?[\w\u2600-\U0010ffff].*?)(?:[ \t]+#+)?")
SECTION = re.compile(r"(\s*)(\d+(?:\.\d+)*)[.)]?[ \t]+(?![\d.]+$)(.+)")
TOP = -1000  # headings and numbered sections are above every line that is merely indented


def entries_of(lines: Sequence[Line]) -> list[Entry]:
    texts = [text for _, text in lines]
    sections, capitals = _sections(lines), _has_capital_bullets(texts)
    parts = [_parts(text, capitals) for text in texts]
    markers = {marker.strip("(.)") for _, marker, _ in parts}
    is_flat = any(map(str.isalnum, markers)) and not any(indent for indent, _, _ in parts)
    entries, styles = [], dict[str, int]()
    for (number, text), (indent, marker, name) in zip(lines, parts, strict=True):
        if heading := HEADING.fullmatch(text):
            depth, name = 2 * TOP + len(heading[1]), heading[2]
        elif number in sections:
            depth, name = sections[number]
        elif marker and is_flat:  # each new style of marker, as "a." after "1.", is deeper
            depth = styles.setdefault(_style(marker, markers), len(styles) + 1)
        else:  # a longer number is no deeper, but a longer run of dashes or stars is
            depth = indent + (1 if marker.endswith((".", ")")) else len(marker))
        entries.append((number, depth, name.strip()))
    return entries


def _parts(text: str, capitals: bool) -> tuple[int, str, str]:
    """The width of the indent, the marker and the name."""
    indent, marker = INDENT.match(text).groups("")  # type: ignore[union-attr]
    if not capitals and CAPITAL.match(text[len(indent) :]):
        marker = ""
    return len(indent.expandtabs(4)), marker.strip(), text[len(indent) + len(marker) :]


def _has_capital_bullets(texts: Sequence[str]) -> bool:
    """Whether "A." and "II." count the lines. In "E. coli" and "J. Smith" they do not."""
    found = [match for text in texts if (match := CAPITAL.match(text))]
    marks = {match[1] for match in found}
    letters = {mark for mark in marks if "I" not in marks or mark.strip("IVX")}
    in_order = letters <= set(ascii_uppercase[: len(marks)])
    return in_order and not all(match[2].islower() for match in found)


def _style(marker: str, markers: set[str]) -> str:
    mark = marker.strip("(.)")
    if not mark.isalnum():
        return "-" * len(mark)
    follows_a_letter = len(mark) == 1 and chr(ord(mark) - 1) in markers  # "i" after "h"
    if re.fullmatch("[ivx]+", mark.lower()) and not follows_a_letter:
        return "I" if mark.isupper() else "i"
    return "1" if mark.isdecimal() else "A" if mark.isupper() else "a"


def has_sections(texts: Sequence[str]) -> bool:
    """Whether lines are numbered 1, 1.1 and so on. A name such as "2.5 inch" is not."""
    codes = {match[2] for text in texts if (match := SECTION.fullmatch(text))}
    return any(f"{code}.1" in codes for code in codes)


def _sections(lines: Sequence[Line]) -> dict[int, tuple[int, str]]:
    """The depth and the name of each line that is such a section, by its line number."""
    if not has_sections([text for _, text in lines]):
        return {}
    found = [(number, match) for number, text in lines if (match := SECTION.fullmatch(text))]
    sections, last = {}, list[str]()
    for number, match in found:
        steps = match[2].split(".")
        if len(steps) == 1 and len(match[1]) > len(found[0][1][1]):
            continue  # an item in a list of its own, within a section
        if steps[:-1] != last[: len(steps) - 1]:
            raise InputError(
                f"line {number} is numbered {match[2]}, but is not in section "
                f"{'.'.join(steps[:-1])}; add that line, or put the lines in order"
            )
        sections[number], last = (TOP + len(steps), match[3]), steps
    return sections
