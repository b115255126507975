"""Step two, for a tree: a concept is its path, so that reading never invents a pair."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from doe_np.data.readers.shapes import Account, Graph, Tree


def graph_of_tree(tree: Tree, account: Account) -> Graph:
    uses = Counter(label for _, label in tree.places)
    merged = {label for label, count in uses.items() if count > 1}
    if not account.options.merge_names:
        merged = _twins(tree, merged) if tree.merges_twins else set()
    account.count("names in more than one place, each read as one concept", *sorted(merged))
    graph, paths, first_paths = Graph(), list[str](), dict[str, str]()
    edges: dict[tuple[str, str], None] = {}
    for place, (parent, label) in enumerate(tree.places):
        above = paths[parent] if parent >= 0 else ""
        path = f"{above} > {label}" if above else label
        paths.append(path := first_paths.setdefault(label, path) if label in merged else path)
        id_, definition = tree.ids.get(place, ""), tree.definitions.get(place, "")
        graph.declare(path, label=label, path=path, id=id_, definition=definition)
        edges[path, above] = None
    return graph.join(edges)


def _twins(tree: Tree, repeated: set[str]) -> set[str]:
    """Return those of the repeated labels that have the very same subtree wherever they stand."""
    subtrees: dict[tuple[str, frozenset[int]], int] = {}  # a number for each distinct one
    below = defaultdict[int, list[int]](list)
    for (parent, label), place in reversed(tree.places.items()) if repeated else ():
        subtree = label, frozenset(below.pop(place, ()))
        below[parent].append(subtrees.setdefault(subtree, len(subtrees)))
    kinds = Counter(label for label, _ in subtrees)
    return {label for label in repeated if kinds[label] == 1}


def parents_by_depth(depths: Iterable[int]) -> list[int]:
    """Return, for each entry, the nearest one above that is less deep, or -1."""
    above: list[tuple[int, int]] = []
    parents = []
    for at, depth in enumerate(depths):
        while above and above[-1][0] >= depth:
            above.pop()
        parents.append(above[-1][1] if above else -1)
        above.append((depth, at))
    return parents


def tree_by_depth(names: list[str], depths: list[int], definitions: Iterable[str] = ()) -> Tree:
    tree, places, texts = Tree(merges_twins=True), list[int](), iter(definitions)
    for name, at in zip(names, parents_by_depth(depths), strict=True):
        places.append(tree.add(places[at] if at >= 0 else -1, name, definition=next(texts, "")))
    return tree


def edges_if_flat(tree: Tree) -> Tree | Graph:
    """Keys that each list their children are edges, in which a name may be a key and a child."""
    places = list(tree.places)
    if any(parent >= 0 and places[parent][0] >= 0 for parent, _ in places):
        return tree
    return Graph().join((name, places[parent][1] if parent >= 0 else "") for parent, name in places)
