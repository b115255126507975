"""The closed forms, judged by quadrature."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import doe_np as doe
from doe_np.densities.elk import ELK
from doe_np.densities.kl import KL
from doe_np.densities.renyi import renyi_divergence
from doe_np.densities.reverse import REVERSE_KL

REFERENCE = (0, 0, 1, np.log(4))
gaussians = st.tuples(st.floats(-1.5, 1.5), st.floats(-0.2, 0.2))


def integral(integrand, f, g):
    """Of integrand(log f, log g) over the line."""
    x = np.linspace(-60, 60, 12001)
    logs = (stats.norm.logpdf(x, mu, np.exp(log_var / 2)) for mu, log_var in (f, g))
    return integrate.simpson(integrand(*logs), x=x)


@given(gaussians, gaussians)
def test_kl_matches_quadrature(f, g):
    expected = integral(lambda a, b: np.exp(a) * (a - b), f, g)
    assert doe.kl(*f, *g) == pytest.approx(expected, abs=1e-8)


@given(gaussians, gaussians)
def test_elk_matches_quadrature(f, g):
    assert doe.elk(*f, *g) == pytest.approx(-2 * np.log(integral(lambda a, b: np.exp(a + b), f, g)))


@given(gaussians, gaussians, st.sampled_from([-0.5, 0.1, 0.5, 0.9, 1.5, 2]))
def test_renyi_matches_quadrature(f, g, alpha):
    inner = integral(lambda a, b: np.exp(alpha * a + (1 - alpha) * b), f, g)
    expected = np.log(inner) / (alpha * (alpha - 1))
    assert doe.renyi(*f, *g, alpha=alpha) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("divergence", "expected"),
    [
        (KL, [0.443147, -0.25, -0.375, 0.25]),
        (REVERSE_KL, [1.306853, -1, -2, 1.5]),
        (renyi_divergence(0), [1.306853, -1, -2, 1.5]),
        (renyi_divergence(0.5), [0.646287, -0.4, -0.64, 0.44]),
        (renyi_divergence(2), [0.278098, -0.142857, -0.204082, 0.132653]),
        (ELK, [3.647315, -0.4, 0.16, 0.64]),
    ],
)
def test_kernels_give_the_numbers_worked_by_hand(divergence, expected, one_pair):
    batch = one_pair(*REFERENCE)
    d_mu, d_log_var = divergence.gradients(batch, np.ones(1))
    found = [divergence.values(batch)[0], d_mu[0, 0, 0], *d_log_var[0, :, 0]]
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("alpha", "limit"), [(1 - 1e-12, KL), (1 + 1e-12, KL), (1e-12, REVERSE_KL)]
)
def test_renyi_keeps_its_digits_near_its_limits(alpha, limit, one_pair):
    batch = one_pair(*REFERENCE)
    assert doe.renyi(*REFERENCE, alpha=alpha) == pytest.approx(limit.values(batch)[0], abs=1e-9)
    assert renyi_divergence(alpha).values(batch) == pytest.approx(limit.values(batch), abs=1e-9)


@pytest.mark.parametrize(("alpha", "pair"), [(2, (1, np.log(4), 0, 0)), (-1, REFERENCE)])
def test_renyi_is_infinite_outside_its_domain_and_steps_lead_back(alpha, pair, one_pair):
    divergence, batch = renyi_divergence(alpha), one_pair(*pair)
    assert doe.renyi(*pair, alpha=alpha) == divergence.values(batch)[0] == np.inf
    d_mu, d_log_var = divergence.gradients(batch, np.ones(1))
    assert not d_mu.any()
    log_var_f, log_var_g = batch.log_var - d_log_var[0]
    assert np.isfinite(doe.renyi(pair[0], log_var_f, pair[2], log_var_g, alpha=alpha))


@pytest.mark.parametrize("formula", [doe.kl, doe.elk, doe.renyi])
def test_formulas_add_over_dimensions_and_broadcast(formula, rng):
    f, g = rng.normal(size=(2, 4, 1, 3)), rng.normal(size=(2, 5, 3))
    table = formula(*f, *g)
    assert table.shape == (4, 5)
    assert table[1, 2] == pytest.approx(sum(formula(*f[:, 1, 0, i], *g[:, 2, i]) for i in range(3)))


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        (([0, 0], [0, 0], [0, 0, 0], [0, 0, 0]), "do not broadcast"),
        ((0, np.nan, 0, 0), "log_var_f must be finite"),
        ((0, 0, "dog", 0), "mu_g must be an array of numbers"),
    ],
)
def test_formulas_name_bad_input(blocks, cause):
    with pytest.raises(doe.InputError, match=cause):
        doe.kl(*blocks)
