"""A model whose ellipses tilt does all that any other does."""

import csv
import itertools

import numpy as np
import pytest
from click.testing import CliRunner

import doe_np as doe
from doe_np.cli import main
from doe_np.experiments.claims import wrong_pairs
from doe_np.plots.pages import model_figure

TILTED = ["full", "low-rank"]
each_family = pytest.mark.parametrize("variances", TILTED)


@pytest.fixture(scope="module", params=TILTED)
def model(request, pets):
    return doe.train(pets, variances=request.param, dim=3, epochs=600, progress=False)


def every_pair(formula, model, **options):
    both = model.means, model.covariances
    return formula(*(each[:, None] for each in both), *both, full=True, **options)


def test_every_question_is_answered_from_the_covariances(model):
    names, table = model.names, every_pair(doe.kl, model)
    assert np.abs(np.triu(model.covariances, 1)).max() > 0 and model.report().f1 == 1
    np.testing.assert_allclose([model.divergence(each, names) for each in names], table, atol=1e-7)
    dog, cat, animal = map(names.index, ("dog", "cat", "animal"))
    expected = {name: table[dog, names.index(name)] for name in ("mammal", "animal")}
    assert model.ancestors("dog") == pytest.approx(expected)
    assert model.descendants("animal")["cat"] == pytest.approx(table[cat, animal])
    assert model.nearest("dog")["cat"] == pytest.approx(table[dog, cat] + table[cat, dog])
    assert model.common_ancestors("dog", "cat") == ["mammal"]
    terms = model.explain("dog", "cat").terms
    spill = np.linalg.solve(model.covariances[cat], model.covariances[dog])
    assert terms["trace"] == pytest.approx(np.trace(spill) / 2)
    assert model.log_volume(names) == pytest.approx(np.linalg.slogdet(model.covariances)[1])
    assert np.exp(model.log_variances[dog]) == pytest.approx(np.diag(model.covariances[dog]), 1e-5)


def test_a_low_rank_model_too_wide_for_one_product_ranks_the_same(pets):
    model = doe.train(pets, variances="low-rank", rank=1, epochs=3, progress=False)
    expected = dict(zip(model.names[1:], every_pair(doe.kl, model)[0, 1:], strict=True))
    assert model.ancestors(model.names[0], top=4) == pytest.approx(expected, rel=1e-4)


def test_covariances_serves_every_model(pet_model, nested_model, word_model):
    for model in (pet_model, nested_model, word_model):
        expected = [np.diag(np.exp(each)) for each in model.log_variances]
        np.testing.assert_allclose(model.covariances, expected, rtol=1e-6)


def test_it_is_saved_whole_and_exported(model, tmp_path):
    model.save(tmp_path / "model.npz")
    again = doe.load(tmp_path / "model.npz")
    assert np.array_equal(again.covariances, model.covariances) and again.settings == model.settings
    model.export(tmp_path / "model.csv")
    with (tmp_path / "model.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    name, table = list(model.parameters.items())[-1]
    assert np.float32(first[f"{name.removesuffix('s')}_2_1"]) == table[0, 1, 0] != 0
    model.export(tmp_path / "model.txt")
    assert (tmp_path / "model.txt").read_text(encoding="utf-8").startswith("5 3\n")


def test_a_file_whose_covariance_is_not_positive_definite_is_refused(model, tmp_path):
    model.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as archive:
        members = dict(archive)
    members["cholesky" if "cholesky" in members else "log_diagonal"][0] = -1000
    np.savez(tmp_path / "model.npz", **members)
    with pytest.raises(doe.InputError, match="not positive definite"):
        doe.load(tmp_path / "model.npz")


def test_it_grows_and_resumes(model, tmp_path):
    more = doe.Hierarchy.from_edges([("pug", "dog")])
    options = {"init_from": model, "epochs": 400, "progress": False}

    def stop(number, _):
        if number == 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        doe.train(more, on_epoch=stop, checkpoint=tmp_path / "run", **options)
    resumed = doe.train(more, checkpoint=tmp_path / "run", resume=True, **options)
    grown = doe.train(more, **options)
    assert grown.is_a("pug", "animal") and np.array_equal(grown.covariances[:5], model.covariances)
    assert np.array_equal(grown.covariances, resumed.covariances)


@each_family
def test_any_number_of_threads_gives_the_same_bits(variances, animals):
    options = {"variances": variances, "dim": 6, "epochs": 2, "batch_size": 2000, "progress": False}
    one, two = (doe.train(animals, threads=threads, **options) for threads in (1, 2))
    assert np.array_equal(one.covariances, two.covariances) and np.array_equal(one.means, two.means)
    assert one.losses[1] < one.losses[0]


@each_family
def test_it_trains_on_renyi(variances, pets):
    options = {"divergence": "renyi", "alpha": 0.9, "dim": 2, "epochs": 600, "progress": False}
    model = doe.train(pets, variances=variances, **options)
    expected = every_pair(doe.renyi, model, alpha=0.9)[0]
    assert model.divergence(model.names[0], model.names) == pytest.approx(expected, abs=1e-4)
    assert model.report().f1 == 1


def test_each_ellipse_is_drawn_three_deviations_out_along_its_own_tilt(rng):
    factors = rng.normal(size=(5, 2, 2))
    means, covariances = rng.normal(size=(5, 2)), factors @ factors.mT
    tree = doe.Hierarchy.from_edges(itertools.pairwise("abcde"))
    model = doe.from_arrays(list("abcde"), means, covariances, tree, full=True)
    (ax,) = model_figure(model, kind="ellipses").axes
    ring = np.exp(1j * np.arange(7.0)).view(float).reshape(-1, 2)
    for patch in ax.patches:
        concept = np.argmin(np.linalg.norm(means - patch.center, axis=1))
        away = patch.get_patch_transform().transform(ring) - means[concept]
        assert np.vecdot(away @ np.linalg.inv(covariances[concept]), away) == pytest.approx(9)
    assert len({tuple(patch.center) for patch in ax.patches}) == 5
    for kind in ("overview", "depth", "matrix"):
        assert model_figure(model, kind=kind).axes


@each_family
def test_nested_tilts_and_is_a_is_containment(variances, pets):
    model = doe.train(pets, preset="nested", variances=variances, epochs=800, progress=False)
    inside = every_pair(doe.encapsulates, model, log_eta=model.log_eta)
    assert np.array_equal([model.is_a(name, model.names) for name in model.names], inside)
    assert wrong_pairs(model) == 0 and model.covariances[:, 0, 1].all()


def test_the_commands_take_the_family_and_its_rank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.tsv").write_text("dog\tmammal\ncat\tmammal\n", encoding="utf-8")
    for line in (
        "train pets.tsv -o pets.npz --variances low-rank --rank 1 --dim 3 --epochs 400",
        "is-a pets.npz dog mammal",
    ):
        assert CliRunner().invoke(main, line, catch_exceptions=False).exit_code == 0
    assert doe.load("pets.npz").parameters["columns"].shape == (3, 1, 3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variances": "full", "dim": 100_000}, r"needs about .* GB.*variances='low-rank'"),
        ({"variances": "low-rank", "dim": 3, "rank": 4}, "rank must be at most dim"),
        ({"variances": "low-rank", "rank": 0}, "rank must be"),
        ({"rank": 2}, "rank has an effect only with"),
        ({"variances": "ful"}, "full"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, cause, pets):
    with pytest.raises(doe.InputError, match=cause):
        doe.train(pets, progress=False, **settings)


def test_covariances_that_cannot_fit_or_are_not_covariances_are_refused():
    wide = doe.from_arrays(["a", "b"], np.zeros((2, 10**6)), -np.ones((2, 10**6)))
    with pytest.raises(doe.InputError, match="covariances needs about 16,000 GB"):
        wide.covariances  # noqa: B018
    with pytest.raises(doe.InputError, match=r"covariances\[1\] is not positive definite"):
        doe.from_arrays(["a", "b"], np.zeros((2, 2)), [np.eye(2), np.ones((2, 2))], full=True)
    with pytest.raises(doe.InputError, match="pass full=True"):
        doe.from_arrays(["a", "b"], np.zeros((2, 2)), [np.eye(2)] * 2)
