"""The review file of data/review.py, after a person has corrected it in a spreadsheet.

A row that is kept and accepted is an edge from its name to its parent. The later choices are not.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from doe_np.data.readers.cells import Row
from doe_np.data.readers.definitions import add_definitions
from doe_np.data.readers.draft import NO_PARENT, Draft, Options
from doe_np.data.readers.headers import Columns, first_titled, words_of
from doe_np.data.readers.truths import TRUTHS
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError
from doe_np.support.spreadsheets import as_text_cell

TICKS = "x ✓ ✔ ☑ ✅ ok okay accept accepted approve approved keep ja oui si sí sì sim"
CROSSES = "✗ ✘ ☐ ❌ reject rejected nein nee non não"
ANSWERS = TRUTHS | dict.fromkeys(TICKS.split(), True) | dict.fromkeys(["", *CROSSES.split()], False)
ASKING = r"( (it|this|y n|yes no|yes or no|true false|1 0|x))?"  # as in "accept (y/n)"
ACCEPT = rf"(is )?(accept(ed)?|approved?|approval|ok|okay|keep|agree|confirm(ed)?){ASKING}"
REJECT = rf"(is )?(reject(ed)?|wrong|skip|drop|delete|remove){ASKING}"
CHOICE = r"choice ?\d+"
WRITTEN = rf"{CHOICE}|(probability|path) ?\d*"
FOR_THE_REVIEWER = rf"{WRITTEN}|(\w+ )?(note|comment|remark)s?"


class Review(NamedTuple):
    """The places of its columns."""

    name: int
    parent: int
    probability: int | None
    accept: int | None


def review_columns(
    header: Row, body: list[Row], columns: Columns | None, options: Options
) -> Review | None:
    """None, unless this is a review file. `columns` are those that another table would give."""
    words = [words_of(cell) for cell in header.cells]
    name, parent, probability, choice = (
        first_titled(words, title) for title in ("name", "parent", "probability", CHOICE)
    )
    accept = first_titled(words, "accept", ACCEPT)
    verdict = first_titled(words, ACCEPT, REJECT)
    signs = sum(place is not None for place in (probability, verdict, choice))
    if not signs or options.layout not in (None, "edges") or options.parent_first:
        return None
    if options.columns:
        name, parent = columns.places if columns and len(columns.places) == 2 else (None, None)
    if name is None or parent is None:
        if choice is not None and signs > 1 and not options.columns:
            raise InputError("it is a review file, which needs the columns 'name' and 'parent'")
        return None
    if not columns or (signs == 1 and columns[:2] != ("edges", [name, parent])):
        return None
    if verdict is None and choice is None:
        # A whole hierarchy may have probabilities too. It gives itself away by listing its root.
        roots = {row.cell(name) for row in body if row.cell(parent).lower() in NO_PARENT}
        if any(row.cell(parent) in roots for row in body if row.cell(parent)):
            return None
    return Review(name, parent, probability, accept)


def read_review(header: Row, body: list[Row], review: Review, draft: Draft) -> None:
    draft.facts["layout"], draft.is_sure = "edges, in a review file", True
    draft.facts["direction"] = " is under ".join(repr(header.cell(p)) for p in review[:2])
    for row in body:
        _check_cells(header, row, review)
    _refuse_unread_answers(header, body, review)
    kept, dropped = [], defaultdict(list)
    for row in body:
        name, parent = _unescaped(row.cell(review.name)), _unescaped(row.cell(review.parent))
        if not name:
            draft.count("rows with no name, dropped", str(row))
        elif not parent:
            dropped["Rows with no parent"].append(name)
        elif not _is_accepted(row, review):
            dropped["Rows that are not accepted"].append(name)
        else:
            draft.edge(name, parent)
            kept.append((name, row))
    for which, names in dropped.items():  # all of them, so that a forgotten yes is seen
        draft.remarks.append(f"{which}, dropped: {', '.join(map(repr, names))}")
    if not kept:
        wanted = "a parent" + " and 'yes' under 'accept'" * (review.accept is not None)
        raise InputError(f"it is a review file, and no row has {wanted}, so nothing would be added")
    titles = enumerate(map(words_of, header.cells))
    expected = [place for place, title in titles if re.fullmatch(FOR_THE_REVIEWER, title)]
    definition = add_definitions(header, kept, review[:2], review[1:2], draft)
    advice = "A parent counts only in the column 'parent'"
    draft.unread_columns(header, body, [*review, *expected, definition], advice)
    draft.unread_cells.clear()  # they may well name other concepts, and are no edges


def _refuse_unread_answers(header: Row, body: list[Row], review: Review) -> None:
    """A second column of yes and no may hold the reviewer's verdicts, and could mean either."""
    for place in range(max(len(row.cells) for row in body)):
        title, cells = header.cell(place), [row.cell(place).lower() for row in body]
        if place in review or re.fullmatch(WRITTEN, words_of(title)):
            continue
        if sum(cell in ANSWERS for cell in cells if cell) * 2 >= max(sum(map(bool, cells)), 1):
            raise InputError(
                f"column {place + 1}, {title[:80]!r}, has answers such as yes and no, and would "
                "not be read. Keep one such column, titled 'accept', with yes in the rows to add"
            )


def _unescaped(cell: str) -> str:
    """Some spreadsheets take the apostrophe off themselves, so that of "'tis" must stay."""
    return tidy(cell[1:]) if as_text_cell(cell[1:]) == cell else cell


def _is_accepted(row: Row, review: Review) -> bool:
    answer = "yes" if review.accept is None else row.cell(review.accept)
    if answer.lower() not in ANSWERS:
        raise InputError(f"line {row.line} has {answer[:80]!r} under 'accept'; write yes or no")
    return ANSWERS[answer.lower()]


def _check_cells(header: Row, row: Row, review: Review) -> None:
    """A comma that was typed without quotes cuts a name short, and pushes the rest along."""
    pushed = "" if review.probability is None else row.cell(review.probability)
    if row.width > header.width and not re.fullmatch(r"([\d.,]+(e-?\d+)? ?%?)?", pushed.lower()):
        raise InputError(
            f"line {row.line} has more cells than the header, and {pushed[:80]!r} under "
            "'probability'. Put quotes round a name that has the delimiter in it"
        )
