"""Lists of terms, each perhaps with a definition: as plain lines, as a table or as JSON.

Names and definitions are full of commas, so a line is split only where the file gives a reason.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from doe_np.data.readers import columns, delimited, documents, headers, records
from doe_np.data.readers.headers import ID, LABEL, THING, definition_text, first_titled
from doe_np.data.readers.shapes import WHOLE, Account, Table, shown, table_of, whole
from doe_np.graph.direction import PARENT, words_of
from doe_np.graph.naming import printable
from doe_np.support.errors import InputError

NAME_TITLES = (  # the best first
    r"(new )?names?",
    rf"(new|product|{THING}) ?({LABEL})s?",
    r"(new )?(term|title|product|item|concept)s?",
    r"(new |pref |preferred )?(label|word|keyword|phrase)s?",
    rf"(?!({PARENT}) )\w+ ({LABEL})|child|{THING}",  # these alone could as well be names
)
ID_TITLE = rf"(?!({PARENT}) )(\w+ )?({ID}|sku|iri)"


class Entry(NamedTuple):
    line: int
    name: str
    definition: str
    id: str


def read_entries(contents: Table | str, needs_definitions: bool, account: Account) -> list[Entry]:
    """With `needs_definitions`, an id will do for a name, and a plain list will not do at all."""
    if isinstance(contents, str) and documents.JSON.match(contents):
        table = _table_of_json(documents.parse_json(contents), account)
    else:
        table, mark = (contents, "\t") if isinstance(contents, Table) else _split(contents, account)
        if any(map(_is_header, table.rows[: columns.MOST_TITLE_ROWS])):
            table = columns.with_header(table, account, _is_header)
        table = table if table.header else _titled(table, mark, needs_definitions)
        columns.check_widths(table, len(table.header))
    name, definition, id_ = _places(table.header)
    id_, titles = id_ if needs_definitions else None, f"{shown(table.header)!r:.200}"
    if name is None and id_ is None:
        raise InputError(f"none of {titles} says that it has the names; call it 'name'")
    if definition is None and needs_definitions:
        rest = [place for place in table.places if place not in (name, id_)]
        if len(rest) != 1 or None not in (name, id_) or re.search(PARENT, words_of(titles)):
            raise InputError(f"it has no definitions in {titles}; if it has, call it 'description'")
        definition = rest[0]
    unread = [place for place in table.places if place not in (name, definition, id_)]
    account.unread("Columns", list(map(table.title, unread)))
    texts, ids = map(definition_text, table.column(definition)), map(whole, table.column(id_))
    return list(map(Entry, table.lines, table.names(name), texts, ids))


def _places(titles: Sequence[str]) -> tuple[int | None, int | None, int | None]:
    """Return the columns of the name, the definition and the id."""
    definition = headers.definition_place(tuple(titles))
    words = ["" if at == definition else words_of(title) for at, title in enumerate(titles)]
    name, id_ = first_titled(words, *NAME_TITLES), first_titled(words, "id", ID_TITLE)
    rest = [at for at, w in enumerate(words) if w and at != id_ and not re.match(PARENT, w)]
    is_left = name is None and definition is not None and len(rest) == 1  # "animal,description"
    return rest[0] if is_left else name, definition, id_


def _is_header(row: Sequence[str]) -> bool:
    words = [words_of(cell) for cell in row if cell]
    # "term TAB a word with one meaning" is an entry, and so is "shine TAB gloss".
    if len(words) < 2 or (len(words) == 2 and re.match(r"(an?|the|to) |(\w+ ){3}", words[1])):
        return False
    return first_titled(words, *NAME_TITLES, ID_TITLE, "definitions?|descriptions?") is not None


def _split(text: str, account: Account) -> tuple[Table, str]:
    """Return the rows, and the mark between cells. That is blank if each line is one name."""
    lines = dict(delimited.lines_of(text, account))
    top = list(lines.values())[: columns.MOST_TITLE_ROWS]
    is_list = bool(top) and first_titled([words_of(top[0])], *NAME_TITLES[:-1]) == 0
    if is_list := is_list and not re.search(r"\w\W*[\t;,|]\W*\w", top[0]):
        account.remarks.append(f"Line {min(lines)}, {top[0]!r:.80}, was read as a header")
        del lines[min(lines)]
    # Punctuation has a space after it, or is in a number.
    bare = [re.sub(r"(?<=\d),(?=\d)|[,;] ", "", row) for row in delimited.first_records(text)]
    is_titled = [m for m in "\t;,|" if any(m in x and _is_header(x.split(m)) for x in bare[:10])]
    is_common = [m for m in ";|," if sum(m in x and "\t" not in x for x in bare) > len(bare) / 2]
    marks = ([] if is_list else is_titled + is_common) + ["\t"] * ("\t" in text)
    if not marks:
        names = [(delimited.unquoted(line.strip()),) for line in lines.values()]
        return Table(names, list(lines), ["name"] if is_list else ()), ""
    table, mark = delimited.split_rows(text, marks[0]), marks[0]
    table = table.only([number in lines for number in table.lines])
    if mark in ",;":  # someone may have typed `dog,a pet, and a friend` with no quotes
        is_plain = re.compile(rf'(?!(.*{mark})? *").*{mark}\S').match
        typed = zip(table.rows, map(lines.__getitem__, table.lines), strict=True)
        split = re.compile(f" *{mark}(?! )").split
        rows = [split(line.strip()) if is_plain(line) else row for row, line in typed]
        table = Table(rows, table.lines)
    return table, mark


def _titled(table: Table, mark: str, needs_definitions: bool) -> Table:
    """Return a table with no header as a name and then its definition."""
    if needs_definitions and not mark:
        raise InputError("each line needs a name or an id, a tab or a comma, and the definition")
    margin = min(table.places, default=0)
    has_commas = len(table) > 2 and all("," in name for name in table.column(margin))
    is_numbered = all(map(WHOLE.fullmatch, table.column(margin)))
    is_unclear = (mark != "\t" or is_numbered) if len(table.places) > 1 else has_commas
    if is_unclear and not needs_definitions:
        raise InputError(
            f"it has lines such as {shown(table.rows[0])!r:.80}, and no header to say which part "
            "is the name. Put 'name,description' above them, or 'name' if each line is one name"
        )
    return Table(table.rows, table.lines, [*[""] * margin, "name", "definition"])


def _table_of_json(value: Any, account: Account) -> Table:
    """From an object of names and texts, or from a list of records, of pairs or of names."""
    value = records.unwrapped(value, account)
    if isinstance(value, dict):  # JSON Lines may have one line. A glossary has many more keys
        is_record = len(value) <= 10 and None not in _places(list(value))[:2] and "name" in value
        value = [value] if is_record else [list(item) for item in value.items()]
    if all(isinstance(item, dict) for item in value):
        header, *rows = records.rows_of_records(value)
    else:
        header = ["name", "definition"]
        rows = [item if isinstance(item, list) else [item] for item in value]
        for row in (row for row in rows if row[1:] and isinstance(row[1], dict)):
            if (place := headers.definition_place(tuple(row[1]))) is None and not definition_text(
                row[1]
            ):
                raise InputError(f"the definition of {row[0]!r} should be text: {row[1]!r:.60}")
            row[1] = row[1] if place is None else list(row[1].values())[place]
    texts = ([printable(c) if isinstance(c, str) else definition_text(c) for c in r] for r in rows)
    table = table_of(texts)
    return Table(table.rows, table.lines, header)
