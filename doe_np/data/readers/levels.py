"""Tables with a column for each level. Each row of cells runs from a concept up to its root."""

from collections import Counter
from itertools import pairwise

from doe_np.data.readers.draft import Draft
from doe_np.data.readers.lists import add_paths

PADDING = ("NA", "N/A", "n/a", "#N/A", "-", "--", "NULL", "null", "None", "nan", "NaN", "<NA>")


def clear_padding(cells: list[list[str]], draft: Draft) -> None:
    """Blank the NA with which R fills a short row. A concept called NA has only one parent."""
    has_short_rows = any(any(row) and not row[0] for row in cells)
    marks = Counter(name for row in cells for name in row if name in PADDING)
    repeated = {name for row in cells for name, parent in pairwise(row) if name == parent}
    for mark in sorted(marks, key=lambda mark: (mark not in repeated, -marks[mark]))[:1]:
        above = {parent for row in cells for name, parent in pairwise(row) if name == mark}
        if mark not in above and (has_short_rows or len(above) < 2):
            draft.remarks.append(f"{mark!r} was read as a name. If it is padding, leave it blank")
            continue
        # Where it has children too, in one place alone, it is North America and not a gap.
        forks = {tuple(row[row.index(mark) :]) for row in cells if mark in row and row[0] != mark}
        for row in cells:
            for place in [place for place, name in enumerate(row) if name == mark]:
                if not (len(forks) == 1 and any(row[:place]) and mark not in row[place + 1 :]):
                    draft.count("cells that only pad a row, read as blank", mark)
                    row[place] = ""


def fill_merged(cells: list[list[str]], draft: Draft) -> None:
    """Fill a row's blank upper levels from the row above, as a spreadsheet's merged cells mean.

    A table that writes the same root on two rows running merges nothing, so its blanks are real.
    """
    rows = [row for row in cells if any(row)]
    if any(row[-1] and row[-1] == above[-1] for above, row in pairwise(rows)):
        return
    for above, row in pairwise(rows):
        top = max(place for place, name in enumerate(row) if name)
        if any(above[top + 1 :]):
            row[top + 1 :] = above[top + 1 :]
            draft.count("rows whose blank upper levels are filled from the row above", row[top])


def count_doubts(cells: list[list[str]], as_paths: bool, draft: Draft) -> None:
    parents: dict[str, set[str]] = {}
    for row in cells:
        names = [name for name in row if name]
        if names and "" in row[row.index(names[0]) :]:
            draft.count("rows with a blank level, passed over (fill it in to join it)", names[0])
        for child, parent in pairwise(names):
            parents.setdefault(child, set()).add(parent)
    for name, above in parents.items():
        if len(above - {name}) > 1 and not as_paths:
            draft.count(
                "names in several branches, each read as one concept (--layout paths keeps them "
                "apart)",
                name,
            )


def read_as_paths(cells: list[list[str]], draft: Draft) -> None:
    add_paths([("", [name for name in reversed(row) if name]) for row in cells if any(row)], draft)
