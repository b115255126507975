"""One check after every reader: does the result look like a hierarchy at all?"""

import re
from collections import Counter, defaultdict

from doe_np.data.readers.cells import items_of, whole
from doe_np.data.readers.draft import NO_PARENT, Draft, Options
from doe_np.data.readers.headers import NO_EDGE, OTHER_PARENT, words_of
from doe_np.graph.walks import reaches
from doe_np.support.errors import InputError

NUMBER = re.compile(r"[-+]?\d[\d.,]*%?")
SEPARATORS = {"a tab": "\t", "';'": r";\S", "'|'": r"\|", "','": r",\S", "'>'": ">"}
SHOWN, SAMPLE = 5, 200
OPTIONS = (
    "--columns chooses the columns, --delimiter the mark between them, --parent-first the "
    "direction, and --layout one of edges, ids, codes, row-numbers, children, parents, paths and "
    "outline"
)


def check_result(draft: Draft, options: Options) -> None:
    """Stop if it does not. Someone who has said how to read the file is only told."""
    if not draft.rows:
        raise InputError("it has no concepts in it")
    if not (why := _unlinked(draft) or _odd_names(draft) or _unread_ids(draft)):
        return
    if options.say_how:
        return draft.remarks.append(why[0].upper() + why[1:])
    names, layout = draft.labels(), draft.facts["layout"]
    lines = [f"{names[f][:60]!r}  is a  {names[g][:60]!r}" for f, g in list(draft.edges)[:SHOWN]]
    lines = lines or [repr(name[:100]) for name in names[:SHOWN]]
    as_it_is = f"--layout {draft.layout_option}"
    advice = [
        *draft.advice,
        *[OPTIONS] * ("header" in draft.facts or not draft.is_sure),
        f"If it is right as it is, pass {as_it_is}",
    ]
    raise InputError(
        f"the result does not look like a hierarchy: {why}. Read as {layout}, it begins:"
        + "".join(f"\n  {line}" for line in lines)
        + "".join(f"\n{line}." for line in advice)
    )


def _unlinked(draft: Draft) -> str | None:
    if len(draft.rows) == 1:
        return "it has only one concept"
    if not draft.edges:
        return "no concept is under another"
    uses = Counter(concept for edge in draft.edges for concept in edge)
    alone = sum(uses[f] == uses[g] == 1 for f, g in draft.edges)
    if not draft.is_sure and alone >= max(3, 0.75 * len(draft.edges)):
        return f"{alone:,} of its {len(draft.edges):,} edges join no other"
    return None


def _odd_names(draft: Draft) -> str | None:
    if draft.is_sure or len(draft.edges) < 3:
        return None
    names, is_table = draft.labels(), draft.layout_option == "edges"
    is_number = [bool(NUMBER.fullmatch(name)) for name in names]
    # A file of ids has numbers on both sides. Numbers on one side are codes, levels or counts.
    for side, role in enumerate(("children", "parents")):
        lopsided = sum(is_number[e[side]] and not is_number[e[1 - side]] for e in draft.edges)
        numbers = {edge[side] for edge in draft.edges if is_number[edge[side]]}
        if is_table and lopsided >= 0.9 * len(draft.edges) and len(numbers) > 1:
            return f"its {role} are bare numbers"
    is_deep = {f for f, _ in draft.edges} & {g for _, g in draft.edges}
    if is_deep and is_table:  # the names were found again as parents
        return None
    for mark, pattern in SEPARATORS.items():
        if sum(map(bool, map(re.compile(pattern).search, names))) >= max(4, len(names) / 2):
            return f"half or more of its names still have {mark} in them"
    return None


def _unread_ids(draft: Draft) -> str | None:
    """A column of ancestors or descendants is no news. Any other may hold edges."""
    parents = defaultdict(list)
    for child, parent in draft.edges if draft.unread_cells else ():
        parents[child].append(parent)
    for title, cells in draft.unread_cells.items():
        filled = [(key, cell) for key, cell in cells if cell.lower() not in NO_PARENT]
        is_titled = re.fullmatch(OTHER_PARENT, words_of(title))
        if re.search(NO_EDGE, words_of(title)) or not (is_titled or len(filled) > len(cells) / 2):
            continue
        pairs = [
            (draft.rows[key], draft.rows.get(whole(item)))
            for key, cell in filled[:SAMPLE]
            for item in ([cell] if cell in draft.rows else items_of(cell)[:3])
            if key in draft.rows
        ]
        news = [g for f, g in pairs if g is None or not _in_one_line(f, g, parents)]
        is_full = None not in news and len(news) > len(pairs) / 2 and len(set(news)) > 1
        if (is_titled and news) or (is_full and not _would_be_by_chance(filled, draft)):
            return f"its column {title!r} is not read, and seems to name other concepts"
    return None


def _would_be_by_chance(cells: list[tuple[str, str]], draft: Draft) -> bool:
    """Where the ids count from 1, every depth, rank or small count is one of them."""
    numbers = [
        int(whole(cell)) for _, cell in cells[:SAMPLE] if re.fullmatch(r"\d{1,18}", whole(cell))
    ]
    low, high = min(numbers, default=0), max(numbers, default=0)
    ids = sum(low <= int(key) <= high for key in draft.rows if re.fullmatch(r"\d{1,18}", key))
    return bool(numbers) and (ids / (high - low + 1)) ** len(set(numbers)) > 0.01


def _in_one_line(one: int, other: int, parents: dict[int, list[int]]) -> bool:
    return reaches(one, other, parents) or reaches(other, one, parents)
