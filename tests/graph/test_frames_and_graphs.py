"""Frames, NetworkX graphs and arrays of floats, which are read as a file of the same would be."""

import io
import sys
import warnings

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest

import doe_np as doe

from_edges = doe.Hierarchy.from_edges
PETS = {("dog", "mammal"), ("cat", "mammal"), ("mammal", "animal")}
IDS = "id,parent_id,name,definition\n7,,animal,\n8,7,mammal,\n9,8,dog,barks\n3,8,cat,\n"
TABLES = {
    "child first": "child,parent\ndog,mammal\ncat,mammal\nmammal,animal\nanimal,\n",
    "parent first": "parent,child\nmammal,dog\nmammal,cat\nanimal,mammal\n",
    "ids": IDS,
    "levels": "Level 1,Level 2,Level 3\nanimal,mammal,dog\nanimal,mammal,cat\nanimal,,\n",
    "paths": "path\nanimal > mammal > dog\nanimal > mammal > cat\n",
    "relations": "child,relation,parent\ndog,is_a,mammal\ncat,is_a,mammal\nmammal,is_a,animal\n"
    "tail,part_of,dog\n",
}


def named(hierarchy):
    return {(hierarchy.names[f], hierarchy.names[g]) for f, g in hierarchy.edges}


def contents(hierarchy):
    aliases = [hierarchy.naming.aliases_of(kind) for kind in ("id", "path", "senses")]
    return hierarchy.names, named(hierarchy), hierarchy.definitions, aliases


@pytest.mark.filterwarnings("ignore::doe_np.InputWarning")
@pytest.mark.parametrize("text", TABLES.values(), ids=TABLES)
def test_a_frame_is_read_as_its_file_is(text, tmp_path):
    (path := tmp_path / "table.csv").write_text(text)
    expected, frame = doe.read_hierarchy(path), pd.read_csv(path)
    assert named(expected) == PETS
    for each in (
        frame,
        frame.astype("category"),
        frame.convert_dtypes(),
        frame.set_index(frame.columns[0], drop=frame.shape[1] > 1),
        frame.set_index(frame.index * 3 + 1),
        pl.read_csv(path),
    ):
        assert contents(from_edges(each)) == contents(expected)


def test_ids_that_became_floats_need_no_warning_unless_they_may_be_rounded():
    frame = pd.read_csv(io.StringIO(IDS))
    assert frame.parent_id.dtype == float
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        hierarchy = from_edges(frame)
    assert hierarchy.names[hierarchy.concept(frame.parent_id[2])] == "mammal"
    for start, kind in [(2**53, np.float64), (2**24, np.float32)]:
        large = frame.assign(id=frame.id + start, parent_id=(frame.parent_id + start).astype(kind))
        with pytest.raises(doe.InputError, match=r"'parent_id' has a float .* rounded"):
            from_edges(large)
    with pytest.warns(doe.InputWarning, match="the frame: Columns that are not read") as caught:
        assert named(from_edges(frame.assign(mass=1e30))) == PETS
    assert caught[0].filename == __file__


def test_an_index_of_names_lists_in_cells_and_frames_with_no_titles():
    parents = {"dog": "mammal", "cat": "mammal", "mammal": "animal", "animal": None}
    assert named(from_edges(pd.Series(parents).to_frame("parent"))) == PETS
    for start in (0, 10):
        rows = {"name": list(parents), "parent_id": np.array([2, 2, 3, np.nan]) + start}
        assert named(from_edges(pd.DataFrame(rows, index=start + np.arange(4)))) == PETS
    star = pd.DataFrame({"child": [1, 2], "parent": [0, 0]})
    assert named(from_edges(star)) == {("1", "0"), ("2", "0")}
    lists = {"name": ["dog", "cat", "pet"], "parents": [["pet", "a, b"], ["pet"], []]}
    for frame in (pd.DataFrame(lists), pl.DataFrame(lists)):
        with pytest.warns(doe.InputWarning, match="read as lists"):
            assert named(from_edges(frame)) == {("dog", "pet"), ("dog", "a, b"), ("cat", "pet")}
    for frame in (pd.DataFrame(sorted(PETS)), pl.DataFrame(sorted(PETS), orient="row")):
        assert named(from_edges(frame)) == PETS
    eaten = pd.read_csv(io.StringIO("dog,mammal\ncat,mammal\nmammal,animal\n"))
    assert named(doe.read_hierarchy(eaten, header=False)) == PETS


def test_titles_that_say_nothing_are_no_edge_and_options_choose_the_columns():
    frame = pd.DataFrame(sorted(PETS), columns=["x", "y"])
    assert named(from_edges(frame)) == PETS
    with pytest.raises(doe.InputError, match="parent_first=False or True"):
        from_edges(frame[["y", "x"]])
    assert named(from_edges(frame[["y", "x"]], parent_first=True)) == PETS
    wide = frame.assign(z=["p", "q", "r"])
    with pytest.raises(doe.InputError, match=r"(?s)nothing says which.*doe.read_hierarchy takes"):
        from_edges(wide)
    assert named(doe.read_hierarchy(wide, columns=[1, 2])) == PETS


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pd.DataFrame(), "the frame: it is empty"),
        (pl.DataFrame({"child": [], "parent": []}), "the frame: it is empty"),
        (pd.DataFrame({"child": ["a", "b"], "parent": ["b", "a"]}), "has a cycle"),
        (nx.Graph(PETS), "no direction; pass a DiGraph"),
        (nx.DiGraph(), "no concepts"),
        (nx.DiGraph([(1, 2.0**60)]), "rounded"),
        (np.array([[1.5, 2]]), "strings or whole numbers"),
        (np.array([[1, 2**24]], np.float32), "rounded"),
        ([(None, "dog")], "Only the parent may be missing"),
        ("edges.csv", "use doe.read_hierarchy"),
        (pl.LazyFrame({"child": ["a"], "parent": ["b"]}), "a DataFrame or a NetworkX graph"),
    ],
)
def test_bad_sources_are_named(source, cause):
    with pytest.raises(doe.InputError, match=cause):
        from_edges(source)


def test_floats_are_ids_and_nan_is_no_parent():
    edges = np.array([[2, 1], [1, 0], [0, np.nan], [3, np.nan]])
    frame = pd.DataFrame(edges, columns=["child", "parent"])
    graph = nx.from_pandas_edgelist(frame, "child", "parent", create_using=nx.DiGraph)
    for source in (edges, frame.convert_dtypes().itertuples(), graph):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", doe.InputWarning)  # of the lone 3
            hierarchy = from_edges(source)
        assert hierarchy.names == ("0", "1", "2", "3")
        assert hierarchy.edges.tolist() == [[1, 0], [2, 1]]


def test_a_graph_keeps_its_lone_nodes_and_only_the_edges_of_the_order():
    graph = nx.MultiDiGraph()
    graph.add_edges_from(sorted(PETS), relation="is_a")
    graph.add_edge("dog", "cat", relation="chases")
    graph.add_node("stone", definition="a small rock")
    with pytest.warns(doe.InputWarning) as caught:
        hierarchy = from_edges(graph)
    assert named(hierarchy) == PETS and hierarchy.definitions == {"stone": "a small rock"}
    assert ["chases" in str(caught[0].message), "stone" in str(caught[1].message)] == [True, True]
    with pytest.warns(doe.InputWarning):
        assert named(doe.read_hierarchy(graph, relation="chases")) == {("dog", "cat")}
    downwards = nx.DiGraph((g, f, {"relation": "parent_of"}) for f, g in sorted(PETS))
    assert named(from_edges(downwards)) == PETS


def test_to_networkx_reads_back_whichever_way_up_it_is(wordnet, tmp_path):
    (ids := tmp_path / "ids.csv").write_text(IDS + "4,8,other,\n5,7,other,\n")
    (paths := tmp_path / "paths").write_text("a > men > shoes\na > women > shoes > heels\n")
    with pytest.warns(doe.InputWarning, match="share a label"):
        shop, twins = doe.read_hierarchy(paths), doe.read_hierarchy(ids)
    many_roots = from_edges([("leaf", f"root {n}") for n in range(12)], parent_first=False)
    graph = twins.to_networkx()
    assert set(graph.edges) == named(twins) and type(graph) is nx.DiGraph
    assert graph.nodes["dog"] == {"depth": 2, "id": "9", "definition": "barks"}
    dogs = wordnet.subtree("dog.n.01")
    for hierarchy in (shop, twins, twins.subtree("mammal"), many_roots, dogs):
        graph = hierarchy.to_networkx()
        nx.write_graphml(graph, tmp_path / "graph")
        for source in (graph, graph.reverse(), tmp_path / "graph"):
            assert contents(doe.read_hierarchy(source)) == contents(hierarchy)
    graph = nx.relabel_nodes(twins.to_networkx(), {"dog": "hound"})
    graph.add_edge("pug", "hound")
    assert named(from_edges(graph)) >= {("pug", "hound"), ("hound", "mammal")}


def test_pairs_need_none_of_the_libraries(monkeypatch):
    for library in ("pandas", "polars", "networkx"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(doe.InputError, match="to_networkx needs networkx"):
        from_edges(PETS).to_networkx()
