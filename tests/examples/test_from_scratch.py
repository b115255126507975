"""The one-file version and the package are the same method."""

import runpy
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import drawn
import numpy as np
import pytest

import doe_np as doe
from doe_np.densities.diagonal import Diagonal
from doe_np.densities.kl import KL
from doe_np.learning.adam import Adam
from doe_np.learning.loop import Ordering
from doe_np.learning.losses import order_loss
from doe_np.learning.minibatch import Objective

SCRIPT = Path(__file__).parents[2] / "examples" / "from_scratch.py"


@pytest.fixture(scope="module")
def scratch():
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


def test_the_same_batches_give_the_same_weights_as_the_package(scratch):
    is_a, start, epochs = (
        scratch.truth_table(),
        scratch.initial_weights(np.random.default_rng(0)),
        60,
    )
    plain = start.copy()
    losses = scratch.train(plain, is_a, np.random.default_rng(1), epochs)

    rng = np.random.default_rng(1)
    batches = [batch for _ in range(epochs) for batch in scratch.batches(is_a, rng)]
    loss = partial(order_loss, gamma=scratch.GAMMA, margin=scratch.MARGIN)
    task = Ordering(Objective(Diagonal(scratch.DIM, unit_means=False), KL, loss), None, None, 0)
    adam = Adam(start.copy(), np.full(len(batches), scratch.RATE))
    total = sum(
        task.learn((np.vstack([true, false]), np.zeros(len(false), np.int64)), adam)
        for true, false in batches
    )
    assert np.abs(plain - start).max() > 1
    # The two put Adam's epsilon on either side of the correction, and differ in nothing else.
    np.testing.assert_allclose(plain, adam.weights, atol=1e-5)
    assert losses.sum() == pytest.approx(total, rel=1e-6)


def test_its_true_pairs_are_the_packages(scratch):
    hierarchy = doe.Hierarchy.from_edges(scratch.PARENT.items())
    own = {(scratch.NAMES[f], scratch.NAMES[g]) for f, g in np.argwhere(scratch.truth_table())}
    assert {(f, g) for f, g in own if f != g} == {
        (hierarchy.names[f], hierarchy.names[g]) for f, g in hierarchy.closure
    }


def test_each_panel_draws_its_weights_with_each_name_at_its_ellipse(scratch, rng):
    before, after = rng.normal(size=(2, len(scratch.NAMES), 2 * scratch.DIM))
    panels = {ax.get_title(): ax for ax in scratch.before_and_after(before, after).axes}
    for title, weights in (("Before training", before), ("After training", after)):
        ax, (mu, log_var) = panels[title], np.hsplit(weights, 2)
        assert [text.get_text() for text in ax.texts] == list(scratch.NAMES)
        for concept, (ellipse, label) in enumerate(zip(ax.patches, ax.texts, strict=True)):
            deviations = (drawn.outline(ellipse) - mu[concept]) / np.exp(log_var[concept] / 2)
            np.testing.assert_allclose(np.linalg.norm(deviations, axis=1), 3)
            assert drawn.radii(ellipse, label.get_position()) < 1.1


def test_a_wrong_gradient_stops_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spoilt = SCRIPT.read_text(encoding="utf-8").replace("(1 - trace - mahalanobis)", "(1 - trace)")
    with pytest.raises(SystemExit, match="disagrees"):
        exec(spoilt, {"__name__": "__main__"})


def test_it_runs_without_the_package_and_answers_every_pair_rightly(python, tmp_path):
    run = f"runpy.run_path({str(SCRIPT)!r}, run_name='__main__')"
    printed = python("-c", f"import runpy, sys; sys.modules.update(doe_np=None, numba=None); {run}")
    assert "of all 121 pairs: 0" in printed and (tmp_path / "from_scratch.png").exists()
