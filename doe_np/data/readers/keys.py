"""What a table's contents say about its columns: the key is the one that parents refer to."""

import re
from collections.abc import Sequence

from doe_np.data.readers.cells import WHOLE, Row, items_of, whole
from doe_np.data.readers.draft import NO_PARENT
from doe_np.data.readers.headers import ID, LABEL, OTHER_PARENT, PARENT, Columns, words_of
from doe_np.support.errors import InputError

MOST_COLUMNS = 100  # that are searched


def column(body: Sequence[Row], place: int) -> list[str]:
    return [whole(row.cell(place)) for row in body]


def places_in(body: Sequence[Row]) -> range:
    return range(min(max(len(row.cells) for row in body), MOST_COLUMNS))


def label_column(
    header: Row | None, body: Sequence[Row], taken: Sequence[int], least_distinct: float = 0.5
) -> int | None:
    """One that is titled as names, or else the first that has varied words."""
    candidates = []
    for place in places_in(body):
        texts = [text for text in column(body, place) if re.search(r"[^\W\d_]", text)]
        are_addresses = all("://" in text for text in texts)
        is_titled = bool(header and re.search(rf"\b({LABEL})\b", words_of(header.cell(place))))
        if (
            place not in taken
            and len(texts) > len(body) / 2 * (not is_titled)
            and not are_addresses
        ):
            is_coded = all(re.fullmatch(r"\S*\d\S*", text) for text in texts)
            if is_titled or len(set(texts)) > least_distinct * len(body):
                candidates.append((not is_titled, is_coded, place))
    return min(candidates)[2] if candidates else None


def _share_found(parents: list[str], keys: list[str]) -> float:
    """How many of the parents are the key of some other row."""
    known = set(keys)
    wanted = {p for p, key in zip(parents, keys, strict=True) if p != key}
    wanted = {parent for parent in wanted if parent.lower() not in NO_PARENT}
    found = sum(p in known or not known.isdisjoint(items_of(p)) for p in wanted)
    return found / max(len(wanted), 1)


def _are_numbers(cells: list[str]) -> bool:
    return all(WHOLE.fullmatch(cell) or cell.lower() in NO_PARENT for cell in cells)


def with_true_key(header: Row, body: Sequence[Row], columns: Columns) -> Columns:
    """The titles proposed these columns. Their contents have the last word."""
    own, parent, *label = columns.places
    titles = {place: words_of(header.cell(place)) for place in places_in([header])}
    parents, owns = column(body, parent), column(body, own)
    if columns.are_levels or columns.lists_children or (label and columns.layout == "edges"):
        return columns
    referred_to = re.sub(rf"^({PARENT}) ?", "", titles[parent])  # the "code" of "parent code"
    own_share, ranks = _share_found(parents, owns), {}
    for place, title in titles.items():
        keys, is_id = column(body, place), bool(re.search(rf"\b({ID})$", title))
        if place in (own, parent, *label) or len(set(keys)) < 0.9 * len(set(owns)):
            continue
        share, is_named = _share_found(parents, keys), title == referred_to
        # Any count of rows has every small number in it, so numbers alone prove little.
        is_likelier = titles[own] != referred_to and (is_id or not _are_numbers(owns))
        is_better = own_share < 0.5 and (is_likelier or not _are_numbers(keys))
        if share >= max(0.8, own_share) and (is_named or is_better):
            ranks[place] = is_named, is_id, share
    if ranks:
        key, *rivals = [place for place in ranks if ranks[place] == max(ranks.values())]
        if rival := next((p for p in rivals if column(body, p) != column(body, key)), None):
            raise InputError(
                f"its parents could refer to {header.cell(key)!r} or to {header.cell(rival)!r}; "
                "pass --layout ids, and the id, the parent and the label as --columns"
            )
        is_name = columns.layout == "edges" and re.search(rf"({ID})$", titles[own]) is None
        columns, own_share = Columns("ids", [key, parent, *([own] if is_name else label)]), 1
    keys = column(body, columns.places[0])
    are_codes = columns.layout == "ids" and all(re.search(r"\d", key) for key in keys if key)
    if are_codes and len(columns.places) == 2:
        found = label_column(
            header, body, [p for p in titles if re.match(PARENT, titles[p])] + columns.places
        )
        columns = columns._replace(places=columns.places + ([] if found is None else [found]))
    others = [p for p in titles if p != parent and re.fullmatch(OTHER_PARENT, titles[p])]
    others = [p for p in others if own_share >= 0.5 and _share_found(column(body, p), keys) >= 0.5]
    return columns._replace(other_parents=tuple(others))


def linked_columns(body: Sequence[Row]) -> Columns | None:
    """With no titles to go by: the one pair of columns in which every parent is a row's key."""
    cells = {place: column(body, place) for place in places_in(body)}
    unique = [place for place, keys in cells.items() if len(set(keys) - {""}) == len(body)]
    pairs = []
    for key in unique:
        keys = set(cells[key])
        nones = NO_PARENT if all(re.search(r"\d", each) for each in keys) else {""}
        # Where keys count the rows, a column of depths would fit as well as one of parents.
        is_counted = _are_numbers(cells[key]) and len(cells) > 3 and str(len(body) // 2) in keys
        for parent, parents in cells.items() if not is_counted else ():
            links = {p for p, own in zip(parents, cells[key], strict=True) if p != own}
            if sum(p in keys for p in parents) <= len(
                links & keys
            ):  # parents have several children
                continue
            has_root = bool(links - keys) or any(map(str.__eq__, parents, cells[key]))
            if (
                links & keys
                and links != {"0"}
                and has_root
                and all(p.lower() in nones for p in links - keys)
            ):
                pairs.append([key, parent])
    is_numbered = len(cells) == 3 and 0 in unique and _are_numbers(cells[0])
    if len(pairs) != 1 or len(body) < 4 or (is_numbered and pairs[0][0]):
        return None
    label = label_column(None, body, pairs[0], least_distinct=0 if len(cells) == 3 else 0.5)
    return Columns("ids", pairs[0] + ([] if label is None else [label]))
