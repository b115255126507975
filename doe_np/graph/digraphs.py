"""A hierarchy as a NetworkX graph. data/readers/networks.py reads it back as it was."""

from collections.abc import Mapping
from typing import Any

from doe_np.graph.cells import is_instance
from doe_np.graph.naming import Naming
from doe_np.support.arrays import Ints
from doe_np.support.errors import needs_extra

CREATOR = "doe-np"  # marks a graph whose nodes are names, with their aliases and depths as data


def is_network(source: object) -> bool:
    """Return whether this is a NetworkX graph of any kind."""
    return is_instance(source, "networkx", "Graph")


def is_ours(network: Any) -> bool:
    """Return whether `to_digraph` made this graph, or the one that it was derived from."""
    return bool(network.graph.get("creator") == CREATOR)


def to_digraph(naming: Naming, edges: Ints, depths: Ints, definitions: Mapping[str, str]) -> Any:
    """Return a DiGraph with a node for each name, and an edge from each child to its parent."""
    with needs_extra("formats", "to_networkx"):
        import networkx
    network, names = networkx.DiGraph(creator=CREATOR), naming.names
    for concept, (name, depth) in enumerate(zip(names, depths.tolist(), strict=True)):
        texts = {kind: aliases[concept] for kind, aliases in naming.aliases.items()}
        texts["definition"] = definitions.get(name, "")
        if texts.get("label") == name:  # so that a node that is renamed keeps no stale label
            del texts["label"]
        network.add_node(name, depth=depth, **{kind: text for kind, text in texts.items() if text})
    network.add_edges_from((names[child], names[parent]) for child, parent in edges.tolist())
    return network


def depths_put_parent_first(network: Any) -> bool | None:
    """Return whether the edges of a graph of ours run downwards, or None if that is not clear.

    A mark on the graph could not say this, because `network.reverse()` would keep the mark.
    """
    depths = dict(network.nodes(data="depth"))
    ends = [(depths[start], depths[end]) for start, end in network.edges()]
    known = [(start, end) for start, end in ends if isinstance(start, int) and isinstance(end, int)]
    downwards = {start < end for start, end in known if start != end}
    return downwards.pop() if len(downwards) == 1 else None
