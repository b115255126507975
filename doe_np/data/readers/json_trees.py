"""JSON: records that nest or point at each other, a mapping of parents to children, or pairs."""

import json
import re
from collections import Counter
from typing import Any

from doe_np.data.readers.cells import Row
from doe_np.data.readers.draft import Draft, Options
from doe_np.data.readers.headers import words_of
from doe_np.data.readers.tables import read_table
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError

MOST_NESTING = 200  # Python's parser recurses, and this is within its reach on every version
FIELDS = {
    "id": "id|uid|code",
    "label": "name|label|title|label name|text",
    "children": "children|child ids|children ids|subcategory|subcategories|subclasses|narrower",
    "parents": "parents?|parent ids?|broader|is a",
}
SHAPES = (
    'use records such as {"name": ..., "children": [...]} or {"id": ..., "parent": ...}, or a '
    "list of [child, parent] pairs"
)


def read_json(text: str, options: Options, draft: Draft) -> None:
    value = _parsed(text)
    if isinstance(value, dict) and not _is_record(value):
        lists = [
            key
            for key, items in value.items()
            if isinstance(items, list) and any(map(_is_record, items))
        ]
        if len(lists) == 1:  # such as {"version": 3, "categories": [...]}
            for key in value.keys() - lists:
                draft.count("top-level keys, ignored", key)
            value = value[lists[0]]
    items = value if isinstance(value, list) else [value]
    if not items or value == {}:
        raise InputError("it has no concepts in it")
    if all(isinstance(item, list) for item in items):
        _read_rows(items, options, draft)
    elif all(map(_is_record, items)):
        _read_records(items, draft)
    elif isinstance(value, dict):
        _read_mapping(value, draft)
    elif all(isinstance(item, dict) for item in items):
        keys = list(dict.fromkeys(key for item in items for key in item))
        _read_rows([keys, *([item.get(key) for key in keys] for item in items)], options, draft)
    else:
        raise InputError(f"it is JSON, but not in a shape that we know; {SHAPES}")


def _parsed(text: str) -> Any:
    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"one JSON object has the key {key!r} twice, so one would be lost")
        return record

    depth = 0
    for bracket in re.findall(r'"[^"\\]*(?:\\.[^"\\]*)*"?|([][{}])', text):
        depth += (bracket in ("[", "{")) - (bracket in ("]", "}"))
        if depth > 2 * MOST_NESTING + 2:  # a level is an object and a list
            raise InputError(
                f"its JSON nests more than {MOST_NESTING} levels deep, which is the limit; a flat "
                "list of records or of edges has no such limit"
            )
    # Numbers stay as they are written, since a name or an id is text.
    decoder = json.JSONDecoder(
        object_pairs_hook=no_repeats, parse_int=str, parse_float=str, parse_constant=str
    )
    values, end = [], 0
    try:
        while start := re.compile(r"\S").search(text, end):  # JSON Lines has one value on each line
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    return values[0] if len(values) == 1 else values


def _keys(record: dict[str, Any]) -> dict[str, str]:
    """The first key that has each role."""
    words = [(key, words_of(key)) for key in reversed(record)]
    return {role: key for key, w in words for role in FIELDS if re.fullmatch(FIELDS[role], w)}


def _fields(record: dict[str, Any], keys: dict[str, str]) -> dict[str, Any]:
    return {role: record[key] for role, key in keys.items()}


def _is_record(value: Any) -> bool:
    fields = _fields(value, _keys(value)) if isinstance(value, dict) else {}
    return any(isinstance(fields.get(role), str) for role in ("id", "label"))


def _text(value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError(f"a name or an id should be text, and one is {value!r:.60}; {SHAPES}")
    return tidy(
        (value or "").encode(errors="replace").decode()
    )  # half a surrogate cannot be printed


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _read_rows(rows: list[list[Any]], options: Options, draft: Draft) -> None:
    read_table(
        [Row(n, list(map(_text, row))) for n, row in enumerate(rows, 1) if row], options, draft
    )
    draft.facts["layout"] = f"json, as {draft.facts['layout']}"


def _read_records(records: list[Any], draft: Draft) -> None:
    draft.facts |= {"layout": "json records", "direction": "by each record's children or parents"}
    waiting, nested, named = [(record, "") for record in reversed(records)], [], []
    unread: dict[str, None] = {}
    while waiting:
        record, parent = waiting.pop()
        keys = _keys(record)
        fields, read = _fields(record, keys), set(keys.values())
        children, items = _listed(fields.get("children")), record.get("items")
        if isinstance(items, list) and all(isinstance(i, str) or _is_record(i) for i in items):
            children, read = children + items, read | {"items"}
        unread |= {key: None for key, value in record.items() if value and key not in read}
        id_, label = _text(fields.get("id")), _text(fields.get("label"))
        if not (key := id_ or label):
            raise InputError(f"a record has neither a name nor an id: {record!r:.80}")
        if key in draft.rows:
            draft.count("concepts in more than one place, each read as one", label or id_)
        draft.concept(key, **({"id": id_, "label": label} if id_ else {}))
        nested += [(key, parent)] * bool(parent)
        named += [(key, _text(other)) for other in _listed(fields.get("parents"))]
        for child in reversed(children):
            if isinstance(child, dict):
                waiting.append((child, key))
            elif _text(child):
                (named if id_ else nested).append((_text(child), key))
    draft.unread("Keys", list(unread), 'If one holds concepts, put them in "children"')
    for child, parent in nested:
        draft.edge(child, parent)
    given = set(nested)  # a file may give an edge from both its ends, and that is no repeat
    draft.edges_by_id(link for link in dict.fromkeys(named) if link not in given)


def _read_mapping(mapping: dict[str, Any], draft: Draft) -> None:
    draft.facts |= {"layout": "json mapping", "direction": "each key is over what it holds"}
    if all(isinstance(value, str | None) for value in mapping.values()):
        raise InputError(f"it maps names to names, and does not say which is the parent; {SHAPES}")
    waiting: list[tuple[Any, str]] = [(mapping, "")]
    while waiting:
        value, parent = waiting.pop()
        if _is_record(value) and parent:
            raise InputError(f"it mixes records with a mapping, under {parent!r}; {SHAPES}")
        if isinstance(value, dict):
            for key, below in value.items():
                draft.chain([_text(key), parent])
                waiting.append((below, _text(key) or parent))
        elif isinstance(value, list):
            waiting += [(item, parent) for item in reversed(value)]
        else:
            draft.chain([_text(value), parent])
