"""Pairs that are labelled true or false, as in a training set. A false one is no edge."""

import re
from collections.abc import Sequence

from doe_np.data.readers.cells import Row
from doe_np.data.readers.draft import Draft
from doe_np.data.readers.headers import words_of
from doe_np.data.readers.keys import places_in

# A spreadsheet writes TRUE and FALSE in its own language.
YES = """1 1.0 +1 true yes y t pos positive wahr vrai verdadero verdadeiro vero waar prawda sant
    sand sann tosi pravda igaz doğru истина αληθες"""
NO = """0 0.0 -1 false no n f neg negative falsch faux falso onwaar fałsz falskt falsk usann epätosi
    nepravda hamis yanliş ложь ψευδες"""
TRUTHS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
TITLES = (
    r"(is |gold |true )?(label|is ?a|truth|answer|gold|true|y|target|class|valid|correct|positive|"
    r"hypernymy?|entail\w*|relation|edge)"
)
KINDS_OF_TRUE_EDGE = r"primary|preferred|main|direct|inferred|asserted|leaf"


def truth_columns(body: Sequence[Row], taken: Sequence[int] = ()) -> list[int]:
    """Those with nothing but yes and no. The first row may be a header."""
    rows = body[1:] if len(body) > 2 else body
    is_numbered = [row.cell(0) for row in body] in (["0"], ["1"], ["0", "1"])
    places = (place for place in places_in(body)[is_numbered:] if place not in taken)
    return [p for p in places if all(row.cell(p).lower() in TRUTHS for row in rows)]


def true_rows(header: Row | None, body: list[Row], places: list[int], draft: Draft) -> list[Row]:
    """Less those that are labelled false. `places` are the columns of the child and the parent."""
    for place in truth_columns(body, places):
        truths = [TRUTHS.get(row.cell(place).lower()) for row in body]
        false = [row for row, truth in zip(body, truths, strict=True) if truth is False]
        title = words_of(header.cell(place)) if header else "label"
        # A flag such as "in stock" is about the child. A label differs between one child's rows.
        children = {row.cell(places[0]) for row, truth in zip(body, truths, strict=True) if truth}
        varies = sum(row.cell(places[0]) in children for row in false) > len(false) / 2
        if re.fullmatch(TITLES, title) or (varies and not re.search(KINDS_OF_TRUE_EDGE, title)):
            names = {row.cell(p) for row in body[1:] for p in places}
            if truths[0] is None and not header and names.isdisjoint(map(body[0].cell, places)):
                draft.facts["header"] = f"line {body[0].line}"
            elif truths[0] is None:
                draft.count("rows with no label, dropped", str(body[0]))
            for row in false:
                draft.count(f"pairs that column {place + 1} labels false, dropped", str(row))
            return [row for row, truth in zip(body, truths, strict=True) if truth]
    return body
