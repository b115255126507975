"""The playground's formulas and training are Python's."""

import numpy as np
import pytest

import doe_np as doe
from doe_np.densities.tilted.full import Full
from doe_np.explorer.page import make_page
from doe_np.learning.adam import Adam
from doe_np.learning.gradcheck import central_differences
from doe_np.learning.losses import two_sided_loss
from doe_np.learning.minibatch import Objective, loss_and_gradient

FULL = Full(2, unit_means=False)


@pytest.fixture
def tab(visit, tmp_path):
    make_page("play").saved(tmp_path / "play.html")
    return visit(tmp_path / "play.html", height=1400)


def blocks(handles):
    """Means and covariances, from each Gaussian's centre and the two arms that it is shown with."""
    arms = handles[:, 1:]
    return [each for side in range(2) for each in (handles[side, 0], arms[side].T @ arms[side])]


def test_dragging_shows_pythons_terms_gradient_and_containment(tab, rng):
    corner, verdicts = tab.locator("#plane").bounding_box(), set()
    scale = (corner["width"] - 2) / 12

    def drag(handle, to):
        for act, (x, y) in [("down", tab.evaluate("playground.two.handles()")[handle]), ("up", to)]:
            tab.mouse.move(corner["x"] + (6 + x) * scale, corner["y"] + (4.5 - y) * scale)
            getattr(tab.mouse, act)()

    for handle, to in [(4, (1.5, 1.5)), (2, (1.5, 1.3)), (0, (0, 0.3)), (5, (-2, 0.4))]:
        drag(handle, to)
        shown, handles = tab.evaluate("[playground.two.numbers(), playground.two.handles()]")
        assert handles[handle] == pytest.approx(to, abs=0.05)
        handles = np.reshape(handles, (2, 3, 2))
        handles[:, 1:] -= handles[:, :1]
        expected = central_differences(lambda moved: doe.kl(*blocks(moved), full=True), handles)
        np.testing.assert_allclose(np.reshape(shown["byHandles"], (2, 3, 2)), expected, atol=1e-6)

        factors = np.linalg.cholesky(blocks(handles)[1::2]).reshape(2, 4)
        batch = FULL.batch(np.array([[0, 1]]), (handles[:, 0].copy(), factors))
        tables = [table[side] for side in range(2) for table in batch.densities]
        assert shown["terms"][0] == pytest.approx(FULL.kl.terms(*tables))
        by_factors = np.reshape([each["factor"] for each in shown["gradients"]], (1, 2, 4))
        assert by_factors == pytest.approx(FULL.kl.gradients(batch, np.ones(1))[1])
        reach = FULL.divergence("encapsulation", shown["logEta"]).values(batch)[0]
        assert shown["logReach"] == pytest.approx(reach)
        assert f"{doe.kl(*blocks(handles), full=True):.2f}" in tab.inner_text("#numbers")
        verdicts.add(verdict := tab.inner_text("#verdict"))
        assert verdict == ("f is inside g" if reach <= 0 else "f is not inside g")
    assert len(verdicts) == 2
    tab.fill("#level", "0")
    assert "g is empty" in tab.inner_text("#verdict")


def test_the_keyboard_moves_a_handle(tab):
    before = tab.evaluate("playground.two.handles()")
    for key in ("Space", "ArrowUp"):
        tab.press("#plane", key)
    assert np.subtract(tab.evaluate("playground.two.handles()"), before)[1] == pytest.approx(
        [0, 0.1]
    )


def test_its_training_takes_the_steps_of_the_reading_path(tab, rng):
    is_a = np.array(tab.evaluate("playground.watching.training.isA"))
    weights = rng.normal(size=(len(is_a), 5))
    found = tab.evaluate(
        """(weights) => {
        const { training } = playground.watching;
        training.weights = weights;
        for (let step = 0; step < 20; step++) training.step();
        return training.weights;
    }""",
        weights.tolist(),
    )
    true, false = np.argwhere(is_a), np.argwhere(~is_a & ~np.eye(len(is_a), dtype=bool))
    pairs = np.vstack([true, true, true, false])  # the page counts a true pair three times
    objective = Objective(FULL, FULL.kl, lambda *batch: two_sided_loss(*batch, 2.0, 12.0))
    adam = Adam(weights.copy(), np.linspace(0.06, 0, 900, endpoint=False))
    for _ in range(20):
        gradient = loss_and_gradient(objective, adam.weights, pairs, np.zeros(len(false), int))[1]
        adam.step(np.arange(len(is_a)), gradient)
    np.testing.assert_allclose(found, adam.weights, atol=1e-5)
    assert np.abs(adam.weights - weights).mean() > 0.2


def test_a_typed_hierarchy_trains(tab):
    tab.evaluate("() => { let n = 0; Math.random = () => (++n * 0.618) % 1 }")
    tab.fill("#outline", "pet\n\t<b>dog</b>\r\n\tcat\n\n- mammal\n  - cat\n  - whale")
    tab.click("#train")
    tab.wait_for_selector("text=Step 900 of 900")
    assert "20 of 20 pairs are right" in tab.inner_text("#progress")
    assert tab.evaluate("playground.watching.training.isA.flat().filter(Boolean).length") == 4


def test_an_outline_that_cannot_be_read_says_why(tab):
    for text, cause in [
        ("", "nothing to learn"),
        ("a\nb", "nothing to learn"),
        ("a\n  b\n    a", "“a” ends up under itself"),
        ("a\n    b\n  c", "Line 3 does not line up"),
        ("a\n\tb\n  c", "Line 3 does not line up"),
        ("a\n" + "".join(f" {n}\n" for n in range(30)), "up to 30 concepts"),
    ]:
        tab.fill("#outline", text)
        tab.click("#train")
        assert cause in tab.inner_text("#progress")
