"""A full covariance is kept as its Cholesky factor L: lower triangular, with covariance = L L^T.

L turns round noise into the Gaussian's own shape, and its inverse, the whitener, turns that shape
back into a ball. Here are the tables that hold the two, and the loops that find them.
"""

import math
from typing import NamedTuple

import numpy as np

from doe_np.densities.divergence import Densities
from doe_np.machine.compiler import ONE, ZERO, kernel
from doe_np.support.arrays import Floats, Ints


class FullBatch(NamedTuple):
    """A table has one line for each concept, so a (d, d) matrix is laid out as d * d numbers."""

    pairs: Ints
    mu: Floats  # (concepts, d)
    cholesky: Floats  # (concepts, d * d), with zeros above the diagonal
    whitener: Floats  # (concepts, d * d), the inverse of that
    log_volume: Floats  # (concepts, 1), log det of the covariance

    @property
    def densities(self) -> Densities:
        return self.mu, self.cholesky


def as_triangles(cholesky: Floats) -> Floats:
    """The factors as matrices, (..., d, d)."""
    d = math.isqrt(cholesky.shape[-1])
    return np.tril(cholesky.reshape(*cholesky.shape[:-1], d, d))


def log_volume_of(factors: Floats) -> Floats:
    """log det (L L^T). A triangle's determinant is the product of its diagonal."""
    return 2 * np.sum(np.log(np.diagonal(factors, axis1=-2, axis2=-1)), axis=-1)


@kernel
def invert_triangle(factor: Floats, inverse: Floats) -> None:
    """Solve factor @ inverse = I from the top down. Each line needs only the lines above it."""
    d = len(factor)
    for i in range(d):
        inverse[i, i] = ONE / factor[i, i]
        for j in range(i):
            known = ZERO
            for k in range(j, i):
                known += factor[i, k] * inverse[k, j]
            inverse[i, j] = -known * inverse[i, i]
            inverse[j, i] = ZERO


@kernel
def factorise(matrix: Floats, factor: Floats) -> bool:
    """Solve factor @ factor^T = matrix, entry by entry, on and below the diagonal.

    Returns False if the matrix is not positive definite, for then there is no such factor.
    """
    for i in range(len(matrix)):
        for j in range(i + 1):
            left = matrix[i, j]
            for k in range(j):
                left -= factor[i, k] * factor[j, k]
            if j < i:
                factor[i, j] = left / factor[j, j]
            elif left <= 0:
                return False
            else:
                factor[i, i] = np.sqrt(left)
    return True
