"""Tables with a column for each level. Each row of cells runs from a concept up to its root."""

from itertools import pairwise

from doe_np.data.readers.draft import Draft
from doe_np.data.readers.lists import add_paths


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
