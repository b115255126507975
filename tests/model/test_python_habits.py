"""A model as a collection, a matrix, a frame and a notebook's output."""

import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import doe_np as doe
from doe_np.model import matrices

NAMES = ["dog.n.01", "dog.n.02", "cat.n.01", "<b>&"]
MEANS, VARIANCES = np.arange(8.0).reshape(4, 2), np.array([[1, 2], [3, 4], [0.5, 1], [9, 9]])


@pytest.fixture
def model():
    return doe.from_arrays(NAMES, MEANS, np.log(VARIANCES))


def test_a_model_is_a_collection_of_gaussians_by_name(model):
    assert len(model) == 4 and list(model) == NAMES and list(reversed(model)) == NAMES[::-1]
    assert [x in model for x in ("dog", "cat.n.01", "owl", None, [])] == [1, 1, 0, 0, 0]
    cat = model["cat"]
    assert cat.name == "cat.n.01" and cat.mean.tolist() == [4, 5]
    np.testing.assert_allclose(cat.covariance, [[0.5, 0], [0, 1]])
    cat.mean[:] = 0
    assert model["cat"].mean.tolist() == [4, 5]
    assert model.index("cat") == 2 and model.index(iter(["<b>&", "cat"])).tolist() == [3, 2]
    assert model.means[model.index([])].shape == (0, 2)
    for ask in (model.__getitem__, model.index, model.divergence_matrix):
        with pytest.raises(doe.InputError, match=r"2 concepts.*\n  dog.n.01\n  dog.n.02"):
            ask("dog")
        with pytest.raises(doe.InputError, match="unknown concept 'owl'"):
            ask("owl")


def test_a_label_that_two_concepts_share_is_in_the_model():
    hierarchy = doe.Hierarchy(["a [1]", "a [2]"], [], {"label": ["a", "a"]})
    assert "a" in doe.from_arrays(hierarchy.names, MEANS[:2], -VARIANCES[:2], hierarchy)


def test_a_tilted_gaussian_has_its_whole_covariance():
    covariances = np.array([[[2, 1], [1, 2]], [[1, -0.5], [-0.5, 3]]])
    model = doe.from_arrays(["f", "g"], MEANS[:2], covariances, full=True)
    np.testing.assert_allclose(model["g"].covariance, covariances[1], rtol=1e-6)
    assert model.divergence_matrix()[0, 1] == pytest.approx(model.divergence("f", "g"))
    assert len(model.to_frame()) == 2


def test_the_matrix_has_specifics_down_and_generals_across(pet_model, nested_model, monkeypatch):
    monkeypatch.setattr(matrices, "SPECIFICS_AT_ONCE", 2)
    monkeypatch.setattr(matrices, "CONCEPTS_AT_ONCE", 3)
    for model in (pet_model, nested_model):
        expected = np.array([model.divergence(name, model.names) for name in model])
        matrix = model.divergence_matrix()
        np.testing.assert_allclose(matrix, expected, rtol=1e-4)
        np.testing.assert_array_equal(matrix.diagonal(), expected.diagonal())
        some = model.divergence_matrix(["cat", "dog", "cat"], "animal")
        np.testing.assert_allclose(some, expected[[2, 0, 2], 3:4], rtol=1e-4)
        assert model.divergence_matrix([], None).shape == (0, 5)


def test_a_matrix_takes_little_more_than_its_own_memory_or_is_refused(rng, monkeypatch):
    model = doe.from_arrays(range(2000), *rng.normal(size=(2, 2000, 3)))
    monkeypatch.setattr(matrices, "SPECIFICS_AT_ONCE", 100)
    tracemalloc.start()
    size = model.divergence_matrix().nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * size
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=size - 1))
    with pytest.raises(doe.InputError, match="2,000 by 2,000 divergences needs"):
        model.divergence_matrix()


def test_the_frame_is_the_exported_table(tmp_path, monkeypatch):
    hierarchy = doe.Hierarchy(NAMES, [], {"id": list("wxyz")})
    model = doe.from_arrays(NAMES, MEANS, np.log(VARIANCES), hierarchy)
    model.export(tmp_path / "table.csv")
    frame, exported = model.to_frame(), pd.read_csv(tmp_path / "table.csv", index_col="name")
    pd.testing.assert_frame_equal(frame, exported, check_dtype=False)
    frame.loc["cat.n.01", "mean_1"] = -1
    assert model["cat"].mean[0] == 4
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(doe.InputError, match="pip install pandas"):
        model.to_frame()


def test_a_notebook_shows_how_it_answers_with_names_escaped(model, pet_model, nested_model):
    page = model._repr_html_()
    assert "4 concepts in 2 dimensions" in page and "No threshold" in page and "<b>" not in page
    broadest, narrowest = page.split("Broadest")[1].split("Narrowest")
    assert "&lt;b&gt;&amp;; dog.n.02" in broadest and "cat.n.01; dog.n.01" in narrowest
    assert f"divergence of {pet_model.threshold:.4g}" in pet_model._repr_html_()
    assert "log_eta = -12" in nested_model._repr_html_()
