import numpy as np
import pytest

import doe_np as doe
from doe_np.api.presets import PRESETS, choose_settings
from doe_np.experiments.claims import wrong_pairs


def test_the_model_answers_every_pair_of_a_small_hierarchy(pet_model):
    assert wrong_pairs(pet_model) == 0
    assert pet_model.is_a("dog", "animal") is True
    assert pet_model.is_a("animal", "dog") is False
    assert pet_model.log_volume("animal") > pet_model.log_volume("dog")


def test_the_defaults_get_every_pair_of_a_wordnet_subtree_right(wordnet):
    carnivores = wordnet.subtree("carnivore.n.01")
    assert wrong_pairs(doe.train(carnivores, progress=False)) == 0


def test_answers_come_from_the_gaussians_that_the_model_shows(pet_model):
    f, g = (pet_model.names.index(name) for name in ("trout", "mammal"))
    mu, log_var = pet_model.means, pet_model.log_variances
    assert pet_model.divergence("trout", "mammal") == doe.kl(mu[f], log_var[f], mu[g], log_var[g])


def test_questions_take_sequences(pet_model):
    assert pet_model.is_a(["dog", "trout"], np.array(["mammal", "mammal"])).tolist() == [
        True,
        False,
    ]
    assert pet_model.is_a(("dog", "trout"), "mammal").tolist() == [True, False]
    assert pet_model.divergence([], []).shape == (0,)
    with pytest.raises(doe.InputError, match="differ in length: 1 and 2"):
        pet_model.is_a(["dog"], ["cat", "mammal"])
    for name in ("dgo", ["dog", "dgo"], None, 3):
        with pytest.raises(doe.InputError, match="unknown concept"):
            pet_model.is_a(name, "animal")


@pytest.mark.parametrize(
    "settings",
    [
        {"divergence": "reverse-kl"},
        *({"divergence": "renyi", "alpha": alpha} for alpha in (-1, 0, 0.8, 1.2, 3)),
        {"variances": "spherical"},
        {"negatives": {"s1": 1, "s2": 0.5, "s3": 0.5, "s4": 1}},
    ],
    ids=str,
)
def test_each_variant_learns(pets, settings):
    assert wrong_pairs(doe.train(pets, dim=10, progress=False, **settings)) == 0


def test_elk_learns_what_is_related_though_not_which_way(pets):
    model = doe.train(pets, divergence="elk", progress=False)
    assert model.is_a(["dog", "dog", "dog"], ["mammal", "animal", "trout"]).tolist() == [1, 1, 0]


def test_the_ranking_loss_is_driven_down(pets):
    model = doe.train(pets, dim=10, loss="ranking", epochs=1500, progress=False)
    assert model.losses[-50:].mean() < 0.01 * model.losses[:5].mean()


@pytest.mark.parametrize("preset", ["entailment", "compact"])
def test_a_preset_tuned_on_wordnet_trains_long_enough_on_a_small_hierarchy(wordnet, preset):
    model = doe.train(wordnet.subtree("feline.n.01"), preset=preset, progress=False)
    assert model.report(progress=False).f1 > 0.99


@pytest.mark.parametrize("preset", [name for name in PRESETS if name.startswith("paper")])
def test_the_papers_presets_keep_unit_means(pets, preset):
    model = doe.train(pets, preset=preset, epochs=30, progress=False)
    np.testing.assert_allclose(np.linalg.norm(model.means, axis=1), 1, rtol=1e-5)


def test_the_papers_units_are_converted():
    assert (PRESETS["paper-kl"].gamma, PRESETS["paper-kl"].margin) == (225, 1000)
    assert (PRESETS["paper-2d"].gamma, PRESETS["paper-2d"].margin) == (0.5, 50)


def test_without_the_closure_nothing_implied_is_used_and_the_model_remembers_that(pets, tmp_path):
    doe.train(pets, closure=False, dim=10, progress=False).save(tmp_path / "model.npz")
    model, more = doe.load(tmp_path / "model.npz"), doe.Hierarchy.from_edges([("pug", "dog")])
    assert model.is_a("dog", ["mammal", "animal"]).tolist() == [True, False]
    assert model.report().f1 == 1 and "Only the listed edges" in str(model.report())
    grown, closed = (
        doe.train(more, init_from=model, progress=False, **options)
        for options in ({}, {"closure": True})
    )
    assert grown.is_a("pug", ["dog", "mammal"]).tolist() == [True, False]
    assert closed.is_a(["pug", "dog"], "animal").all()


def test_a_seed_decides_the_model_and_watching_does_not_change_it(pets):
    seen = []
    options = {"epochs": 5, "progress": False}
    watched = doe.train(pets, seed=1, on_epoch=lambda *both: seen.append(both), **options)
    np.testing.assert_array_equal(watched.means, doe.train(pets, seed=1, **options).means)
    assert not np.array_equal(watched.means, doe.train(pets, seed=2, **options).means)
    assert [(n, len(model.losses)) for n, model in seen] == [(n, n) for n in range(1, 6)]
    assert not np.array_equal(seen[0][1].means, watched.means)


def test_progress_goes_to_standard_error(pets, capsys):
    doe.train(pets, epochs=3)
    printed = capsys.readouterr()
    assert printed.out == "" and "3/3" in printed.err
    doe.train(pets, epochs=3, progress=False)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"preset": "paper"}, "unknown preset 'paper'; choose from paper-kl"),
        ({"dims": 3}, "unknown setting 'dims'"),
        ({"dim": 0}, "dim must be"),
        ({"dim": 2.5}, "dim must be"),
        ({"epochs": True}, "epochs must be"),
        ({"seed": -1}, "seed must be"),
        ({"threads": 0}, "threads must be"),
        ({"margin": np.nan}, "margin must be"),
        ({"beta": 0}, "beta must be above 0"),
        ({"beta": 1e-60}, "beta must lie"),
        ({"learning_rate": "fast"}, "learning_rate must be"),
        ({"learning_rate": 1e4, "epochs": 50}, "overflowed; try a learning_rate"),
        ({"closure": "no"}, "closure must be True or False"),
        ({"divergence": "renyi"}, "alpha must be"),
        ({"alpha": 0.5}, "only with divergence='renyi'"),
        ({"negatives": {"s9": 1}}, "unknown kind of false pair 's9'"),
        ({"negatives": {"s1": -1}}, "0 or more"),
        ({"negatives": {}}, "negatives is empty"),
        ({"negatives": "s1"}, "a mapping"),
        ({"dim": 1, "unit_means": True}, "dim=1"),
        ({"preset": "nested", "batch_size": 5}, "batch_size has no effect"),
        ({"preset": "nested", "divergence": "kl"}, "divergence has no effect"),
        ({"preset": "nested", "variances": "none"}, "needs variances"),
        ({"loss": "ratio", "gamma": 0}, "needs a gamma above 0"),
        ({"preset": "compact", "divergence": "elk"}, "cannot be used with elk"),
        ({"log_eta": -5}, "use preset='nested'"),
        ({"on_epoch": True}, "on_epoch must be a function"),
        ({"preset": "nested", "closure": False}, "needs the closure"),
        ({"preset": "nested", "log_eta": 50}, "start out empty"),
    ],
    ids=str,
)
def test_a_bad_setting_is_named(pets, settings, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.train(pets, **{"progress": False} | settings)


def test_there_must_be_a_hierarchy_with_edges(pets):
    with pytest.raises(doe.InputError, match="from_edges"):
        doe.train([("dog", "mammal")])
    with pytest.raises(doe.InputError, match="nothing to learn"):
        doe.train(pets.subtree("dog"))


@pytest.mark.parametrize(("name", "value"), [("gamma", 1e39), ("margin", 1e39), ("epochs", 10**20)])
def test_an_absurd_setting_is_refused_by_name(pets, name, value):
    with pytest.raises(doe.InputError, match=f"^{name} must"):
        doe.train(pets, progress=False, **{name: value})


@pytest.mark.parametrize("preset", ["link-prediction", "link-prediction-small"])
def test_link_prediction_implies_no_closure(pets, preset):
    implied, stated = (
        doe.train(pets, preset=preset, epochs=2, progress=False, **options)
        for options in ({}, {"closure": False})
    )
    assert implied.settings.closure is False and np.array_equal(implied.means, stated.means)
    assert doe.train(pets, preset=preset, epochs=1, progress=False, closure=True).settings.closure


def test_evaluate_follows_a_preset_that_implies_no_closure(wordnet):
    cats = wordnet.subtree("feline.n.01")
    scores = doe.evaluate(cats, preset="link-prediction", epochs=1, progress=False)
    assert f"Trained on {len(cats.edges)} true pairs" in str(scores)


def test_compact_starts_narrow_for_a_crowd_of_any_family():
    def chosen(concepts, **overrides):
        return choose_settings("compact", 7 * concepts, overrides, concepts)

    crowded = chosen(10_000, variances="full", dim=2)
    assert (crowded.beta, crowded.batch_size, crowded.epochs) == (1e-14, 500, 214)
    assert chosen(10_000, variances="full", dim=2, beta=0.5, epochs=3) == crowded.but(
        beta=0.5, epochs=3
    )
    roomy = chosen(1000, variances="full", dim=2), chosen(10_000, variances="low-rank")
    for variances in ("diagonal", "spherical"):
        assert chosen(10_000, variances=variances, dim=2) == crowded.but(variances=variances)
    for settings in roomy:
        assert (settings.beta, settings.batch_size) == (1e-6, 2000)


def test_advice_names_the_setting_that_was_used_and_no_preset(pets):
    advice = str(doe.train(pets, gamma=0, epochs=1, progress=False).with_threshold(0).report())
    assert "gamma=0" in advice and "preset" not in advice


def test_a_model_whose_names_have_unseen_marks_answers_to_them_without():
    hierarchy = doe.Hierarchy.from_edges([("big\xa0cat", "ani\u200bmal")])
    assert [hierarchy.concept(name) for name in ("big cat", "animal", "big\xa0cat")] == [0, 1, 0]
