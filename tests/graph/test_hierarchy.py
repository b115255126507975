import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import floyd_warshall

import doe_np as doe
from doe_np.graph import checks


@st.composite
def acyclic(draw):
    rank = draw(st.permutations(range(8)))
    links = draw(st.lists(st.sets(st.integers(0, 7), min_size=2, max_size=2), min_size=1))
    return doe.Hierarchy(list("abcdefgh"), [[rank[i] for i in sorted(link)] for link in links])


def named(hierarchy, pairs):
    return {(hierarchy.names[f], hierarchy.names[g]) for f, g in pairs}


@given(acyclic())
def test_the_closure_is_reachability(hierarchy):
    adjacency = np.zeros((8, 8))
    adjacency[tuple(hierarchy.edges.T)] = 1
    distance = floyd_warshall(adjacency)
    assert hierarchy.closure.tolist() == np.argwhere((distance > 0) & (distance < np.inf)).tolist()


@given(acyclic(), st.lists(st.sampled_from("abcdefgh"), min_size=1))
def test_a_part_keeps_the_order_among_its_concepts(hierarchy, names):
    truth = named(hierarchy, hierarchy.closure)
    below = hierarchy.subtree(names[0])
    assert set(below.names) == {names[0]} | {f for f, g in truth if g == names[0]}
    for part in (hierarchy.among(names), below):
        assert named(part, part.closure) == {pair for pair in truth if set(pair) <= set(part.names)}


def test_among_keeps_no_edge_that_others_imply(pets):
    part = pets.among(["dog", "mammal", "animal"])
    assert named(part, part.edges) == {("dog", "mammal"), ("mammal", "animal")}


@pytest.mark.parametrize(
    ("edges", "cause"),
    [
        (
            [("a", "b"), ("b", "c"), ("c", "a"), ("d", "a")],
            "cycle: (a -> b|b -> c|c -> a) -> . -> .$",
        ),
        ([("a", "a")], "cycle: a -> a"),
        ([], "no concepts"),
        (["ab"], "two strings"),
        ([("a", "b", "c")], "two strings"),
        ([(float("nan"), "a")], "two strings"),
        ([{"a", "b"}], "two strings"),
        ([None], "two strings"),
    ],
)
def test_bad_edges_are_named(edges, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.Hierarchy.from_edges(edges)


def test_a_deep_chain_needs_no_recursion_and_a_huge_closure_is_refused(monkeypatch):
    chain = [(str(i), str(i + 1)) for i in range(1500)]
    assert len(doe.Hierarchy.from_edges(chain).closure) == 1500 * 1501 // 2
    monkeypatch.setattr(checks, "MOST_PAIRS", 1000)
    with pytest.raises(doe.InputError, match="closure=False"):
        doe.train(doe.Hierarchy.from_edges(chain))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Dog.n.01", r"dog.n.01\?"),
        ("dog.n.1", "dog.n.01, "),
        ("mamal.n.01", r"mammal.n.01\?"),
    ],
)
def test_an_unknown_name_suggests_the_intended_one(wordnet, typed, meant):
    with pytest.raises(doe.InputError, match=f"unknown concept '{typed}'; did you mean {meant}"):
        wordnet.concept(typed)
