"""Workbooks: .xlsx by openpyxl, which knows that a 7 is shown as 007, and others by calamine."""

import io
import re
import warnings
import zipfile
from typing import Any
from xml.etree.ElementTree import iterparse

from doe_np.data.readers.delimited import SOFT_BREAK
from doe_np.data.readers.shapes import UNSAVED, Account, Table, table_of
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError, parsing, unknown
from doe_np.support.progress import progress_bar

MOST_CELLS = 50_000_000  # counting the blanks to the left of each cell
TOO_MANY = f"it has more than {MOST_CELLS:,} cells, which is the limit"
Sheet = tuple[list[list[str]], list[Any]]  # its rows, and the corners of its merged cells, from 0


def read_sheet(data: bytes, most_bytes: int, account: Account) -> Table | str:
    """Return a table; or text, if one column holds lines such as paths or an outline."""
    advice = "Unzip it, or use Save As with the type .xlsx or CSV UTF-8"
    failure = "it is an archive, or a workbook that cannot be opened"
    with parsing(failure, advice), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and charts, which we do not need
        members = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        if sum(member.file_size for member in members) > most_bytes:
            raise InputError(f"it unpacks to more than {most_bytes >> 20} MB, which is the limit")
        is_xlsx = any(re.fullmatch(r"xl/workbook\d*\.xml", each.filename) for each in members)
        rows, merged = (_by_openpyxl if is_xlsx else _by_calamine)(data, account)
    for (top, place), (bottom, _) in merged:  # a tall cell belongs to each of its rows
        for value in rows[top][place : place + 1] if top < len(rows) else []:
            for row in filter(any, rows[top + 1 : bottom + 1]):
                row += [""] * (place + 1 - len(row))
                row[place] = value
    if len((table := table_of(map(str.strip, row) for row in rows)).places) > 1:
        return table
    if not table.names(min(table.places, default=0)):
        raise InputError("it is empty")
    return "\n".join("".join(row).replace("\n", SOFT_BREAK) for row in rows)


def _chosen(titles: list[str], filled: list[str], account: Account) -> str:
    if (wanted := account.options.sheet) is None and len(filled) > 1:
        listed = ", ".join(map(repr, filled))
        raise InputError(f"it has {len(filled)} sheets; choose with --sheet from {listed}")
    known = {str(number): title for number, title in enumerate(titles, 1)} | {t: t for t in titles}
    if wanted is not None and wanted not in known:
        raise unknown("sheet", wanted, titles)
    account.facts["sheet"] = (filled or titles)[0] if wanted is None else known[wanted]
    return account.facts["sheet"]


def _by_openpyxl(data: bytes, account: Account) -> Sheet:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import coordinate_to_tuple, escape

    def corner(name: str) -> list[int]:
        return [number - 1 for number in coordinate_to_tuple(name)]

    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    reader.read()
    book, files = reader.wb, {tab.name: link.target for tab, link in reader.parser.find_sheets()}
    for page in book.worksheets:
        page.reset_dimensions()  # some programs record too few rows
    seen = [page for page in book.worksheets if page.sheet_state == "visible"]
    filled = [page.title for page in seen if any(map(any, page.values))]
    page, rows, size = book[_chosen(book.sheetnames, filled, account)], [], 0
    for row in progress_bar("reading", None, " rows", delay=2, iterable=page.iter_rows()):
        if (size := size + len(row) + 1) > MOST_CELLS:
            raise InputError(TOO_MANY)
        rows.append([escape.unescape(_as_shown(cell.value, cell.number_format)) for cell in row])
    # When it streams a sheet, openpyxl tells of neither merged cells nor formulas with values.
    merged, values = [], {}
    for _, element in iterparse(reader.archive.open(files[page.title])):
        if element.tag.endswith("}mergeCell") and ":" in element.attrib["ref"]:
            merged.append([*map(corner, element.attrib["ref"].split(":"))])
        elif element.tag.endswith("}row"):
            for cell in element.iterfind("*/{*}f/.."):  # text may rightly be empty
                values[cell.attrib["r"]] = cell.get("t") == "str" or cell.findtext("{*}v")
            element.clear()
    are_all_zero = set(values.values()) == {"0"}  # as some writers leave them for Excel to fill
    for line, place in (corner(name) for name in values if are_all_zero or not values[name]):
        rows[line][place] = UNSAVED
    return rows, merged


def _by_calamine(data: bytes, account: Account) -> Sheet:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    seen = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    filled = [title for title in seen if book.get_sheet_by_name(title).height]
    title, has_merged = _chosen(book.sheet_names, filled, account), b"opendoc" not in data[:200]
    page = book.get_sheet_by_name(title, load_merged_cells=has_merged)
    if page.total_height * page.total_width > MOST_CELLS:
        raise InputError(TOO_MANY)
    cells = page.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_as_shown(getattr(cell, "value", cell), None) for cell in row] for row in cells]
    return rows, page.merged_cell_ranges if has_merged else []


def _as_shown(value: object, number_format: str | None) -> str:
    if type(value) not in (int, float):
        text = "" if value is None else str(value).replace("_x000D_\n", "\n")
        return tidy(text, trim=False) if isinstance(value, str) else text.removesuffix(" 00:00:00")
    zeros = re.fullmatch(r"0+(?:\.(0+))?", number_format or "")  # as in 007, or 1.10
    padded = zeros and f"{value:0{len(zeros[0])}.{len(zeros[1] or '')}f}"
    return padded if padded and float(padded) == value else str(value).removesuffix(".0")
