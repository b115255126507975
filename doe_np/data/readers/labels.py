"""Names that are kept in a second file, as NCBI, ImageNet and Open Images keep them."""

from doe_np.data.readers import cells
from doe_np.data.readers.cells import Row, whole
from doe_np.data.readers.decoding import read_text
from doe_np.data.readers.documents import JSON, parsed_json
from doe_np.data.readers.draft import Draft
from doe_np.data.readers.keys import label_column
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError
from doe_np.support.files import PathLike, about_file


def add_labels(path: PathLike, encoding: str | None, draft: Draft) -> None:
    with about_file(path):
        text, _, doubt = read_text(path, encoding)
        draft.remarks += filter(None, [doubt])
        ids = draft.ids()
        rows = _rows(text, ids)
        found = {
            place: [row for row in rows if whole(row.cell(place)) in ids]
            for place in range(max((len(row.cells) for row in rows), default=1))
        }
        key = max(found, key=lambda place: len({row.cell(place) for row in found[place]}))
        if not (body := found[key]):
            raise InputError(f"it has none of the hierarchy's ids, such as {next(iter(ids))!r}")
        header = None if rows[0] is body[0] else rows[0]
        if (label := label_column(header, body, [key], least_distinct=0)) is None:
            raise InputError("it needs a column of names beside the ids")
    draft.relabel([(ids[whole(row.cell(key))], row.cell(label)) for row in body])
    draft.facts["labels"] = f"column {label + 1} of {path}"


def _rows(text: str, ids: dict[str, str]) -> list[Row]:
    if JSON.match(text):
        value = parsed_json(text)
        table: list[list[object]] = []
        if isinstance(value, dict):
            table = [[key, *(v if isinstance(v, list) else [v])] for key, v in value.items()]
        elif all(isinstance(record, dict) for record in value) and value:
            table = [list(value[0]), *([record.get(k) for k in value[0]] for record in value)]
        return [Row(0, [tidy(c) if isinstance(c, str) else "" for c in row]) for row in table]
    if cells.is_ncbi_dump(text):  # which also lists synonyms and common names
        rows = cells.split_dump(text)
        return [row for row in rows if "scientific name" in row.cells] or rows
    # In "n01440764 tench, Tinca tinca" only the first space splits.
    spaced = [Row(0, tidy(line).split(None, 1)) for line in text.split("\n") if tidy(line)]
    delimiter = cells.find_delimiter(text)
    if not delimiter or (delimiter != "\t" and any(_is_spaced(row, ids) for row in spaced[:100])):
        return spaced
    return cells.split_rows(text, delimiter)


def _is_spaced(row: Row, ids: dict[str, str]) -> bool:
    return row.cell(0) in ids and row.cell(1)[:1].isalnum()
