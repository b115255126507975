"""Newick and NEXUS, through the newick and commonnexus libraries."""

import re
from collections import Counter
from typing import Any

from doe_np.data.readers.draft import Draft, check_nesting
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError, needs_extra

with needs_extra("formats", "reading Newick or NEXUS"):
    import newick
    from commonnexus import Nexus

STAND_IN = "\uffff"  # which Unicode keeps for such uses
SUPPORT = re.compile(r"\d{1,3}(\.\d+)?([eE]-\d+)?(/[\d.]+)*|\.\d+")


def read_phylogeny(text: str, draft: Draft) -> None:
    draft.facts |= {"layout": "newick", "direction": "each name is over the brackets before it"}
    check_nesting(re.findall(r"'[^']*'|\[[^][]*\]|([()])", text), each_level=1)
    # Newick has no escapes, but the library takes a backslash for one.
    nodes = [(_first_tree(re.sub(r"\\(?!')", STAND_IN, text), draft), -1)]
    for place, (node, _) in enumerate(nodes):  # the list grows as we go, parents first
        nodes += [(child, place) for child in node.descendants]
    names = [tidy(node.unquoted_name or "").replace(STAND_IN, "\\") for node, _ in nodes]
    forks = [place for place, (node, _) in enumerate(nodes) if node.descendants]
    for place in _supports(names, [place for place in forks if nodes[place][0].name]):
        draft.count("numbers at forks, taken as support values and not as names", names[place])
        names[place] = ""
    # A fork with no name is called after two of its leaves, as the last ancestor of both.
    leaves, ends = list(names), dict[int, list[int]]()
    for place, (_, parent) in enumerate(nodes):
        ends.setdefault(parent, []).append(place)
    for place in reversed(forks):
        first, last = leaves[ends[place][0]], leaves[ends[place][-1]]
        leaves[place] = first
        if not names[place]:
            names[place] = f"ancestor of {first}" + f" and {last}" * (last != first)
            draft.count("forks with no name, each named after two of its leaves", names[place])
    for place, (_, parent) in enumerate(nodes):
        draft.concept(key := f"node {place + 1}", id=key, label=names[place])
        if parent >= 0:
            draft.edge(key, f"node {parent + 1}")


def _first_tree(text: str, draft: Draft) -> Any:
    try:
        if text.lstrip()[:6].upper() == "#NEXUS":
            block = Nexus(text.lstrip()).TREES
            trees = block.trees if block else []
            first = [_translated(block, tree) for tree in trees[:1]]
        else:
            first = trees = newick.loads(text.strip(), strip_comments=True)
    except MemoryError:
        raise
    except Exception as error:  # they raise several kinds
        raise InputError(
            f"it is not valid Newick or NEXUS: {error!s:.200}. A name with a space needs 'quotes'"
        ) from None
    if not trees:
        raise InputError("it has no tree in it")
    if len(trees) > 1:
        draft.remarks.append(f"It has {len(trees):,} trees, and only the first is read")
    return first[0]


def _translated(block: Any, tree: Any) -> Any:
    """With names for the leaves' numbers. The library would translate a support value too."""
    written = [node.name for node in tree.newick.walk()]
    root = block.translate(tree) if block.TRANSLATE else tree.newick
    for node, name in zip(root.walk(), written, strict=True):
        node.name = name if node.descendants else node.name
    return root


def _supports(names: list[str], forks: list[int]) -> list[int]:
    """The forks whose names only say how sure the branch is."""
    numbered, uses = [place for place in forks if SUPPORT.fullmatch(names[place])], Counter(names)
    if all(name.isdecimal() for name in uses if name) and all(uses[names[p]] == 1 for p in forks):
        return []  # every node goes by a number
    if len(numbered) == len(forks) and numbered != [0]:
        return numbered
    is_usual = len(numbered) > max(len(forks) / 2, 1)
    return [place for place in numbered if is_usual or uses[names[place]] > 1]
