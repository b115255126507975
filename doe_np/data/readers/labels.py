"""Names that are kept in a second file, as NCBI, ImageNet and Open Images keep them."""

import re

from doe_np.data.readers.decoding import contents_of, read_bytes
from doe_np.data.readers.delimited import find_delimiter, split_rows
from doe_np.data.readers.documents import JSON, parse_json, parse_ncbi_dump
from doe_np.data.readers.keys import key_column, label_column
from doe_np.data.readers.shapes import Account, Table, table_of
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import distinct_names, printable
from doe_np.support.errors import InputError
from doe_np.support.files import PathLike, about_file


def with_labels(
    hierarchy: Hierarchy, path: PathLike, encoding: str | None, account: Account
) -> Hierarchy:
    old_labels = hierarchy.naming.labels
    ids = [id_ or old_labels[at] for at, id_ in enumerate(hierarchy.naming.aliases_of("id"))]
    with about_file(path):
        contents, known = contents_of(read_bytes(path), encoding, Account()), set(ids)
        table = contents if isinstance(contents, Table) else _table_of_text(contents, known)
        key = max(table.places or [0], key=lambda place: len(known & {*key_column(table, place)}))
        if not any(is_known := [cell in known for cell in key_column(table, key)]):
            raise InputError(f"it has none of the hierarchy's ids, such as {ids[0]!r}")
        table.header = () if is_known[0] else table.rows[0]
        if (label := label_column(table := table.only(is_known), [key], least_distinct=0)) is None:
            raise InputError("it needs a column of names beside the ids")
        found = dict(zip(key_column(table, key)[::-1], table.names(label)[::-1], strict=True))
    account.facts["labels"] = f"column {label + 1} of {path}"
    unnamed = (id_ for id_ in ids if not found.get(id_))
    account.count("concepts that --labels does not name", *unnamed)
    labels = [found.get(id_) or old for id_, old in zip(ids, old_labels, strict=True)]
    names = distinct_names(aliases := {"id": ids, "label": labels})
    renamed = dict(zip(hierarchy.names, names, strict=True))
    definitions = {renamed[name]: text for name, text in hierarchy.definitions.items()}
    return Hierarchy(names, hierarchy.edges, aliases, definitions)


def _table_of_text(text: str, ids: set[str]) -> Table:
    if JSON.match(text):
        value, rows = parse_json(text), list[list[object]]()
        if isinstance(value, dict):
            rows = [[key, *(v if isinstance(v, list) else [v])] for key, v in value.items()]
        elif value and all(isinstance(record, dict) for record in value):
            rows = [list(value[0]), *([record.get(k) for k in value[0]] for record in value)]
        return table_of((printable(c) if isinstance(c, str) else "" for c in row) for row in rows)
    if re.match(r"\s*\d+\t\|\t", text):  # which also lists synonyms and common names
        table = parse_ncbi_dump(text, ())
        return table.only(["scientific name" in row for row in table.rows]) or table
    # In "n01440764 tench, Tinca tinca" only the first space splits.
    spaced = table_of(line.strip().split(None, 1) for line in text.split("\n"))
    is_spaced = any(row[0] in ids and row[-1][:1].isalnum() for row in spaced.rows[:100])
    mark = "\t" if "\t" in text else None if is_spaced else find_delimiter(text)
    return split_rows(text, mark) if mark else spaced
