import numpy as np
import pytest
from scipy import stats

from doe_np.densities.gaussians import half_axes, log_density, log_volume


def test_density_and_volume_match_scipy(rng):
    x, mu, log_var = rng.normal(size=(3, 4))
    covariance = np.diag(np.exp(log_var))
    assert log_density(x, mu, log_var) == pytest.approx(
        stats.multivariate_normal(mu, covariance).logpdf(x)
    )
    assert log_volume(log_var) == pytest.approx(np.linalg.slogdet(covariance)[1])


def test_the_density_is_eta_at_the_end_of_each_half_axis(rng):
    mu, log_var = rng.normal(size=(2, 3))
    ends = mu + np.diag(half_axes(log_var, -9))
    assert log_density(ends, mu, log_var) == pytest.approx([-9] * 3)


def test_a_level_above_the_peak_has_no_set():
    assert not half_axes(np.zeros(2), log_eta=0).any()
