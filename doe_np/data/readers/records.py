"""What JSON and YAML hold: a graph, a table, records that nest or refer, or a mapping."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from doe_np.data.readers.headers import definition_place, definition_text
from doe_np.data.readers.networks import parse_network
from doe_np.data.readers.obo import parse_obo_graphs
from doe_np.data.readers.shapes import BLANKS, Account, Graph, Shape, Table, Tree, table_of
from doe_np.data.readers.trees import edges_if_flat
from doe_np.graph.direction import CHILD, words_of
from doe_np.graph.naming import printable
from doe_np.support.errors import InputError

FIELDS = {
    "id": "id|uid|code",
    "address": "uri|iri",
    "label": "name|label|title|label name|text|pref label",
    "children": "children|child ids|children ids|subcategory|subcategories|subclasses|narrower",
    "parents": "parents?|parent ids?|broader|is a",
}
SHAPES = 'use records such as {"name": ..., "children": [...]} or {"id": ..., "parent": ...}'


def shape_of_document(value: Any, layout: str, account: Account) -> Shape:
    account.read_as(layout, "by each record's children or parents, or its place", is_sure=True)
    if isinstance(value, dict):
        graphs = [each for each in _listed(value.get("graphs", value)) if isinstance(each, dict)]
        if any("pred" in str(_listed(graph.get("edges"))[:1]) for graph in graphs):
            return parse_obo_graphs(graphs, account)
        if "nodes" in value and ("links" in value or "edges" in value):
            return parse_network(value, "json", account)
    if not (items := _listed(value := unwrapped(value, account))) or value == {}:
        raise InputError("it has no concepts in it")
    if all(isinstance(item, list) for item in items):
        return _table(items)
    if all(map(_is_record, items)) and not (_are_rows(items) or account.options.columns):
        return _records(items, account)
    if isinstance(value, dict) or any(_holds_more(item) for item in items if not _is_record(item)):
        return _mapping(value, account)
    if all(isinstance(item, dict) for item in items):
        return _table(rows_of_records(items))
    raise InputError(f"it is not in a shape that we know; {SHAPES}")


def unwrapped(value: Any, account: Account) -> Any:
    """Return the records inside a wrapper such as {"version": 3, "categories": [...]}."""
    while isinstance(value, dict) and not _is_record(value):
        inner = [key for key, held in value.items() if any(map(_is_record, _listed(held)))]
        if len(inner) != 1 or not (isinstance(value[inner[0]], list) or len(value) == 1):
            break
        account.count("top-level keys, ignored", *(key for key in value if key != inner[0]))
        value = value[inner[0]]
    return value


def rows_of_records(records: list[dict[str, Any]]) -> list[list[Any]]:
    keys = list(dict.fromkeys(key for record in records for key in record))
    return [keys, *([record.get(key) for key in keys] for record in records)]


def _table(rows: list[list[Any]]) -> Table:
    def cell(value: Any) -> str:
        return "\n".join(_text(str(v) if isinstance(v, bool) else v) for v in _listed(value))

    return table_of(map(cell, row) for row in rows)


@lru_cache(1000)
def _roles(keys: tuple[str, ...]) -> dict[str, str]:
    """The first key that has each role."""
    words = [(key, words_of(key)) for key in reversed(keys)]
    roles = {role: key for key, w in words for role in FIELDS if re.fullmatch(FIELDS[role], w)}
    if address := roles.pop("address", None):
        roles.setdefault("id", address)
    return roles


def _field(record: Any, role: str) -> Any:
    return record.get(_roles(tuple(record)).get(role)) if isinstance(record, dict) else None


def _is_record(value: Any) -> bool:
    return any(isinstance(_field(value, role), str) for role in ("id", "label"))


def _holds_more(value: Any) -> bool:
    """Whether it is such as {"mammal": ["dog"]}."""
    return isinstance(value, dict) and [isinstance(v, str) for v in value.values()] == [False]


def _are_rows(records: list[Any]) -> bool:
    """Whether these flat records are edges, or have a key that only their contents can show."""
    if any(isinstance(value, list | dict) for record in records for value in record.values()):
        return False
    known = {_field(record, role) for record in records for role in ("id", "label")}
    parents = {str(_field(record, "parents")) for record in records}
    parents = {parent for parent in parents if parent.lower() not in BLANKS}
    is_edge = any(re.fullmatch(CHILD, words_of(key)) for key in records[0])
    is_lost = not parents & known and not any(_field(record, "children") for record in records)
    is_edge = is_edge and "children" not in _roles(tuple(records[0]))
    return len(records) > 1 and (is_edge or is_lost)


def _text(value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError(f"a name or an id should be text, and one is {value!r:.60}; {SHAPES}")
    return printable(value or "")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _key(record: Any) -> str:
    """Return the id or the name of a record, or the text that refers to one."""
    if not isinstance(record, dict):
        return _text(record)
    if not (key := _text(_field(record, "id")) or _text(_field(record, "label"))):
        raise InputError(f"a record has neither a name nor an id: {record!r:.80}")
    return key


def _children(record: Any) -> list[Any]:
    items = record.get("items") if isinstance(record, dict) else None
    are_concepts = all(isinstance(item, str) or _is_record(item) for item in _listed(items))
    are_concepts = are_concepts and isinstance(items, list)
    return _listed(_field(record, "children")) + (_listed(items) if are_concepts else [])


def _definition(record: Any) -> tuple[str | None, str]:
    """Return the key that holds the record's definition, and its text."""
    keys = tuple(key for key, value in record.items() if value) if isinstance(record, dict) else ()
    place = definition_place(keys)
    return (None, "") if place is None else (keys[place], definition_text(record[keys[place]]))


def _nested(records: list[Any]) -> Iterator[dict[str, Any]]:
    for record in (record for record in records if isinstance(record, dict)):
        yield record
        yield from _nested(_children(record))


def _records(records: list[Any], account: Account) -> Tree | Graph:
    """Records with ids or parents are a graph, and so is a flat list. Others only nest."""
    every, unread = list(_nested(records)), dict[str, None]()
    for record in every:
        read = [*_roles((*record,)).values(), _definition(record)[0]]
        read += ["items"] if _children(record) != _listed(_field(record, "children")) else []
        unread |= {repr(key): None for key, value in record.items() if value and key not in read}
    account.unread("Keys", list(unread))
    has_ids = any(_field(record, "id") for record in every)
    is_linked = len(every) == len(records) or any(_field(record, "parents") for record in every)
    if is_linked or (has_ids and (account.options.layout or not _reuses_ids(every, account))):
        return _graph(records)
    tree, waiting = Tree(merges_twins=not has_ids), [(-1, record) for record in records[::-1]]
    while waiting:
        parent, record = waiting.pop()
        label = _text(_field(record, "label")) or _key(record)
        place = tree.add(parent, label, definition=_definition(record)[1])
        waiting += [(place, child) for child in reversed(_children(record))]
    return tree


def _reuses_ids(records: list[dict[str, Any]], account: Account) -> bool:
    """Whether ids only tell siblings apart, so that one means different things in different places.

    A concept with two parents is nested twice too, so one odd label could be a slip of the pen.
    """
    labels, families = defaultdict(set), defaultdict(set)
    for record in records:
        children, id_ = _children(record), _text(_field(record, "id"))
        if not all(isinstance(child, dict) for child in children):
            return False  # ids that are referred to must each mean one thing
        if id_ and (label := _text(_field(record, "label"))):
            labels[id_].add(label)
        if id_ and children:
            families[id_].add(frozenset(map(_key, children)))
    reused = [id_ for id_ in labels if len(labels[id_]) > 1]
    if not reused or len(reused) + sum(len(found) > 1 for found in families.values()) < 2:
        return False
    account.remarks.append(
        f"Ids such as {reused[0][:80]!r} mean different things in different places, so only the "
        "labels and their nesting are read. To make each id one concept, pass --layout "
        f"{account.layout}"
    )
    return True


def _graph(records: list[Any]) -> Graph:
    graph, waiting, links = Graph(), records[::-1], dict[tuple[str, str], None]()
    while waiting:
        record = waiting.pop()
        key, id_ = _key(record), _text(_field(record, "id"))
        label = id_ and _text(_field(record, "label"))
        graph.declare(key, id=id_, label=label, definition=_definition(record)[1])
        parents, children = _listed(_field(record, "parents")), _children(record)
        links |= {(key, _key(parent)): None for parent in parents}
        links |= {(_key(child), key): None for child in children}
        waiting += [p for p in parents if isinstance(p, dict) and (_field(p, "id") or not id_)]
        waiting += [child for child in reversed(children) if isinstance(child, dict)]
    return graph.join(links)  # a file may give an edge from both its ends, and that is no repeat


def _mapping(mapping: Any, account: Account) -> Tree | Graph:
    tree, waiting, singles = Tree(merges_twins=True), [(-1, mapping)], list[str]()
    while waiting:
        parent, value = waiting.pop()
        if parent >= 0 and _is_record(value):
            raise InputError(f"it mixes records with a mapping, at {_key(value)!r}; {SHAPES}")
        if parent >= 0 and _is_attributes(value):
            tree.add(parent, definition=_definition(value)[1])
            waiting.append((parent, value.get("children")))
        elif isinstance(value, dict):
            waiting += [(tree.add(parent, _text(key)), held) for key, held in value.items()][::-1]
            singles += [held for held in value.values() if held and isinstance(held, str)]
        elif isinstance(value, list) and not any(isinstance(item, list) for item in value):
            waiting += [(parent, item) for item in reversed(value)]
        else:
            tree.add(parent, _text(value))
    if len(singles) > len(tree.places) / 4 and not account.options.layout:
        raise InputError(
            f"it maps names to values such as {singles[0]!r:.60}, and does not say which is the "
            f"parent. If it is the key, pass --layout {account.layout}; otherwise {SHAPES}"
        )
    account.count("values that are not lists, each read as one name", *singles)
    return tree if tree.definitions else edges_if_flat(tree)


def _is_attributes(value: Any) -> bool:
    """Whether it is such as {"children": [...], "data": ...}, as treelib writes below a name."""
    keys = list(value) if isinstance(value, dict) else []
    rest = [value[key] for key in keys if key not in ("children", "data")]
    is_described = "children" in keys or keys == ["data"] or _definition(value)[1]
    return bool(is_described) and all(isinstance(held, str | bool) for held in rest)
