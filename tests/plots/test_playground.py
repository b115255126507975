import drawn
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import doe_np as doe
from doe_np.densities.gaussians import log_density
from doe_np.plots.playground import Playground


@pytest.fixture
def playground():
    return Playground(FigureCanvasAgg(Figure(figsize=(11, 6.4))).figure)


def drag(playground, start, end):
    canvas, to_screen = playground.figure.canvas, playground.plane.transData.transform
    for kind, point in [("button_press", start), ("motion_notify", end), ("button_release", end)]:
        event = MouseEvent(f"{kind}_event", canvas, *to_screen(point), button=1)
        canvas.callbacks.process(event.name, event)


def titles(playground):
    return " ".join(ax.get_title("left") for ax in playground.figure.axes)


def test_dragging_and_stretching_change_the_terms_and_the_verdict(playground):
    assert "f is not inside g" in titles(playground)
    drag(playground, playground.mu[0], (-0.5, 0))
    np.testing.assert_allclose(playground.mu[0], (-0.5, 0), atol=0.03)
    assert "f is inside g" in titles(playground)
    drag(playground, playground.handles()[0, 1], (2.5, 0))
    np.testing.assert_allclose(np.exp(playground.log_var[0] / 2), (3, 0.6), atol=0.03)
    (mu_f, mu_g), (log_var_f, log_var_g) = playground.mu, playground.log_var
    assert f"= {doe.kl(mu_f, log_var_f, mu_g, log_var_g):.2f} nats" in titles(playground)
    assert "f is not inside g" in titles(playground)
    gradient = (mu_f - mu_g) / np.exp(log_var_g)
    assert f"mu_f {gradient[0]:.2f} {gradient[1]:.2f}" in " ".join(
        playground.readout.get_text().split()
    )


def test_the_ellipses_bars_and_arrows_follow_a_drag(playground):
    drag(playground, playground.mu[0], (-3, 2))
    mu, log_var, plane = playground.mu, playground.log_var, playground.plane
    assert [text.get_text() for text in plane.texts] == ["f", "g"]
    for concept, (ellipse, label) in enumerate(zip(plane.patches, plane.texts, strict=True)):
        heights = log_density(drawn.outline(ellipse), mu[concept], log_var[concept])
        np.testing.assert_allclose(heights, playground.level.val)
        np.testing.assert_allclose(label.get_position(), mu[concept], atol=0.3)
    bars = drawn.bar_ends(playground.figure.axes[1])
    offset, var_g = mu[0] - mu[1], np.exp(log_var[1])
    assert bars["mahalanobis"] == pytest.approx(np.sum(offset**2 / var_g) / 2)
    assert sum(bars.values()) == pytest.approx(doe.kl(mu[0], log_var[0], mu[1], log_var[1]))
    (arrows,) = plane.collections
    np.testing.assert_allclose(arrows.get_offsets()[0], mu[0])
    downhill = -offset / var_g
    assert np.arctan2(arrows.V[0], arrows.U[0]) == pytest.approx(np.arctan2(*downhill[::-1]))


def test_a_click_on_nothing_moves_nothing_and_a_handle_stays_in_reach(playground):
    before = playground.handles()
    drag(playground, (-5, 4), (0, 0))
    np.testing.assert_array_equal(playground.handles(), before)
    drag(playground, before[1, 2], (0, -50))
    drag(playground, before[0, 0], (50, 50))
    assert np.all(np.abs(playground.mu) <= 6) and np.all(playground.log_var > -5)


def test_an_empty_level_set_is_called_empty(playground):
    playground.level.set_val(-2)
    assert "f is not inside g; g is empty" in titles(playground)
    assert [ellipse.width > 0 for ellipse in playground.plane.patches] == [True, False]
