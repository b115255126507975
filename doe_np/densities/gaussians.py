"""What is a concept? A Gaussian density: narrow for "poodle", broad for "animal".

Covariances are diagonal, so a Gaussian in d dimensions is two vectors of length d: the mean `mu`
and the log variances `log_var`. Storing the logarithm keeps a variance positive whatever step the
optimiser takes. Every function here broadcasts over leading axes. `Floats` and `Ints`, here and
later, are just NumPy arrays, and "the paper" is Athiwaratkun and Wilson's.

Read next: divergence.py, on scoring how far one Gaussian is from lying inside another.
"""

import numpy as np

from doe_np.support.arrays import Floats

LOG_2PI = float(np.log(2 * np.pi))


def log_volume(log_var: Floats) -> Floats:
    """log det of the covariance: the paper's measure of how general a concept is (Figure 4)."""
    return np.sum(log_var, axis=-1)


def log_density(x: Floats, mu: Floats, log_var: Floats) -> Floats:
    """log N(x; mu, var). We stay in logs because a peak in 50 dimensions can be 1e87."""
    # The squared distance from mu, counted in standard deviations, is named after Mahalanobis.
    mahalanobis = np.sum((x - mu) ** 2 / np.exp(log_var), axis=-1)
    return -0.5 * (mu.shape[-1] * LOG_2PI + log_volume(log_var) + mahalanobis)


def half_axes(log_var: Floats, log_eta: float) -> Floats:
    """The half-axes of a level set: the ellipsoid where the density is above some height, eta.

    This is what pictures draw. Setting log_density to log eta shows that mahalanobis is `room` at
    the edge. All are 0 if even the peak is not above eta.
    """
    room = -2 * log_eta - log_var.shape[-1] * LOG_2PI - log_volume(log_var)
    return np.exp(log_var / 2) * np.sqrt(np.maximum(room, 0))[..., None]
