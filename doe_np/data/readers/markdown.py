"""Markdown, through markdown-it: which lines are headings and items, and which are only prose."""

import re
from collections.abc import Iterator
from typing import Any

from doe_np.data.readers.markers import HEADING, INDENT, Line
from doe_np.data.readers.shapes import Account

SENTENCE = re.compile(r"\S+( \S+){3,}[.:!?]")
NOT_NAMES = ("fence", "html_block", "hr", "table_open", "blockquote_open")


def markdown_lines(text: str, account: Account) -> Iterator[Line]:
    """A list keeps its own indents, since people seldom type them as the standard demands."""
    from markdown_it import MarkdownIt

    if front := re.match(r"---\n([\w-]+:.*\n)(.*\n){0,50}?---\n", text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    source, links = text.split("\n"), dict[str, Any]()
    tokens = MarkdownIt("commonmark").enable("table").disable(["inline", "code"]).parse(text, links)
    # Underscores and angle brackets may be part of a name, as in __init__ and List<T>.
    inline = MarkdownIt("commonmark").disable(["emphasis", "html_inline"])

    def plain(name: str) -> str:
        if re.search(r"[][&`\\]", name):
            parts = inline.parseInline(name, links)[0].children or []
            kinds = [part.type for part in parts]
            if kinds[:1] == ["link_open"] and (rest := parts[kinds.index("link_close") + 1 :]):
                is_described = re.match(r" [-:\u2013\u2014] ", rest[0].content)
                parts = parts[: -len(rest)] if is_described else parts
            name = "".join(part.content for part in parts)
        return re.sub(r"^\*\*([^*]+)\*\*$", r"\1", name)

    lines = {}
    for at, token in enumerate(tokens):
        places = range(*token.map) if token.map and not token.level else range(0)
        is_prose = len(places) > 1 and all(len(source[p].split()) > 5 for p in places[:-1])
        for place in places:
            line = source[place].rstrip()
            if token.type in NOT_NAMES:
                account.count("lines of code, tables, quotations and rules, skipped", line)
            elif token.type == "heading_open":
                name = plain(tokens[at + 1].content.split("\n")[0])
                if HEADING.fullmatch(heading := f"{'#' * int(token.tag[1])} {name}"):
                    lines[places[0]] = heading
            elif token.type == "paragraph_open" and (is_prose or SENTENCE.fullmatch(line)):
                account.count("sentences between headings, skipped", line)
            elif line and not re.match(r"\s*\[[^]]+\]:\s", line):  # a reference link's address
                end = INDENT.match(line).end()  # type: ignore[union-attr]
                lines[place] = line[:end] + plain(line[end:])
        if token.type == "fence" and token.map:  # which may be inside a list
            lines = {place: line for place, line in lines.items() if place not in range(*token.map)}
    return ((place + 1, line) for place, line in lines.items())
