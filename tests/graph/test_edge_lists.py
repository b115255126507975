"""Which way round a program's pairs are read, and where whole numbers end up."""

from collections import namedtuple

import numpy as np
import pytest

import doe_np as doe

STAR = [("top", f"leaf {number}") for number in range(10)]


def named(hierarchy):
    return {(hierarchy.names[f], hierarchy.names[g]) for f, g in hierarchy.edges}


@pytest.mark.parametrize("fields", ["parent child", "hypernym word", "parent_id id", "x narrower"])
def test_field_names_decide_the_direction(fields, pet_model):
    row, framed = namedtuple("Row", fields), namedtuple("Pandas", f"Index {fields}")
    for edge in (row("mammal", "dog"), framed(0, "mammal", "dog")):
        assert named(doe.Hierarchy.from_edges([edge])) == {("dog", "mammal")}
        assert doe.score_pairs(pet_model, [edge])[0][:3] == ("dog", "mammal", True)
    with pytest.raises(doe.InputError, match="disagree with parent_first"):
        doe.Hierarchy.from_edges([edge], parent_first=False)


def test_pairs_that_are_plainly_upside_down_need_parent_first():
    with pytest.raises(doe.InputError, match=r"10 roots and only 1 leaf.*parent_first=True"):
        doe.Hierarchy.from_edges(STAR)
    assert named(doe.Hierarchy.from_edges(STAR, parent_first=False)) == set(STAR)
    assert named(doe.Hierarchy.from_edges(STAR, parent_first=True)) == {e[::-1] for e in STAR}
    row = namedtuple("Row", "child parent")
    assert named(doe.Hierarchy.from_edges(row(*edge) for edge in STAR)) == set(STAR)


def test_whole_numbers_are_their_own_positions_however_the_model_is_made(rng, tmp_path):
    edges = rng.permutation([(child, (child - 1) // 3) for child in range(1, 20)])
    np.savetxt(tmp_path / "edges", edges, "%d")
    numbers = tuple(map(str, range(20)))
    hierarchy = doe.Hierarchy.from_edges(edges)
    assert hierarchy.names == doe.read_hierarchy(tmp_path / "edges").names == numbers
    model = doe.train(hierarchy, epochs=500, progress=False)
    assert model.is_a(*hierarchy.edges.T).all()
    more = doe.Hierarchy.from_edges([("pug", 4), (21, 3), (20, 21)])
    grown = doe.train(more, init_from=model, epochs=1, progress=False)
    assert grown.names == (*numbers, "20", "21", "pug")
    np.testing.assert_array_equal(grown.means[:20], model.means)
    order = rng.permutation(20)
    copy = doe.from_arrays(order, model.means[order], model.log_variances[order], hierarchy)
    np.testing.assert_array_equal(copy.means, model.means)


def test_ids_from_0_are_their_own_positions_too(tmp_path):
    (path := tmp_path / "ids").write_text("id,parent,name\n2,1,dog\n0,,animal\n1,0,mammal\n")
    assert doe.read_hierarchy(path).names == ("animal", "mammal", "dog")
