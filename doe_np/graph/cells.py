"""Python values and data frames, as the text that a file's cells would hold.

Neither pandas nor Polars is imported here: whoever has a frame has imported its library already.
"""

import math
import re
import sys
from numbers import Integral
from typing import Any

import numpy as np

from doe_np.graph.direction import PARENT, words_of
from doe_np.graph.naming import is_exact_whole, printable
from doe_np.support.errors import InputError

Row = tuple[str, ...]
ROUNDED = "#ROUNDED!"  # stands for a float that is too large to be trusted as an id
TOO_LARGE = "a float so large that it may have been rounded; keep ids as integers or strings"


def is_frame(source: object) -> bool:
    """Return whether this is a DataFrame of pandas or of Polars."""
    return is_instance(source, "pandas", "DataFrame") or is_instance(source, "polars", "DataFrame")


def is_instance(value: object, library: str, class_name: str) -> bool:
    """Return whether a value is of a library's class, without importing the library."""
    return isinstance(value, getattr(sys.modules.get(library), class_name, ()))


def is_missing(value: object) -> bool:
    """Return whether a value is None, NaN, or pandas's NA or NaT."""
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def cell_text(value: object) -> str:
    """Return a value as text. A missing one is blank, and the float 12.0 is the id 12."""
    if isinstance(value, str):
        return printable(value)
    if is_missing(value):
        return ""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value)) if is_exact_whole(value) else ROUNDED
    if isinstance(value, bytes):
        return printable(value.decode(errors="replace"))
    if isinstance(value, np.ndarray):
        return cell_text(value.tolist())
    if isinstance(value, list):  # such as a concept's parents
        return str([cell_text(item) for item in value])
    return printable(str(value))


def cells_of_frame(frame: Any, has_header: bool | None) -> tuple[Row, list[Row]]:
    """Return a frame's header and its rows. The header is empty if the columns have no titles."""
    if is_instance(frame, "pandas", "DataFrame"):
        columns = _index_columns(frame) + list(frame.items())
        is_titled = not all(title is None or isinstance(title, Integral) for title, _ in columns)
    else:
        columns = [(column.name, column) for column in frame.get_columns()]
        is_titled = frame.columns != [f"column_{place}" for place in range(frame.width)]
    rows = list(zip(*(_cells_of_column(column) for _, column in columns), strict=True))
    if not any(map(any, rows)):
        raise InputError("it is empty")
    header = tuple(_title_text(title) for title, _ in columns)
    if not is_titled:
        return (), rows
    if has_header is False:  # the frame took a file's first row for titles
        return (), [header, *rows]
    return header, rows


def _index_columns(frame: Any) -> list[tuple[Any, Any]]:
    """Return the title and the values of each level of a pandas index that says something."""
    columns = []
    for level, title in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if title is None:
            # Such numbers only count the rows, unless the parents refer to them.
            if values.dtype.kind not in "iu" or _parents_are_in(values, frame):
                columns.append((title, values))
        elif title not in frame.columns:
            columns.append((title, values))
    return columns


def _parents_are_in(index: Any, frame: Any) -> bool:
    """Return whether a frame's only numbers are parents, each in the index but for a root's."""
    numbers = frame.select_dtypes("number")
    if numbers.shape[1] != 1:
        return False
    parents = numbers.iloc[:, 0]
    is_titled = re.search(rf"\b({PARENT})\b", words_of(_title_text(parents.name)))
    has_roots = parents.isna().any() or frame.shape[1] == 1
    return bool(is_titled and has_roots and parents[parents >= 0].isin(index).all())


def _cells_of_column(column: Any) -> list[str]:
    values = column.to_list()
    if str(column.dtype).lower().startswith("float32"):  # to_list hides how few digits they have
        values = [value if is_missing(value) else np.float32(value) for value in values]
    return [cell_text(value) for value in values]


def _title_text(title: object) -> str:
    levels = title if isinstance(title, tuple) else [title]
    return " ".join(map(cell_text, levels)).strip()
