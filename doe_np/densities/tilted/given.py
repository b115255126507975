"""Covariance matrices that a user gives, checked and turned into the full family's table."""

import numpy as np

from doe_np.support.arrays import Floats
from doe_np.support.errors import InputError

ASYMMETRY = 1e-5  # in a correlation, which forgives a matrix that was worked out in float32


def cholesky_table(name: str, covariances: Floats) -> Floats:
    """From finite (..., d, d) in float64, the factors as (..., d * d)."""
    if covariances.ndim < 2 or covariances.shape[-1] != covariances.shape[-2]:
        raise InputError(
            f"with full=True, {name} must have shape (..., d, d); got {covariances.shape}"
        )
    d, variances = covariances.shape[-1], np.diagonal(covariances, axis1=-2, axis2=-1)
    _refuse(np.any(variances <= 0, axis=-1), name, "positive definite: a variance is 0 or less")
    deviations = np.sqrt(variances)
    correlations = covariances / deviations[..., :, None] / deviations[..., None, :]
    is_lopsided = np.any(np.abs(correlations - correlations.mT) > ASYMMETRY, axis=(-2, -1))
    _refuse(is_lopsided, name, "symmetric; if it is a Cholesky factor L, pass L @ L.T")
    correlations = (correlations + correlations.mT) / 2
    # Rounding can leave a singular matrix with a tiny eigenvalue above 0, and a huge inverse.
    is_flat = np.linalg.eigvalsh(correlations)[..., 0] <= 4 * d * np.finfo(float).eps
    _refuse(is_flat, name, "positive definite: in some direction its variance is 0 or less")
    factors = deviations[..., :, None] * np.linalg.cholesky(correlations)
    return factors.reshape(*factors.shape[:-2], d * d)


def _refuse(is_wrong: np.ndarray, name: str, what: str) -> None:
    if is_wrong.any():
        place = np.argwhere(is_wrong)[0].tolist() if is_wrong.ndim else ""
        raise InputError(f"{name}{place} is not {what}")
