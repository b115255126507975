"""Eq. 2, judged by searching f's level set for a point that is outside g's."""

import numpy as np
import pytest
from scipy import optimize

import doe_np as doe
from doe_np.densities.encapsulation import encapsulation
from doe_np.densities.gaussians import log_density

REFERENCE = (0, 0), (1, np.log(4))


def brute_force(mu_f, log_var_f, mu_g, log_var_g, log_eta, rng):
    """How far above eta g is, in logs, at its lowest on f's level set. None if that is empty."""
    height = log_density(mu_f, mu_f, log_var_f) - log_eta
    if height <= 0:
        return None

    def g_on_edge(direction):
        unit = direction / np.linalg.norm(direction, axis=-1, keepdims=True)
        x = mu_f + unit * np.sqrt(2 * height * np.exp(log_var_f))
        return log_density(x, mu_g, log_var_g) - log_eta

    directions = rng.normal(size=(3000, len(mu_f)))
    starts = directions[np.argsort(g_on_edge(directions))[:2]]
    return min(optimize.minimize(g_on_edge, start).fun for start in starts)


@pytest.mark.parametrize("dim", [1, 2, 6])
def test_agrees_with_brute_force(dim, rng):
    seen = set()
    for case in range(150):
        mu_f, mu_g = rng.normal(0, 0.8 / dim**0.5, (2, dim))
        log_var_f, log_var_g = (
            rng.normal(0, 0.5, (2, dim)) + rng.choice([-0.8, 0.8]) * np.c_[[-1, 1]]
        )
        if case % 3 == 0:  # no offset along f's relatively longest axis is the awkward case
            longest = np.argmax(log_var_f - log_var_g)
            mu_f[longest] = mu_g[longest]
        blocks, log_eta = (mu_f, log_var_f, mu_g, log_var_g), -dim - rng.exponential(3 * dim) + dim
        slack = brute_force(*blocks, log_eta, rng)
        g_height = log_density(mu_g, mu_g, log_var_g) - log_eta
        assert doe.encapsulates(*blocks, log_eta=log_eta) == (slack is None or slack >= 0)
        if slack is not None and g_height > 0:
            reach = np.exp(encapsulation(log_eta).terms(*blocks)["log_reach"])
            assert reach**2 == pytest.approx(1 - slack / g_height, rel=1e-5)
        seen.add("f empty" if slack is None else "g empty" if g_height <= 0 else bool(slack >= 0))
    assert seen == {"f empty", "g empty", True, False}


def ball(radius, dim, log_eta):
    """The log variances of a Gaussian whose level set is a ball of this radius."""
    edge = np.eye(dim)[0] * radius
    above_eta = lambda v: log_density(edge, 0 * edge, np.full(dim, v)) - log_eta  # noqa: E731
    return np.full(dim, optimize.brentq(above_eta, -20, np.log(radius**2 / dim)))


@pytest.mark.parametrize(("dim", "offset"), [(2, 0.5), (6, 0.3)])
def test_nesting_on_each_axis_is_not_enough(dim, offset):
    small, unit = ball(0.4, dim, -12), ball(1, dim, -12)
    assert offset + 0.4 < 1 < offset * dim**0.5 + 0.4
    assert not doe.encapsulates(np.full(dim, offset), small, 0, unit, log_eta=-12)
    assert doe.encapsulates(np.eye(dim)[0] * offset, small, 0, unit, log_eta=-12)


@pytest.mark.parametrize(
    ("eta", "f_in_g", "g_in_f"),
    [(0.0723, True, False), (0.0725, False, False), (0.3, False, True), (0.5, True, True)],
)
def test_the_order_depends_on_the_level(eta, f_in_g, g_in_f):
    f, g = REFERENCE
    assert doe.encapsulates(*f, *g, log_eta=np.log(eta)) is f_in_g
    assert doe.encapsulates(*g, *f, log_eta=np.log(eta)) is g_in_f


def test_everything_is_inside_itself_and_inside_anything_at_eta_zero(rng):
    f, g = rng.normal(size=(2, 2, 50, 4))
    assert doe.encapsulates(*f, *f, log_eta=-9).all()
    assert doe.encapsulates(*f, *g, log_eta=-np.inf).all()
    with pytest.raises(doe.InputError, match="log_eta"):
        doe.encapsulates(*f, *g, log_eta=np.nan)


@pytest.mark.parametrize(("empty", "upstream"), [(0, -1.0), (1, 1.0)])
def test_an_empty_set_that_costs_something_is_narrowed(empty, upstream, one_pair):
    batch = one_pair(0, 20 * (empty == 0), 1, 20 * (empty == 1))
    _, d_log_var = encapsulation(-6).gradients(batch, np.array([upstream]))
    assert d_log_var[0, empty, 0] > 0 == d_log_var[0, 1 - empty, 0]
