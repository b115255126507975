"""Tables of terms: which row is the header, and which columns have the names and definitions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from doe_np.data.readers.cells import Row, whole
from doe_np.data.readers.definitions import definition_text
from doe_np.data.readers.draft import Draft
from doe_np.data.readers.headers import (
    ID,
    LABEL,
    PARENT,
    THING,
    definition_place,
    first_titled,
    words_of,
)
from doe_np.support.errors import InputError

NAME_TITLES = (  # the best first
    r"(new )?names?",
    rf"(new|product|{THING}) ?({LABEL})s?",
    r"(new )?(term|title|product|item|concept)s?",
    r"(new |pref |preferred )?(label|word|keyword|phrase)s?",
    rf"(?!({PARENT}) )\w+ ({LABEL})|child|{THING}",  # these alone could as well be names
)
ID_TITLE = rf"(?!({PARENT}) )(\w+ )?({ID}|sku|iri)"
SURE_NAME_TITLES = NAME_TITLES[:-1]


class Entry(NamedTuple):
    where: str  # such as "line 3"
    name: str
    definition: str = ""
    id: str = ""


class Places(NamedTuple):
    name: int | None
    definition: int | None
    id: int | None


def places_of(titles: Sequence[str]) -> Places:
    definition = definition_place(tuple(titles))
    words = ["" if at == definition else words_of(title) for at, title in enumerate(titles)]
    name, id_ = first_titled(words, *NAME_TITLES), first_titled(words, "id", ID_TITLE)
    rest = [at for at, word in enumerate(words) if word and at != id_]
    if name is None and definition is not None and len(rest) == 1:  # as in "animal,description"
        name = None if re.match(rf"({PARENT})\b", words[rest[0]]) else rest[0]
    return Places(name, definition, id_)


def known_titles(cells: Sequence[str]) -> int:
    """How many of these cells are titles that we know. A header has one at least."""
    words = [words_of(cell) for cell in cells]
    # "term TAB a word with one meaning" is an entry, though it starts as a header would.
    if len(words) == 2 and any(re.match(r"(an?|the|to) |(\w+ ){3}", word) for word in words):
        return 0
    _, definition, id_ = places_of(cells)
    has_name = first_titled(words, *NAME_TITLES) is not None
    if not has_name and id_ is None:  # "shine TAB gloss" is an entry too
        return int(first_titled(words[1:], "definitions?|descriptions?") is not None)
    return has_name + (definition is not None) + (id_ is not None)


def entries_of_table(
    header: Row, body: list[Row], unit: str, needs_definitions: bool, draft: Draft
) -> list[Entry]:
    name, definition, id_ = places_of(header.cells)
    id_ = id_ if needs_definitions else None
    if name is None and id_ is None:
        raise InputError(
            f"none of {str(header)[:200]!r} says that it has the names; call it 'name'"
        )
    if definition is None and needs_definitions:
        rest = [at for at, title in enumerate(header.cells) if title and at not in (name, id_)]
        if any(re.search(rf"\b({PARENT})\b", words_of(header.cell(at))) for at in rest):
            raise InputError(
                "it has parents, and no definitions; if a column has those, call it 'description'"
            )
        if len(rest) != 1 or None not in (name, id_):
            raise InputError(
                f"none of {str(header)[:200]!r} says that it has the definitions; call it "
                "'description'"
            )
        definition = rest[0]
    read = [place for place in (name, definition, id_) if place is not None]
    titles = " and ".join(repr(header.cell(place)) for place in read)
    draft.unread_columns(header, body, read, f"Only {titles} {'are' if read[1:] else 'is'}")

    def cell(row: Row, place: int | None) -> str:
        return "" if place is None else row.cell(place)

    return [
        Entry(
            f"{unit} {row.line}",
            cell(row, name),
            definition_text(cell(row, definition)),
            whole(cell(row, id_)),
        )
        for row in body
    ]
