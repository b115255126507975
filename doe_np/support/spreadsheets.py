"""Text that a spreadsheet will show as it is."""

import csv
import io
from collections.abc import Iterable


def as_text_cell(text: str) -> str:
    """Put an apostrophe before text that would be run as a formula, or that starts with one."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r", "'")) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Return the rows as CSV, with a line feed after each."""
    lines = []
    for row in rows:
        # The writer quotes a carriage return only if its own line ending has one.
        csv.writer(line := io.StringIO(), lineterminator="\r\n").writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)
