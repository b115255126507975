"""A model from arrays, its settings, a threshold of one's own, and pairs from a list."""

import pickle
from collections import namedtuple

import numpy as np
import pytest

import doe_np as doe
from doe_np.plots.pages import model_figure

NAMES, MEANS, LOG_VARIANCES = ["f", "g"], [[0], [1]], np.log([[1], [4]])
LABELLED = [
    ("dog", "animal", True),
    ("dog", "cat", 1),
    ("cat", "mammal", "no"),
    ("animal", "dog", np.False_),
]


def test_arrays_answer_by_kl_and_save_with_no_threshold(tmp_path):
    doe.from_arrays(NAMES, MEANS, LOG_VARIANCES).save(tmp_path / "model")
    model = doe.load(tmp_path / "model")
    assert model.divergence(NAMES, NAMES[::-1]) == pytest.approx([0.443147, 1.306853], abs=1e-6)
    assert model.threshold is None and list(model.ancestors("f", top=1)) == ["g"]
    for ask in (model.is_a, model.entailment, model.explain, model.common_ancestors):
        with pytest.raises(doe.InputError, match="with_threshold"):
            ask("f", "g")
    assert model.with_threshold(1).is_a(NAMES, NAMES[::-1]).tolist() == [True, False]
    with pytest.raises(doe.InputError, match="was made from arrays without one"):
        model.report()
    with pytest.raises(doe.InputError, match="no training to draw"):
        model_figure(model, kind="training")


def test_a_hierarchy_in_another_order_gives_the_threshold_that_training_did(pets, pet_model):
    order = [3, 0, 4, 2, 1]
    means = pet_model.means[order]
    model = doe.from_arrays(
        np.array(pets.names)[order], means, pet_model.log_variances[order], pets
    )
    means[:] = 0  # the model has its own copy
    assert model.threshold == pet_model.threshold and model.report()[:3] == pet_model.report()[:3]
    assert "trained on" not in str(model.report())
    more = doe.Hierarchy.from_edges([("pug", "dog")])
    grown = doe.train(more, init_from=model, epochs=500, progress=False)
    assert grown.is_a("pug", "animal") and np.array_equal(grown.means[:5], model.means)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"names": "fg"}, "names is a list"),
        ({"names": {"f", "g"}}, "in the order of the arrays"),
        ({"names": ["f", "f"]}, "two concepts are named 'f'"),
        ({"names": ["f"]}, r"means must have shape \(1, d\)"),
        ({"means": [0, 1]}, r"means must have shape \(2, d\)"),
        ({"means": [[0, 1], [1, 0]]}, "and log_variances has"),
        ({"means": [[0], [1, 0]]}, "array of real numbers"),
        ({"log_variances": [[0], [np.nan]]}, "log_variances has NaN"),
        ({"log_variances": [[0], [900]]}, "the variances themselves"),
        ({"threshold": np.nan}, "threshold must be"),
        ({"hierarchy": doe.Hierarchy.from_edges([("f", "h")])}, "'g' is in names and not in"),
    ],
)
def test_bad_arrays_are_named(change, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.from_arrays(**{"names": NAMES, "means": MEANS, "log_variances": LOG_VARIANCES} | change)


def test_variances_in_place_of_their_logs_get_a_warning():
    with pytest.warns(doe.InputWarning, match="the variances themselves"):
        doe.from_arrays(NAMES, MEANS, np.exp(LOG_VARIANCES))


@pytest.mark.parametrize("preset", [None, "paper-kl", "nested"])
def test_a_models_settings_train_it_again_and_cannot_be_changed(pets, preset):
    model = doe.train(pets, preset=preset, dim=3, epochs=9, progress=False)
    assert model.settings.dim == model.settings["dim"] == 3 and "epochs=9" in repr(model.settings)
    again = doe.train(
        pets, preset=preset if preset == "nested" else None, progress=False, **model.settings
    )
    np.testing.assert_array_equal(again.means, model.means)
    assert pickle.loads(pickle.dumps(again.settings)) == model.settings
    model.settings.negatives.clear()
    assert model.settings == again.settings
    with pytest.raises(AttributeError):
        model.settings.dim = 4


def test_a_threshold_of_ones_own_makes_a_new_model(pet_model, word_model, nested_model, tmp_path):
    far = pet_model.divergence("dog", "cat")
    pet_model.with_threshold(far).save(tmp_path / "model")
    assert doe.load(tmp_path / "model").is_a("dog", "cat") and not pet_model.is_a("dog", "cat")
    assert word_model.with_threshold(3).counts is word_model.counts
    for model, threshold, cause in [
        (nested_model, 1, "answers by containment"),
        (pet_model, None, "threshold must be"),
        (pet_model, [("dog", "cat", True)], "some true pairs and some false"),
        (pet_model, [("dog", "cat")], "pair 1 should be"),
    ]:
        with pytest.raises(doe.InputError, match=cause):
            model.with_threshold(threshold)


def test_labelled_pairs_choose_the_threshold_with_the_best_f1(word_model, rng, tmp_path):
    names = rng.choice(word_model.names, (40, 2))
    names = names[names[:, 0] != names[:, 1]].tolist()
    pairs = [(*pair, bool(rng.random() < 0.4)) for pair in names]
    tried = [word_model.with_threshold(word_model.divergence(*pair)) for pair in names]
    chosen = word_model.with_threshold(iter(pairs))
    assert doe.evaluate(chosen, pairs).f1 == max(doe.evaluate(model, pairs).f1 for model in tried)
    (path := tmp_path / "pairs").write_text("".join(f"{f},{g},{truth}\n" for f, g, truth in pairs))
    assert word_model.with_threshold(path).threshold == chosen.threshold


def test_a_list_of_pairs_is_answered_as_a_file_of_them_is(pet_model, tmp_path):
    (path := tmp_path / "pairs").write_text(
        "".join(f"{f},{g},{truth}\n" for f, g, truth in LABELLED)
    )
    Indexed = namedtuple("Pandas", "Index child parent label")
    for pairs in (LABELLED, np.array(LABELLED), [Indexed(7, *pair) for pair in LABELLED]):
        assert doe.score_pairs(pet_model, pairs) == doe.score_pairs(pet_model, path)
        assert doe.evaluate(pet_model, pairs) == doe.evaluate(pet_model, path)
    assert doe.evaluate(pet_model, LABELLED)[:3] == (1, 1, 1)
    with pytest.warns(doe.InputWarning, match="first at pair 1"):
        scored = doe.score_pairs(pet_model, [("dgo", "cat"), ("dog", "animal")], skip_unknown=True)
    assert [pair.is_a for pair in scored] == [None, True]


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (("dog", "animal"), "pair 1 should be .* and is 'dog'"),
        ([("dog", "animal", 0.7)], "True or False"),
        ([("dog", "animal", 1), ("dgo", "cat", 0)], "pair 2: unknown concept 'dgo'"),
        ([], "there are no pairs"),
        (5, "the path of a file, or a list"),
    ],
)
def test_a_bad_list_of_pairs_is_named(pet_model, pairs, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.evaluate(pet_model, pairs)
