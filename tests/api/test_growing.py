from collections import namedtuple

import numpy as np
import pytest

import doe_np as doe
from doe_np.api import growing
from doe_np.graph import neighbourhoods
from doe_np.graph.merging import merged

pytestmark = pytest.mark.filterwarnings("ignore::doe_np.InputWarning")


def test_new_concepts_fit_in_and_the_old_stay_exactly_where_they_were(wordnet):
    whole = wordnet.subtree("feline.n.01")
    new = [
        "lion.n.01",
        "lioness.n.01",
        "tabby.n.01",
        "wildcat.n.03",
    ]  # leaves, and two with children
    old = doe.train(
        whole.among([n for n in whole.names if n not in new]), epochs=800, progress=False
    )
    grown = doe.train(whole, init_from=old, replace=True, epochs=1500, progress=False)
    concepts = [whole.concept(name) for name in old.names]
    np.testing.assert_array_equal(grown.means[concepts], old.means)
    np.testing.assert_array_equal(grown.log_variances[concepts], old.log_variances)
    assert grown.report().f1 > 0.98 and grown.is_a("lioness.n.01", "lion.n.01")


def test_a_list_of_additions_keeps_everything_and_a_new_edge_moves_only_what_it_must(pet_model):
    with pytest.warns(doe.InputWarning, match="New edges between old concepts: 1"):
        more = doe.Hierarchy.from_edges([("pug", "dog"), ("cat", "dog")])
        grown = doe.train(more, init_from=pet_model, progress=False)
    assert grown.names == (*pet_model.names, "pug") and grown.report().f1 == 1
    moved = np.any(grown.means[:-1] != pet_model.means, axis=1)
    assert {name for name, has in zip(pet_model.names, moved, strict=True) if has} == {"cat", "dog"}


def test_a_concept_with_an_id_is_followed_through_a_change_of_label(tmp_path):
    path = tmp_path / "ids.csv"
    path.write_text("id,name,parent\n1,top,\n2,Other,1\n")
    old = doe.train(doe.read_hierarchy(path), epochs=50, progress=False)
    path.write_text("id,name,parent\n3,Other,2\n2,Other,1\n1,summit,\n")
    grown = doe.train(doe.read_hierarchy(path), init_from=old, epochs=50, progress=False)
    assert grown.divergence("2", "summit") == old.divergence("Other", "top")


def test_what_cannot_be_added_to_is_refused(pets, pet_model, nested_model):
    for hierarchy, options, cause in [
        (pets, {"init_from": pet_model, "dim": 9}, "dim must stay 2"),
        (pets, {"init_from": pet_model, "preset": "paper-kl"}, "leave out the preset"),
        (pets, {"init_from": nested_model}, "nested"),
        (pets, {"init_from": "pets.npz"}, "doe.load"),
        (doe.Hierarchy.from_edges([("x", "y")]), {"init_from": pet_model}, "no concept in common"),
    ]:
        with pytest.raises(doe.InputError, match=cause):
            doe.train(hierarchy, **options)


Grown = namedtuple("Grown", "hierarchy old_concepts")


def grow(old, source, replace=None):
    return Grown(*merged(old.hierarchy, source, replace))


def grown_from(old, text, tmp_path):
    """The edges that a file adds, by name."""
    (path := tmp_path / "review.csv").write_text(text)
    whole = grow(old, doe.read_hierarchy(path)).hierarchy
    assert whole.names[: len(old.names)] == old.names
    edges = {*map(tuple, whole.edges.tolist())}
    before = {*map(tuple, old.hierarchy.edges.tolist())}
    assert edges >= before
    assert len(np.unique(whole.edges)) == len(whole)  # no concept stands alone
    return {(whole.names[f], whole.names[g]) for f, g in edges - before}


def test_a_review_that_names_every_old_concept_as_a_parent_keeps_the_old_edges(pet_model, tmp_path):
    edges = {(f"new {name}", name) for name in pet_model.names}
    text = "name,parent,probability\n" + "".join(f"{f},{g},1\n" for f, g in edges)
    assert grown_from(pet_model, text, tmp_path) == edges


def test_parents_are_found_by_name_id_or_path_and_new_names_stay_as_typed(tmp_path):
    (path := tmp_path / "shop.txt").write_text(
        "1 - Shoes > Other\n2 - Hats > Other\n3 - Hats > Fez"
    )
    old = doe.train(doe.read_hierarchy(path), epochs=1, progress=False)
    text = "name,parent,probability\nclog,Shoes > Other,1\nOther,3,1\ntassel,Hats > Fez,1\n"
    added = {("clog", "Shoes > Other"), ("Other", "Fez"), ("tassel", "Fez")}
    assert grown_from(old, text, tmp_path) == added
    with pytest.raises(doe.InputError, match=r"'Other': did you mean 'Shoes > Other' or 'Hats > O"):
        grown_from(old, "name,parent,probability\nclog,Other,1\ncap,Hats,1\n", tmp_path)


def test_a_parent_may_be_given_by_the_path_that_a_review_shows(pet_model, tmp_path):
    text = "name,parent,probability\npug,animal > mammal > dog,1\n"
    assert grown_from(pet_model, text, tmp_path) == {("pug", "dog")}


def test_a_mistyped_parent_stops_and_a_missing_one_is_pointed_out(pet_model, tmp_path):
    with pytest.raises(doe.InputError, match=r"--add.*\n.*'MAMAL'.* mean 'mammal'"):
        grown_from(pet_model, "name,parent,accept\npug,dog,yes\nbat,MAMAL,yes\n", tmp_path)
    assert "MAMAL" in grow(pet_model, doe.read_hierarchy(tmp_path / "review.csv"), False)[0].names
    with pytest.warns(doe.InputWarning, match="each added as a root: 1, such as 'plant'"):
        grown_from(pet_model, "name,parent,accept\npug,dog,yes\noak,plant,yes\n", tmp_path)
    with pytest.raises(doe.InputError, match=r"in common\n.*'Mammal'.* mean 'mammal'"):
        grown_from(pet_model, "name,parent,accept\nbat,Mammal,yes\n", tmp_path)
    (path := tmp_path / "additions.csv").write_text("name,parent\npug,dog\nbat,\n")
    with pytest.warns(doe.InputWarning, match="no parent, each added as a root: 1, such as 'bat'"):
        whole = grow(pet_model, doe.read_hierarchy(path)).hierarchy
    assert whole.names == (*pet_model.names, "pug", "bat")
    assert len(whole.edges) == len(pet_model.hierarchy.edges) + 1
    assert whole.parents.of(whole.concept("pug")).tolist() == [whole.concept("dog")]


def named_edges(hierarchy):
    return {(hierarchy.names[f], hierarchy.names[g]) for f, g in hierarchy.edges}


def test_an_old_edge_goes_only_when_that_is_asked_for(pets, pet_model):
    moved = named_edges(pets) - {("cat", "mammal")} | {("cat", "animal")}
    source, options = doe.Hierarchy.from_edges(sorted(moved)), {"progress": False, "epochs": 500}
    with pytest.raises(doe.InputError, match=r"'cat' -> 'mammal'.*--replace.*--add"):
        doe.train(source, init_from=pet_model, **options)
    added = doe.train(source, init_from=pet_model, replace=False, **options)
    assert named_edges(added.hierarchy) == moved | named_edges(pets) and added.is_a("cat", "mammal")
    replaced = doe.train(source, init_from=pet_model, replace=True, **options)
    assert named_edges(replaced.hierarchy) == moved and not replaced.is_a("cat", "mammal")
    assert replaced.report().f1 == 1


def test_with_replace_a_concept_can_go_and_the_rest_stay_still(pets, pet_model):
    source = pets.among(["dog", "mammal", "animal", "trout"])
    with pytest.warns(doe.InputWarning, match="concepts that are removed: 1, such as 'cat'"):
        smaller = doe.train(source, init_from=pet_model, replace=True, epochs=5, progress=False)
    assert smaller.names == source.names
    kept = [pets.concept(name) for name in source.names]
    np.testing.assert_array_equal(smaller.means, pet_model.means[kept])
    with pytest.raises(doe.InputError, match="only with init_from"):
        doe.train(pets, replace=True)


@pytest.mark.parametrize(
    ("first", "more", "key"),
    [
        ("id,parent,name\n1,,animal\n2,1,dog\n3,1,cat\n", "4,2,pug\n", "4"),
        ("animal > dog\nanimal > cat\n", "animal > dog > pug\n", "animal > dog > pug"),
        ("1 - animal\n2 - animal > dog\n", "4 - animal > dog > pug\n", "4"),
    ],
)
def test_a_concept_that_was_added_by_name_gains_its_id_or_path(first, more, key, tmp_path):
    model = None
    for text in (first, "pug,dog\n", first + more):
        (path := tmp_path / "source").write_text(text)
        model = doe.train(doe.read_hierarchy(path), init_from=model, epochs=2, progress=False)
    assert [name for name in model.names if "pug" in name] == model.senses(key) == ["pug"]


def test_a_namesake_in_another_place_is_another_concept(tmp_path):
    old = doe.Hierarchy.from_edges([("Other", "Shoes"), ("Shoes", "Shop"), ("Hats", "Shop")])
    (path := tmp_path / "paths").write_text("Shop > Hats > Other\nShop > Shoes > Other\n")
    grown = grow(doe.train(old, epochs=1, progress=False), doe.read_hierarchy(path))
    was = dict(zip(grown.hierarchy.names, grown.old_concepts.tolist(), strict=True))
    assert (was["Shop > Shoes > Other"], was["Shop > Hats > Other"]) == (old.concept("Other"), -1)


def test_ids_and_definitions_outlive_a_plain_list_of_every_edge(tmp_path):
    (path := tmp_path / "ids").write_text("id,parent,name,gloss\n7,,animal,a beast\n8,7,dog,\n")
    old = doe.train(doe.read_hierarchy(path), epochs=1, progress=False)
    whole = grow(old, doe.Hierarchy.from_edges([("dog", "animal"), ("pug", "dog")])).hierarchy
    assert whole.names[whole.concept("8")] == "dog" and whole.definitions == {"animal": "a beast"}


def test_adding_changes_no_old_answer(wordnet):
    cats = wordnet.subtree("feline.n.01")
    old = doe.train(cats, epochs=60, progress=False)  # so briefly that many pairs are near the line
    more = doe.Hierarchy.from_edges((f"new {name}", name) for name in cats.names[:10])
    grown = doe.train(more, init_from=old, epochs=60, progress=False)
    assert grown.threshold == old.threshold
    for name in cats.names:
        np.testing.assert_array_equal(grown.is_a(name, cats.names), old.is_a(name, cats.names))


def test_new_concepts_are_fitted_to_a_threshold_that_came_from_elsewhere(pets):
    close = doe.train(pets, dim=20, unit_means=False, beta=0.1, gamma=5, margin=10, progress=False)
    old = doe.from_arrays(close.names, close.means, close.log_variances, pets)
    assert old.threshold < old.settings.gamma
    grown = doe.train(doe.Hierarchy.from_edges([("pug", "dog")]), init_from=old, progress=False)
    assert grown.report().f1 == 1
    assert grown.entailment("cat", "dog") == old.entailment("cat", "dog")


def test_an_outline_grows_by_a_branch_and_is_rearranged_only_when_that_is_asked_for(tmp_path):
    def outline(text):
        (path := tmp_path / "outline").write_text(text)
        return doe.read_hierarchy(path)

    old = doe.train(outline("Shop\n Men\n  Shoes\n   Clogs\n Women"), epochs=1, progress=False)
    whole = grow(old, outline("Shoes\n Brogues")).hierarchy
    assert whole.concept("Shop > Men > Shoes > Brogues") == len(old.names) == len(whole) - 1
    moved = outline("Store\n Shop\n  Men\n  Women\n   Shoes\n    Clogs")
    with pytest.raises(doe.InputError, match="--replace"):
        grow(old, moved)
    grown = grow(old, moved, replace=True)
    assert grown.hierarchy.names == moved.names and (grown.old_concepts >= 0).sum() == 5
    whole = grow(old, outline("Women\n Shoes\n  Heels"), replace=False).hierarchy
    assert whole.concept("Shop > Women > Shoes") != whole.concept("Shop > Men > Shoes")


def named_pairs(hierarchy, closure):
    pairs = hierarchy.closure if closure else hierarchy.edges
    return {(hierarchy.names[f], hierarchy.names[g]) for f, g in pairs.tolist()}


@pytest.mark.parametrize("closure", [True, False])
def test_the_concepts_that_move_are_those_that_comparing_every_pair_finds(closure, rng):
    for _ in range(100):
        edges = [(f"c{f}", f"c{g}") for f in range(1, 14) for g in rng.integers(f, size=2)]
        old, new = (
            doe.Hierarchy.from_edges([e for e in edges if rng.random() < 0.8], parent_first=False)
            for _ in range(2)
        )
        shared = {*old.names} & {*new.names}
        differing = named_pairs(old, closure) ^ named_pairs(new, closure)
        expected = {name for pair in differing if {*pair} <= shared for name in pair}
        old_concepts = np.array([old.concept(n) if n in shared else -1 for n in new.names])
        found = neighbourhoods.changed_concepts(old, new, old_concepts, closure)
        assert {old.names[concept] for concept in found} == expected


def test_a_large_model_grows_in_the_neighbourhood_of_what_is_new(wordnet, monkeypatch):
    monkeypatch.setattr(growing, "LARGE", 100)
    monkeypatch.setattr(neighbourhoods, "STRANGERS", 30)
    old = doe.train(wordnet.subtree("mammal.n.01"), progress=False)
    more = [("pugling", "pug.n.01"), ("lapdog", "dog.n.01"), ("pug.n.01", "lapdog")]
    more = doe.Hierarchy.from_edges([*more, ("moggy", "cat.n.01")], parent_first=False)
    plan = growing.plan_growth(old, more, None, None, {})
    assert plan.concept_count < len(old.names) / 2 and "closure" not in vars(plan.hierarchy)
    grown = doe.train(more, init_from=old, progress=False)
    np.testing.assert_array_equal(grown.means[: len(old.names)], old.means)
    true = named_pairs(grown.hierarchy, closure=True)
    for name in ("pugling", "lapdog", "moggy"):
        assert {*grown.ancestors(name)} == {g for f, g in true if f == name}
        assert {*grown.descendants(name)} == {f for f, g in true if g == name}
