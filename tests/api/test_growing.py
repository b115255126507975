import numpy as np
import pytest

import doe_np as doe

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
    grown = doe.train(whole, init_from=old, epochs=1500, progress=False)
    concepts = [whole.concept(name) for name in old.names]
    np.testing.assert_array_equal(grown.means[concepts], old.means)
    np.testing.assert_array_equal(grown.log_variances[concepts], old.log_variances)
    assert grown.report().f1 > 0.98 and grown.is_a("lioness.n.01", "lion.n.01")


def test_a_list_of_additions_keeps_everything_and_a_new_edge_moves_only_what_it_must(pet_model):
    with pytest.warns(doe.InputWarning, match="read as additions"):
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
