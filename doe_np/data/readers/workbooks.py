"""Excel workbooks, through openpyxl."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from doe_np.support.errors import InputError, unknown
from doe_np.support.progress import progress_bar

MOST_CELLS = 50_000_000  # counting the blanks to the left of each cell


def sheet_as_text(data: bytes, sheet: str | None, most_bytes: int) -> tuple[str, dict[str, str]]:
    """One sheet, with tabs between its cells; and which sheet that is."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > most_bytes:
            raise InputError(f"it unpacks to more than {most_bytes >> 20} MB, which is the limit")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and charts, which we do not need
            page = _chosen(openpyxl.load_workbook(io.BytesIO(data), True, data_only=True), sheet)
            xml = archive.read(page._worksheet_path)  # openpyxl's streaming hides these two things:
            if re.search(rb"(</f>|<f\b[^<>]*/>)\s*(<v\s*/>|<v></v>)?\s*</c>", _not_text(xml)):
                raise InputError("its formulas have no values yet; open it and save it again")
            rows = _rows(page, re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise InputError(
            f"it is an archive, an .xls or .ods workbook, or a damaged one ({error}). Unzip it, or "
            "use Save As with the type .xlsx or CSV UTF-8"
        ) from None
    text, width = io.StringIO(), min(max(map(len, rows), default=0), 2)
    if width < 2:  # paths or an outline, in which quotes would be part of a name
        text.writelines("".join(row) + "\n" for row in rows)
    else:
        csv.writer(text, delimiter="\t").writerows(row + [""] * (2 - len(row)) for row in rows)
    return text.getvalue(), {"sheet": page.title}


def _not_text(xml: bytes) -> bytes:
    """Without the formulas whose value is text, since that may rightly be empty."""
    return re.sub(rb' t="str"[^<>]*>\s*<f\b[^<]*(</f>)?', b">", xml)


def _chosen(book: Any, sheet: str | None) -> Any:
    pages = {page.title: page for page in book.worksheets}
    for page in pages.values():
        page.reset_dimensions()  # some programs record too few rows
    if sheet is not None:
        by_number = {str(number): page for number, page in enumerate(pages.values(), 1)}
        if (page := (by_number | pages).get(sheet)) is None:
            raise unknown("sheet", sheet, pages)
        return page
    shown = [page for page in pages.values() if page.sheet_state == "visible"]
    filled = [page for page in shown if any(map(any, page.iter_rows(values_only=True)))]
    if len(filled) > 1:
        titles = ", ".join(repr(page.title) for page in filled)
        raise InputError(f"it has {len(filled)} sheets; choose with --sheet from {titles}")
    return (filled or book.worksheets)[0]


def _rows(page: Any, merged: list[bytes]) -> list[list[str]]:
    rows, cells = [], 0
    with progress_bar("reading", None, " rows", delay=2) as bar:
        for row in page.iter_rows():
            if (cells := cells + len(row) + 1) > MOST_CELLS:
                raise InputError(f"it has more than {MOST_CELLS:,} cells, which is the limit")
            last = max((at for at, cell in enumerate(row) if cell.value is not None), default=-1)
            rows.append([_as_shown(cell) for cell in row[: last + 1]])
            bar.update()
    for reference in merged:  # a tall cell belongs to each of its rows
        left, top, _, bottom = (int(edge or 0) for edge in range_boundaries(reference.decode()))
        value = rows[top - 1][left - 1 : left] if top <= len(rows) else []
        for row in filter(any, rows[top:bottom] if value else []):
            row += [""] * (left - len(row))
            row[left - 1 : left] = value
    return rows


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if type(value) in (int, float):
        if zeros := re.fullmatch(r"0+(?:\.(0+))?", cell.number_format):  # as in 007, or 1.10
            shown = f"{value:0{len(zeros[0])}.{len(zeros[1] or '')}f}"
            if float(shown) == value:
                return shown
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)
