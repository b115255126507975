"""From delimited text to a table. CleverCSV chooses the delimiter, and `csv` splits the rows."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from typing import Any

from doe_np.data.readers.headers import columns_named
from doe_np.data.readers.shapes import Account, Table
from doe_np.support.errors import InputError

DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
QUOTED = re.compile(r'(?<![^\t;,|\n]) *"(?:[^"]|"")*(?:"(?= *[\t;,|\n])|"?\Z)')
RULE = re.compile(r"(:?-{3,}:?)?")  # under the header of a Markdown table
SOFT_BREAK = "\u2028"  # a line break inside one line, as in a cell of a one-column sheet


def start_of(text: str, length: int = 20_000) -> str:
    """Return whole lines from the start of the text, which are enough to judge it by."""
    return text if len(text) <= length else text[:length].rpartition("\n")[0] or text[:length]


def first_records(text: str) -> list[str]:
    """Return the first rows, with each quoted cell of several lines or marks cut to one letter."""
    start = start_of(text)
    bare = QUOTED.sub(lambda cell: "x" if re.search(r"[\t;,|\n]", cell[0]) else cell[0], start)
    return [line for _, line in lines_of(bare, Account())]


def find_delimiter(text: str) -> str | None:
    """Return the mark that makes a header, or else the likeliest of those that most rows have."""
    records = first_records(text)
    counts = {mark: sum(mark in record.lstrip() for record in records) for mark in "\t;,|"}
    for mark in counts:  # a tab is seldom part of a name
        is_titled = any(columns_named(record.split(mark)) for record in records[:10])
        if is_titled or (mark == "\t" and counts[mark] > len(records) / 2):
            return mark
    marks = [mark for mark in counts if counts[mark] >= max(0.9 * max(counts.values()), 1)]
    if len(marks) < 2:
        return "".join(marks) or None
    import clevercsv  # which is slow to import

    dialect = clevercsv.Sniffer().sniff(start_of(text), marks)
    are_alike = all(len(re.findall(rf"[{mark}]\S", x)) == 1 for mark in marks for x in records)
    if are_alike and records[1:] and " > " not in records[-1] and records[-1][0] not in " -":
        raise InputError(f"any of {marks} could part its cells; say which with --delimiter")
    return (dialect and dialect.delimiter) or marks[0]


def split_rows(text: str, mark: str) -> Table:
    """Return every row that has something in it."""
    # Most programs that write tabs do not quote, so there a stray quote is part of a name.
    rest = _unquoted(text, mark) if mark in "\t " and '"' in text else ""
    is_bare = re.search(rf'(?m)(^|{re.escape(mark)})"', rest)
    quoting = csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL
    style: dict[str, Any] = {"quoting": quoting, "skipinitialspace": True, "strict": True}
    reader = csv.reader(io.StringIO(text), delimiter=mark, **style)
    rows, lines, line = [], array("q"), 1
    limit = csv.field_size_limit(2**31 - 1)  # a description may be long
    try:
        for raw in reader:
            row = tuple(map(str.strip, raw))
            if any(row) and not (mark == "|" and all(map(RULE.fullmatch, row))):
                rows.append(row)
                lines.append(line)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} has a stray quote, or an endless cell: {error}") from None
    finally:
        csv.field_size_limit(limit)
    return Table(rows, lines)


def _unquoted(text: str, mark: str) -> str:
    """Return the text without its quoted cells. One with both tabs and line breaks is no cell."""
    cell = re.compile(rf'(?<![^{mark}\n])"[^"]*(?:""[^"]*)*"(?![^{mark}\n])')
    return cell.sub(lambda found: '"' if {"\t", "\n"} <= set(found[0]) else "", text)


def lines_of(text: str, account: Account) -> Iterator[tuple[int, str]]:
    """Yield each line that is neither blank nor a comment, with its number."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("#") and re.match(r"#+(\s|$)", line):
            account.count("comments, skipped", line)
        elif line.strip():
            yield number, line.rstrip().replace(SOFT_BREAK, "\n")


def unquoted(line: str) -> str:
    """A spreadsheet puts quotes round a line that has a comma in it."""
    return line[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', line) else line


def items_of(cell: str) -> list[str]:
    """Return the names in a list such as "dog; cat", "dog, cat" or "['dog', 'cat']"."""
    if cell.startswith("[") and cell.endswith("]"):
        found = re.findall(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,;|]+))""", cell[1:-1])
        items = ["".join(groups) for groups in found]
    else:
        items = cell.split(next((mark for mark in "\n;|" if mark in cell), ","))
    return [item.strip() for item in items if item.strip()]
