"""Newick and NEXUS, through the newick and commonnexus libraries."""

import re
from collections import Counter
from typing import Any

from doe_np.data.readers.documents import check_nesting
from doe_np.data.readers.rows import graph_by_position
from doe_np.data.readers.shapes import Account, Graph
from doe_np.graph.naming import tidy
from doe_np.support.errors import InputError, needs_extra, parsing

STAND_IN = "\uffff"  # which Unicode keeps for such uses
SUPPORT = re.compile(r"\d{1,3}(\.\d+)?([eE]-\d+)?(/[\d.]+)*|\.\d+")


def parse_phylogeny(text: str, account: Account) -> Graph:
    account.read_as("newick", "each name is over the brackets before it", is_sure=True)
    check_nesting(re.findall(r"'[^']*'|\[[^][]*\]|([()])", text))
    # Newick has no escapes, but the library takes a backslash for one.
    nodes = [(_first_tree(re.sub(r"\\(?!')", STAND_IN, text), account), -1)]
    for place, (node, _) in enumerate(nodes):  # the list grows as we go, parents first
        nodes += [(child, place) for child in node.descendants]
    names = [tidy(node.unquoted_name or "").replace(STAND_IN, "\\") for node, _ in nodes]
    forks = [place for place, (node, _) in enumerate(nodes) if node.descendants]
    for place in _supports(names, [place for place in forks if nodes[place][0].name]):
        account.count("numbers at forks, taken as support values and not as names", names[place])
        names[place] = ""
    # A fork with no name is called after two of its leaves, as the last ancestor of both.
    leaves, ends = list(names), dict[int, list[int]]()
    for place, (_, parent) in enumerate(nodes):
        ends.setdefault(parent, []).append(place)
    for place in reversed(forks):
        first, last = leaves[ends[place][0]], leaves[ends[place][-1]]
        leaves[place] = first
        if not names[place]:
            names[place] = f"ancestor of {first}" + (f" and {last}" if last != first else "")
            account.count("forks with no name, each named after two of its leaves", names[place])
    return graph_by_position(names, [parent for _, parent in nodes], "node", 1)


def _first_tree(text: str, account: Account) -> Any:
    with needs_extra("formats", "reading Newick or NEXUS"):
        import newick
        from commonnexus import Nexus
    with parsing("it is not valid Newick or NEXUS", "A name with a space needs 'quotes'"):
        nexus = Nexus(text.lstrip()) if text.lstrip()[:6].upper() == "#NEXUS" else None
        trees = newick.loads(text.strip(), strip_comments=True) if nexus is None else nexus.TREES
        if not (trees := trees if nexus is None else trees and trees.trees):
            raise InputError("it has no tree in it")
        if len(trees) > 1:
            account.remarks.append(f"It has {len(trees):,} trees, and only the first is read")
        return trees[0] if nexus is None else _translated(nexus, trees[0].newick)


def _translated(nexus: Any, root: Any) -> Any:
    """Return the tree with names for its leaves' numbers. The library would name a support too."""
    taxa = nexus.TAXA.TAXLABELS.labels if nexus.TAXA and nexus.TAXA.TAXLABELS else {}
    names = {str(number): name for number, name in taxa.items()} | {n: n for n in taxa.values()}
    pairs = nexus.TREES.TRANSLATE.mapping.items() if nexus.TREES.TRANSLATE else ()
    names |= {key: names.get(name, name) for key, name in pairs}
    for leaf in (leaf for leaf in root.get_leaves() if leaf.unquoted_name in names):
        leaf.name = "'" + names[leaf.unquoted_name].replace("'", "''") + "'"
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
