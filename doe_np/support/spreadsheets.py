"""Text that a spreadsheet will show as it is."""

import csv
import io
from collections.abc import Iterable


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text that would be run as a formula, or that starts with one."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r", "'")) else text


def from_text_cell(cell: str) -> str:
    """Undo `as_text_cell`. Some spreadsheets do that themselves, so the mark of "'tis" stays."""
    return cell[1:].strip() if as_text_cell(cell[1:]) == cell else cell


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Return the rows as CSV, with a line feed after each."""
    lines = []
    for row in rows:
        # The writer quotes a carriage return only if its own line ending has one.
        csv.writer(line := io.StringIO(), delimiter=delimiter, lineterminator="\r\n").writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)
