"""A family of density arrives in its own file, is registered in one line, and works everywhere.

This one stores precisions, under another name and in another width than the package's families.
"""

from functools import partial
from typing import NamedTuple

import drawn
import numpy as np
import pytest

import doe_np as doe
from doe_np.densities.divergence import Divergence
from doe_np.densities.families import FAMILIES
from doe_np.densities.family import Ellipses, Family
from doe_np.densities.gaussians import half_axes
from doe_np.densities.named import diagonal_divergence
from doe_np.experiments import train_and_test
from doe_np.learning.gradcheck import examine
from doe_np.plots import draw_ellipses
from doe_np.plots.pages import model_figure


class RoundBatch(NamedTuple):
    pairs: np.ndarray
    centre: np.ndarray
    sharpness: np.ndarray  # (concepts, 1): the log of the one precision

    @property
    def densities(self):
        return self.centre, self.sharpness


def as_diagonal(centre, sharpness):
    return centre, np.broadcast_to(-sharpness, centre.shape)


def terms(divergence, *blocks):
    return divergence.terms(*as_diagonal(*blocks[:2]), *as_diagonal(*blocks[2:]))


def kl_forward(batch, out):
    blocks = [table[side] for side in batch.pairs.T for table in batch.densities]
    out[:] = sum(terms(diagonal_divergence("kl", None), *blocks).values())


def kl_backward(batch, upstream, d_centre, d_sharpness):
    (f, g), d = batch.pairs.T, batch.centre.shape[1]
    offset, precision = batch.centre[f] - batch.centre[g], np.exp(batch.sharpness)
    trace = d * precision[g] / precision[f]
    mahalanobis = np.sum(offset**2, axis=1, keepdims=True) * precision[g]
    scale = upstream[:, None, None]
    d_centre[:] = scale * np.stack([offset, -offset], axis=1) * precision[g][:, None]
    d_sharpness[:] = scale * np.stack([d - trace, trace + mahalanobis - d], axis=1) / 2


class Round(Family):
    batch_type = RoundBatch

    def __init__(self, dim, unit_means):
        self.dim, self.width = dim, dim + 1
        self.tables, self.derived = {"centre": dim, "sharpness": 1}, {}

    def forward(self, weights, centre, sharpness):
        centre[:], sharpness[:] = np.hsplit(weights, [self.dim])

    def derive(self, *tables):
        pass

    def backward(self, weights, d_centre, d_sharpness, d_weights):
        d_weights[:] = np.hstack([d_centre, d_sharpness])

    def initial_weights(self, concept_count, beta, rng):
        weights = rng.normal(0, self.dim**-0.5, (concept_count, self.width)).astype(np.float32)
        weights[:, -1] = -np.log(beta)
        return weights

    def weights_of(self, densities):
        return np.hstack(densities)

    def divergence(self, name, parameter=None):
        named = partial(terms, diagonal_divergence(name, parameter))
        return Divergence(name, named, kl_forward, kl_backward)

    def covariances(self, densities):
        return np.exp(-densities[1])[:, :, None] * np.eye(self.dim)

    def log_variances(self, densities):
        return as_diagonal(*densities)[1]

    def log_volumes(self, densities):
        return -self.dim * densities[1][:, 0]

    def ellipses(self, densities, plane, log_eta):
        log_var = self.log_variances(densities)
        axes = np.exp(log_var / 2) if log_eta is None else half_axes(log_var, log_eta)
        return Ellipses(axes[:, plane], np.full(len(axes), 30.0))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(FAMILIES, "round", Round)


@pytest.fixture
def model(pets):
    return doe.train(pets, variances="round", dim=3, epochs=400, progress=False)


def test_its_gradients_are_checked_by_its_own_names(rng):
    findings, faults = examine(Round(3, False).divergence("kl"), Round(3, False), rng)
    assert not faults and {block for block, _, _ in findings} == {
        f"{table}_{who}" for table in ("centre", "sharpness") for who in "fg"
    }


def test_it_trains_answers_saves_and_exports(model, tmp_path):
    model.save(tmp_path / "model")
    model = doe.load(tmp_path / "model")
    assert model.report().f1 == 1 and set(model.ancestors("dog")) == {"mammal", "animal"}
    dog, cat = ((model.means[at], model.log_variances[at]) for at in (0, 2))
    assert model.explain("dog", "cat").divergence == pytest.approx(doe.kl(*dog, *cat))
    assert model.log_volume("dog") == pytest.approx(dog[1].sum())
    model.export(tmp_path / "model.txt")
    model.export(tmp_path / "model.csv")
    assert "centre_3,sharpness_1\n" in (tmp_path / "model.csv").read_text(encoding="utf-8")


def test_it_grows_resumes_and_is_tested_on_held_out_pairs(model, wordnet, tmp_path):
    more = doe.Hierarchy.from_edges([("pug", "dog")])
    options = {"init_from": model, "epochs": 400, "checkpoint": tmp_path / "run"}
    grown, resumed = (doe.train(more, resume=flag, **options) for flag in (False, True))
    assert grown.is_a("pug", "animal") and np.array_equal(grown.means[:5], model.means)
    np.testing.assert_array_equal(grown.means, resumed.means)
    options = {"variances": "round", "dim": 10, "epochs": 60, "batch_size": 50, "progress": False}
    assert (
        train_and_test(wordnet.subtree("feline.n.01"), protocol="honest", **options).accuracy > 0.7
    )


def test_it_is_drawn_with_its_own_ellipses(model):
    drawn.assert_overview(model_figure(model), model, model.names)
    drawn.assert_depths(*model_figure(model, kind="depth").axes, model, model.names)
    drawn.assert_matrix(*model_figure(model, kind="matrix").axes, model, model.names)
    (ax,) = model_figure(model, kind="ellipses").axes
    assert {patch.angle for patch in ax.patches} == {30}
    ax.clear()
    assert "true pairs nest" in draw_ellipses(ax, model, log_eta=-5)
    drawn.assert_ellipses(ax, model, model.names, log_eta=-5)
