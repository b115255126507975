"""Tables with no column of parents, in which 1.2.3 is under 1.2, or A011 is under A01."""

import re
from collections.abc import Sequence

from doe_np.data.readers.keys import label_column
from doe_np.data.readers.rows import with_the_rest
from doe_np.data.readers.shapes import Account, Graph, Table, whole
from doe_np.support.errors import InputError

CODE = re.compile(r"[^\W\d_]{1,3}|(?=.{1,200}$)\S*\d\S*")
LAST_PART = re.compile(r"(.+)[-._/]([^-._/]+)")
RANGE = re.compile(r"([A-Z]?)(\d{2,3})-\1(\d{2,3})")  # as NAICS's 31-33, or ICD's A00-A09
PADDED = re.compile(r"(\d{4,12})(-\d)?|\d\d-\d{4}")  # UNSPSC's; CPV's, with a check digit; SOC's


def parents_of(codes: Sequence[str]) -> dict[str, str]:
    """Return each code's parent, or "". Where codes have parts, a parent may be missing."""
    if not (stems := _unpadded(codes)) and _have_parts(codes):
        return {code: _less_last_part(code) for code in codes}
    owners: dict[str, str] = {}
    for match in filter(None, map(RANGE.fullmatch, codes)):
        numbers = range(int(match[2]), int(match[3]) + 1)
        owners |= {f"{match[1]}{number:0{len(match[2])}}": match[0] for number in numbers}
    ranges, stems = dict(owners), stems or {code: code for code in codes}
    owners |= {stem: code for code, stem in stems.items()}

    def parent_of(stem: str) -> str:
        prefixes = (stem[:end] for end in range(len(stem) - 1, 0, -1))
        return next((owners[each] for each in prefixes if each in owners), ranges.get(stem, ""))

    return {code: "" if RANGE.fullmatch(code) else parent_of(stem) for code, stem in stems.items()}


def _unpadded(codes: Sequence[str]) -> dict[str, str]:
    """Return each code without the zeros that pad it, if the codes are such as 03110000."""
    digits = {m[0]: m[1] or m[0].replace("-", "") for m in map(PADDED.fullmatch, codes) if m}
    lengths = [len(each) for each in digits.values()] or [0]
    is_even = min(lengths) >= max(lengths) * 7 / 8  # a spreadsheet may have cut a leading zero
    has_zeros = any(each.endswith("00") for each in digits.values())
    if digits.keys() != set(codes) or not (is_even and has_zeros):
        return {}
    top = 2 if max(lengths) > 5 else 1  # CPV's 31 is beside its 30
    stems = {c: d.zfill(max(lengths)).rstrip("0").ljust(top, "0") for c, d in digits.items()}
    lower = [stem for stem in stems.values() if len(stem) > top]
    known = set(stems.values())
    is_by_ones = "-" in codes[0] or sum(stem[:-1] in known for stem in lower) >= 0.9 * len(lower)
    return stems if is_by_ones else {code: s + "0" * (len(s) % 2) for code, s in stems.items()}


def _less_last_part(code: str) -> str:
    return match[1] if (match := LAST_PART.fullmatch(code)) else ""


def _have_parts(codes: Sequence[str]) -> bool:
    """Whether 1.10 is beside 1.1, as in a book. In ICD-10 and NACE, 01.11 is under 01.1."""
    known = set(codes)
    split = [m for code in codes if (m := LAST_PART.fullmatch(code)) and not RANGE.fullmatch(code)]
    if any(map(_less_last_part, (match[1] for match in split))):
        return True
    longer = [m for m in split if m[0][:-1] in known and m[0][:-1] != m[1] and len(m[2]) > 1]
    counted = (m[2].isdecimal() and f"{m[0][: -len(m[2])]}{int(m[2]) - 1}" in known for m in longer)
    are_plain_numbers = all(re.fullmatch(r"[1-9]\d*\.\d+", match[0]) for match in split)
    places = {code: place for place, code in enumerate(codes)}
    shorter = ((m[0], m[0][: -len(m[2])] + digit) for m in longer for digit in "0123456789")
    come_last = all(places[code] > places.get(other, -1) for code, other in shorter)
    return bool(split) and (all(counted) or (are_plain_numbers and come_last))


def _codes_in(table: Table, place: int) -> list[str]:
    codes = [cell.rstrip(".") for cell in table.column(place)]
    is_from_floats = all(whole(code).isdecimal() for code in codes if code)
    return list(map(whole, codes)) if is_from_floats else codes


def code_column(table: Table, account: Account) -> int | None:
    """Return the column whose codes make a tree. A weaker sign of one becomes advice."""
    found, is_told = [], account.options.layout == "codes"
    for place in (place for place in table.places if is_told or _has_names(table, place)):
        codes = list(filter(CODE.fullmatch, _codes_in(table, place)))
        if len(set(codes)) < max(0.9 * len(table), 2) or not re.search(r"\d", "".join(codes)):
            continue
        parents, known = parents_of(codes), set(codes)
        share = sum(parents[code] in known for code in codes) / len(codes)
        if _have_parts(codes) and not _unpadded(codes):
            is_sure = share >= 0.4 or (share > 0 and place == 0 and len(table.places) == 2)
        else:  # 10 is not under 1 where they only count the rows
            is_sure = share >= 0.6 and _are_depth_first(codes, parents) and not _count(codes)
        found.append((is_sure, not _count(codes), share, -place))
    is_sure, is_uncounted, share, place = max(found, default=(False, False, 0, 0))
    if found and (is_sure or is_told):
        return -place
    if is_told:
        raise InputError("it has no column of codes; name the code and the label with --columns")
    if share and is_uncounted:
        account.advice.append("If a code is under the one that it starts with, pass --layout codes")
    return None


def _has_names(table: Table, place: int) -> bool:
    """Whether there are names beside the codes, and not parents, which repeat or are codes too."""
    if len(table.places) != 2:
        return label_column(table, [place], least_distinct=0.3) is not None
    names, codes = set(table.column(sum(table.places) - place)), table.column(place)
    if not names.isdisjoint(codes):
        return False
    # A name that comes first may have many codes, and a numbered section may be called "Other".
    may_repeat = _have_parts(codes) and (place or re.fullmatch(r"[\d.]+", codes[0]))
    return len(names) > (1 if may_repeat else max(1, len(table) / 2))


def _count(codes: Sequence[str]) -> bool:
    """Whether they are such as 1, 2, 3 or X1, X2, X3, with few gaps."""
    numbers = [int(m[1]) for code in codes if (m := re.fullmatch(r"\D*(\d{1,18})", code))]
    return len(set(numbers)) == len(codes) and max(numbers) - min(numbers) < 1.5 * len(codes)


def _are_depth_first(codes: Sequence[str], parents: dict[str, str]) -> bool:
    above: list[str] = []
    for code in dict.fromkeys(codes):
        while above and above[-1] != parents[code]:
            above.pop()
        if parents[code] and not above:
            return False
        above.append(code)
    return True


def read_codes(table: Table, places: Sequence[int], account: Account) -> Graph:
    """`places` has the column of the codes, and that of the labels if it was chosen."""
    place, is_chosen = places[0], len(places) > 1
    label = places[1] if is_chosen else label_column(table, [place], least_distinct=0.3)
    label = sum(table.places) - place if label is None and len(table.places) == 2 else label
    cells = (cell.rstrip(".") for cell in table.names(place))
    has_code = [code and (is_chosen or CODE.fullmatch(code)) for code in cells]
    table, graph = table.only(has_code, account, "rows with no code in them, dropped"), Graph()
    rows = list(zip(codes := _codes_in(table, place), table.names(label), strict=True))
    parents = parents_of(codes)
    # MeSH lists each name, and then a code for each place that it has.
    by_name = (label, place) == (0, 1) and not table.header and not is_chosen
    firsts = {name: code for code, name in reversed(rows) if by_name and name}
    keys = {code: firsts.get(name, code) for code, name in rows}
    for code, name in rows:
        graph.declare(keys[code], id=keys[code], label=name)
        if keys[code] != code:
            account.count("names with several codes, each one concept (see --columns)", name)
    links = [(keys[code], keys.get(parent, parent)) for code, parent in parents.items()]
    for _, parent in links:  # one that has no row is still under its own parent; `links` grows
        if parent and parent not in keys:
            above, keys[parent] = _less_last_part(parent), parent
            links.append((parent, keys.get(above, above)))
    example = next((f"{f} is under {g}" for f, g in reversed(parents.items()) if g), "unclear")
    account.read_as("codes", f"by the start of each code: {example}")
    graph.join(dict.fromkeys(links))
    return with_the_rest(graph, table, [keys[code] for code in codes], [place, label], [], account)
