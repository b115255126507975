"""Markdown, through markdown-it: which lines are headings and items, and which are only prose."""

import re
from collections.abc import Iterator

from doe_np.data.readers.draft import Draft
from doe_np.data.readers.markers import HEADING, INDENT, Line

SENTENCE = re.compile(r"\S+( \S+){3,}[.:!?]")
NOT_NAMES = ("fence", "html_block", "hr", "table_open", "blockquote_open")
# Other marks may be part of a name, as in __init__ and C#.
WRAPPED = re.compile(r"\[([^][]+)\]\(\S*\)(?: [-:\u2013\u2014] .*)?|\*\*([^*]+)\*\*|`([^`]+)`")


def markdown_lines(text: str, draft: Draft) -> Iterator[Line]:
    """A list keeps its own indents, since people seldom type them as the standard demands."""
    from markdown_it import MarkdownIt

    if front := re.match(r"---\n([\w-]+:.*\n)(.*\n){0,50}?---\n", text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = dict(enumerate(text.split("\n")))
    tokens = MarkdownIt("commonmark").enable("table").disable(["inline", "code"]).parse(text)
    for at, token in enumerate(tokens):
        if token.map is None or (token.level and token.type != "fence"):
            continue
        places = range(*token.map)
        is_prose = token.type == "paragraph_open" and len(places) > 1
        is_prose = is_prose and all(len(lines[p].split()) > 5 for p in places[:-1])
        for place in places:
            if token.type in NOT_NAMES:
                draft.count(
                    "lines of code, tables, quotations and rules, skipped", lines.pop(place, "")
                )
            elif token.type == "heading_open":
                name = _unwrapped(tokens[at + 1].content.split("\n")[0])
                lines[place] = f"{'#' * int(token.tag[1])} {name}" * (place == places[0])
                lines[place] *= bool(HEADING.fullmatch(lines[place]))
            elif token.type == "paragraph_open" and (is_prose or SENTENCE.fullmatch(lines[place])):
                draft.count("sentences between headings, skipped", lines.pop(place))
    for place, line in lines.items():
        if line.strip():
            end = INDENT.match(line).end()  # type: ignore[union-attr]
            yield place + 1, line[:end] + _unwrapped(line[end:].rstrip())


def _unwrapped(name: str) -> str:
    return match[match.lastindex or 0] if (match := WRAPPED.fullmatch(name)) else name
