"""Rows that are no edges: those of another relation, and pairs that are labelled false."""

import re
from collections import Counter
from collections.abc import Sequence

from doe_np.data.readers.shapes import Account, Direction, Table
from doe_np.graph.direction import words_of
from doe_np.support.errors import InputError

# A spreadsheet writes TRUE and FALSE in its own language.
YES = """1 1.0 +1 true yes y t pos positive wahr vrai verdadero verdadeiro vero waar prawda sant
    sand sann tosi pravda igaz doğru истина αληθες"""
NO = """0 0.0 -1 false no n f neg negative falsch faux falso onwaar fałsz falskt falsk usann epätosi
    nepravda hamis yanliş ложь ψευδες"""
TRUTHS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
TRUTH_TITLE = (
    r"(is |gold |true )?(label|is ?a|truth|answer|gold|true|y|target|class|valid|correct|positive|"
    r"hypernymy?|entail\w*|relation|edge)"
)
KINDS_OF_EDGE = r"primary|preferred|main|direct|inferred|asserted|leaf"
RELATION_TITLE = (
    r"(edge )?(relation(ship)?|rel|pred(icate)?)( type| name)?|(edge|link) (type|label)"
)
IS_A = r"is ?an?|(is (an? )?)?(sub ?(class|type|category)|kind|type) ?of|p279"
# "dog hypernym animal" is usual, but "animal hypernym dog" is written too. A plain shape decides.
UPWARDS = r"(has )?(hypernym|hyper|broader|super ?class)|child of|hyponym of"
DOWNWARDS = r"(has )?(hyponym|narrower|sub ?class)|parent of|hypernym of"
MOST_RELATIONS = 2000


def _meaning(relation: str) -> str:
    return words_of(re.split(r"[#/:]", relation.strip("<>"))[-1])


def is_order(relation: str) -> bool:
    return bool(re.fullmatch(f"{IS_A}|{UPWARDS}|{DOWNWARDS}", _meaning(relation)))


def relation_place(table: Table, taken: Sequence[int], account: Account) -> int | None:
    """Return the column that says which relation each row is in, if there is one."""
    for place in (place for place in table.places if place not in taken):
        values = set(table.column(place))
        if re.fullmatch(RELATION_TITLE, words_of(table.title(place))):
            return None if {value.lower() for value in values} <= TRUTHS.keys() else place
        are_few = len(values) <= min(MOST_RELATIONS, len(table) / 2 + 1)
        if are_few and (account.options.relation in values or any(map(is_order, values))):
            return place
    return None


def of_the_order(relations: Sequence[str], account: Account) -> tuple[list[bool], bool, Direction]:
    """Return which edges to keep, whether they are written parent first, and how sure that is."""
    counts, wanted = Counter(relations), account.options.relation
    kinds = [IS_A, UPWARDS, DOWNWARDS] if wanted is None else [re.escape(_meaning(wanted))]
    found = ([name for name in counts if re.fullmatch(kind, _meaning(name))] for kind in kinds)
    alone = list(counts) if len(counts) == 1 and wanted is None else []
    if not (chosen := next(filter(None, found), alone)):
        listed = ", ".join(f"{name[:40]!r} ({count:,})" for name, count in counts.most_common(10))
        raise InputError(f"choose the relation that is the order with --relation from {listed}")
    account.facts["relation"], meaning = ", ".join(chosen), _meaning(chosen[0])
    others = (name for name in relations if name not in chosen)
    account.count("edges of other relations, ignored (see --relation)", *others)
    is_kept, is_turned = [name in chosen for name in relations], re.fullmatch(DOWNWARDS, meaning)
    return is_kept, bool(is_turned), "known" if re.fullmatch(IS_A, meaning) else "as written"


def truth_places(table: Table, taken: Sequence[int] = ()) -> list[int]:
    """Return the columns that have mostly yes and no, and no counts."""
    places = []
    for place in (place for place in table.places if place not in taken):
        odd = [cell for cell in table.column(place) if cell.lower() not in TRUTHS]
        is_titled = re.fullmatch(TRUTH_TITLE, words_of(table.title(place)))
        are_counts = not is_titled and any(re.fullmatch(r"-?[\d.]+", cell) for cell in odd)
        if len(odd) < len(table) / 2 and not are_counts and (place or len(table) > 2):
            places.append(place)
    return places


def true_rows(table: Table, places: Sequence[int], account: Account) -> Table:
    """Return the rows that are labelled true. `places` are the columns of the pair."""
    for place in truth_places(table, places):
        truths = [TRUTHS.get(cell.lower()) for cell in table.column(place)]
        title = words_of(table.title(place)) if table.header else "label"
        # A flag such as "in stock" is about the child. A label differs between one child's rows.
        true = set(table.only(truths).column(places[0]))
        false = table.only([truth is False for truth in truths]).column(places[0])
        varies = sum(child in true for child in false) > len(false) / 2
        if re.fullmatch(TRUTH_TITLE, title) or (varies and not re.search(KINDS_OF_EDGE, title)):
            table.only([t is not None for t in truths], account, "rows with no label, dropped")
            table.only([truth is not False for truth in truths], account, "false pairs, dropped")
            return table.only(truths)
    return table
