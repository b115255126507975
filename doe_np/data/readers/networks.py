"""Graph formats: DOT through pydot, and GML, GraphML, JSON and edge lists through NetworkX."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator
from itertools import chain, compress, product
from typing import Any

from doe_np.data.readers import headers, relations
from doe_np.data.readers.documents import check_nesting
from doe_np.data.readers.shapes import Account, Graph
from doe_np.graph import digraphs
from doe_np.graph.cells import ROUNDED, TOO_LARGE, cell_text
from doe_np.graph.direction import words_of
from doe_np.graph.naming import KINDS
from doe_np.support.errors import InputError, needs_extra, parsing

MOST_DOT, MOST_DOT_NESTING = 1_000_000, 8  # pydot reads some 10,000 characters a second
DOT_STRING = r'"(?:\\.|[^"\\])*"'


def parse_network(source: Any, syntax: str, account: Account) -> Graph:
    with needs_extra("formats", "reading a graph"):
        import networkx
    with parsing(f"it is not a valid graph as {syntax}"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of ports and types, which we do not need
        if syntax == "dot":
            network = _from_dot(source, networkx)
        elif syntax == "gml":
            network = networkx.parse_gml(source, label=None)
        elif syntax == "edgelist":
            lines = (line for line in source.split("\n") if not line.startswith("#"))
            mark = "\t" if "\t{" in source else None
            network = networkx.parse_edgelist(lines, None, mark, networkx.MultiDiGraph)
        elif syntax == "json":  # numbers are text by now, so a position that is an id must be too
            nodes = [{"id": str(number)} | node for number, node in enumerate(source["nodes"])]
            key = "links" if "links" in source else "edges"
            network = networkx.node_link_graph(source | {"nodes": nodes}, True, edges=key)
        elif len(re.findall(rb"<graph[\s>]", source)) > 1:  # NetworkX would pass over the others
            raise InputError("it has several graphs, or graphs inside nodes; save one flat graph")
        else:
            network = getattr(networkx, f"read_{syntax}")(io.BytesIO(source))
    return graph_of_network(network, syntax, account)


def graph_of_network(network: Any, syntax: str, account: Account) -> Graph:
    """Return a NetworkX graph's nodes, and those of its edges that are the order."""
    account.read_as("graph", "by its edges", f", as {syntax}", is_sure=True)
    graph = Graph(direction="if a tree" if network.is_directed() else "ask")
    graph.keys_are_names = digraphs.is_ours(network) and syntax != "gml"
    labels = {node: _attribute(data, "label", "name|title") for node, data in network.nodes.items()}
    # In GML a node's id is its position, and serves only to tell labels apart.
    keeps_ids = syntax != "gml" or len(set(labels.values()) - {""}) < len(labels)
    keys = {node: cell_text(node) if keeps_ids else label for node, label in labels.items()}
    if ROUNDED in keys.values():
        raise InputError(f"one of its nodes is {TOO_LARGE}")
    has_ids = any(label not in ("", keys[node]) for node, label in labels.items())
    for node, data in network.nodes.items():
        aliases = {"id": keys[node], "label": labels[node]} if has_ids else {}
        if graph.keys_are_names:
            aliases = {kind: cell_text(data.get(kind)) for kind in KINDS}
        graph.declare(keys[node], definition=_attribute(data, *headers.DEFINITION), **aliases)
    edges, every = [(keys[f], keys[g]) for f, g in network.edges()], network.edges(data=True)
    titled = [_attribute(data, relations.RELATION_TITLE) for *_, data in every]
    kinds = titled if any(titled) else [_attribute(data, "label|type|kind") for *_, data in every]
    if any(titled) or account.options.relation or any(map(relations.is_order, set(kinds))):
        is_kept, is_turned, _ = relations.of_the_order(kinds, account)
        edges = list(compress(edges, is_kept))
        is_named = any(map(relations.is_order, compress(kinds, is_kept)))
        if is_named and network.is_directed() and account.options.parent_first is None:
            edges, graph.direction = [e[::-1] if is_turned else e for e in edges], "as written"
    if graph.keys_are_names and graph.direction == "if a tree":
        is_down = digraphs.depths_put_parent_first(network)
        if is_down is not None and account.options.parent_first is None:
            edges, graph.direction = [e[::-1] if is_down else e for e in edges], "known"
    is_forest = any(len(set(ends)) == len(edges) for ends in zip(*edges, strict=True))
    if not (network.is_directed() or is_forest):
        raise InputError("its edges have no direction; save it as a directed graph")
    return graph.join(edges)


def _attribute(data: dict[Any, Any], *titles: str) -> str:
    place = headers.first_titled([words_of(str(key)) for key in data], *titles)
    return "" if place is None else cell_text(list(data.values())[place])


def _from_dot(text: str, networkx: Any) -> Any:
    """NetworkX's own conversion loses what is in a subgraph."""
    with needs_extra("formats", "reading DOT"):
        import pydot
    if len(text) > MOST_DOT:
        raise InputError(f"DOT has a limit of {MOST_DOT:,} characters; save it as GraphML or CSV")
    check_nesting(re.findall(DOT_STRING + "|([{}])", text), MOST_DOT_NESTING)
    with contextlib.redirect_stdout(complaint := io.StringIO()):  # where it prints its errors
        if not (graphs := pydot.graph_from_dot_data(text)):
            raise ValueError(complaint.getvalue().strip().splitlines()[-1])
    is_directed = graphs[0].get_type() == "digraph"
    network = networkx.MultiDiGraph() if is_directed else networkx.MultiGraph()
    list(_add_dot(graphs[0].obj_dict, network))
    return network


def _add_dot(part: Any, network: Any) -> Iterator[str]:
    """Add a node, a graph or a subgraph, and yield its nodes. An edge's end may be any of them."""
    if isinstance(part, str):  # which may have a port after a colon
        yield _dot_text(re.match(rf"{DOT_STRING}|[^:]*", part)[0])  # type: ignore[index]
        return
    for each in chain(*part["nodes"].values(), *part["edges"].values()):
        data = {key: _dot_text(str(value)) for key, value in each["attributes"].items()}
        # In a label, \N stands for the node's own name, and \n, \l and \r break the line.
        data["label"] = re.sub(r"\\[Nnlr]", " ", data.get("label", ""))
        ends = [list(_add_dot(end, network)) for end in each.get("points") or [each["name"]]]
        if ends[1:] and data.get("style") != "invis":  # such an edge only spaces the picture
            network.add_edges_from((f, g, data) for f, g in product(*ends))
        elif not ends[1:] and each["name"].lower() not in ("node", "edge", "graph"):
            network.add_nodes_from([(ends[0][0], {k: v for k, v in data.items() if v})])
        yield from (node for node in chain(*ends) if node in network)
    for subgraph in chain(*part["subgraphs"].values()):
        yield from _add_dot(subgraph, network)


def _dot_text(text: str) -> str:
    if text.startswith("<"):  # a label in HTML
        return " ".join(re.sub(r"<[^<>]*>", " ", text[1:-1]).split())
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if text.startswith('"') else text
