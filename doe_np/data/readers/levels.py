"""Tables with a column for each level: whole paths, or a staircase with one cell in each row."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from doe_np.data.readers.keys import label_column
from doe_np.data.readers.rows import definitions_in, with_the_rest
from doe_np.data.readers.shapes import BLANKS, Account, Graph, Table, Tree
from doe_np.data.readers.trees import parents_by_depth, tree_by_depth

PADDING = BLANKS - {"", "0", "-1"} | {"--"}


def read_levels(table: Table, places: Sequence[int], account: Account) -> Tree | Graph:
    """`places` run from the most specific level up, and so does each row of `cells`."""
    as_paths = account.options.layout == "paths"
    titles = " is under ".join(map(table.title, places))
    account.read_as("paths" if as_paths else "edges", titles, ": a column for each level", True)
    cells = [list(row) for row in zip(*map(table.names, places), strict=True)]
    _clear_padding(cells, account)
    _fill_upper_levels(list(filter(any, cells)), list(places) == sorted(places)[::-1], account)
    if len(places) == 2 and not as_paths:  # a list of edges, where a name may be on either side
        graph = Graph().join((child, parent) for child, parent in cells)
        return with_the_rest(graph, table, [f or g for f, g in cells], places, places[1:], account)
    tree = Tree(merges_twins=not as_paths)
    is_full = not as_paths and all(map(all, cells))  # then a short row may repeat its last name
    for row, text in zip(cells, definitions_in(table, places, places[1:], account), strict=True):
        names = [name for name in reversed(row) if name]
        if names and "" in row[row.index(names[-1]) :]:
            account.count("rows with a blank level, passed over (fill it in to join it)", names[-1])
        tree.add(-1, *([name for name, _ in groupby(names)] if is_full else names), definition=text)
    return tree


def _clear_padding(cells: list[list[str]], account: Account) -> None:
    """Blank the NA with which R fills a short row. A concept called NA has only one parent."""
    has_short_rows = any(any(row) and not row[0] for row in cells)
    marks = Counter(name for row in cells for name in row if name.lower() in PADDING)
    repeated = {name for row in cells for name, parent in pairwise(row) if name == parent}
    for mark in sorted(marks, key=lambda mark: (mark not in repeated, -marks[mark]))[:1]:
        above = {parent for row in cells for name, parent in pairwise(row) if name == mark}
        if mark not in above and (has_short_rows or len(above) < 2):
            account.remarks.append(f"{mark!r} was read as a name. If it is padding, leave it blank")
            continue
        # Where it has children too, in one place alone, it is North America and not a gap.
        forks = {tuple(row[row.index(mark) :]) for row in cells if mark in row and row[0] != mark}
        for row in cells:
            for place in [place for place, name in enumerate(row) if name == mark]:
                if not (len(forks) == 1 and any(row[:place]) and mark not in row[place + 1 :]):
                    account.count("cells that only pad a row, read as blank", mark)
                    row[place] = ""


def _fill_upper_levels(rows: list[list[str]], runs_downwards: bool, account: Account) -> None:
    """Complete a row that stops short of a root: from the row above, as merged cells mean.

    A table that writes one root on two rows running merges nothing. There a row is completed only
    if other rows show one way up from its top.
    """
    is_merged = runs_downwards and not any(a[-1] and a[-1] == b[-1] for a, b in pairwise(rows))
    ways = defaultdict(set)
    for row in rows if not is_merged and not all(row[-1] for row in rows) else ():
        for place in range(len(row) * bool(row[-1])):
            ways[place, row[place]].add(tuple(row[place + 1 :]))
    for above, row in pairwise([[""], *rows]):
        top = max(place for place, name in enumerate(row) if name)
        if is_merged and any(above[top + 1 :]):
            row[top + 1 :] = above[top + 1 :]
            account.count("rows whose blank upper levels are filled from the row above", row[top])
        elif len(found := ways.get((top, row[top]), ())) == 1:
            row[top + 1 :] = min(found)


def read_staircase(table: Table, account: Account) -> Tree | Graph | None:
    """Read columns of which each row fills just one, if it has some. They hold names or codes."""
    stairs, depths = [], dict[int, int]()
    for place in (place for place in table.places if not all(table.column(place))):
        filled = {at: place for at, cell in enumerate(table.column(place)) if cell}
        if filled.keys().isdisjoint(depths):
            stairs.append(place)
            depths |= filled
    if len(stairs) < 2 or len(depths) < len(table) or depths[0] != stairs[0]:
        return None
    cells = list(map("".join, zip(*map(table.names, stairs), strict=True)))
    in_order, label = [depths[at] for at in range(len(table))], label_column(table, stairs, 0)
    account.read_as("outline", "each row is under the nearest above that is further left")
    if label is None or not all(re.fullmatch(r"\S*\d\S*|[A-Z]", cell) for cell in cells):
        return tree_by_depth(cells, in_order, definitions_in(table, stairs, [], account))
    graph = Graph(cells, [cells[at] if at >= 0 else "" for at in parents_by_depth(in_order)])
    for code, name in zip(cells, table.names(label), strict=True):
        graph.declare(code, id=code, label=name)
    return with_the_rest(graph, table, cells, [*stairs, label], [], account)
