"""How can we invert a diagonal plus a few columns, without ever writing the d by d matrix down?

Add the columns one at a time. Adding weight * column column^T to a matrix takes a piece of the same
form away from its inverse, and multiplies its determinant by one number (Sherman and Morrison):

    notch  = inverse @ column
    growth = 1 + weight * column . notch         the determinant is multiplied by this
    the new inverse = inverse - depth * notch notch^T,     where depth = weight / growth

So an `Inverse` is a diagonal, less one notch for each column. Done all at once, this is known as
Woodbury's identity. Everything here costs time in step with d.
"""

from typing import NamedTuple

import numpy as np

from doe_np.densities.divergence import Densities
from doe_np.machine.compiler import ONE, ZERO, kernel
from doe_np.support.arrays import Floats, Ints

# 1 over the diagonal, (d,); the notches, (columns, d); and their depths, (columns,).
Inverse = tuple[Floats, Floats, Floats]


class LowRankBatch(NamedTuple):
    """Each covariance is diag(diagonal), plus column column^T for each of its columns."""

    pairs: Ints
    mu: Floats  # (concepts, d)
    log_diagonal: Floats  # (concepts, d)
    columns: Floats  # (concepts, rank * d), one after another
    diagonal: Floats  # (concepts, d)
    reciprocal: Floats  # (concepts, d). This and the next two are each concept's Inverse
    notches: Floats  # (concepts, rank * d)
    depths: Floats  # (concepts, rank)
    precision: Floats  # (concepts, d), the diagonal of that inverse
    log_volume: Floats  # (concepts, 1)

    @property
    def densities(self) -> Densities:
        return self.mu, self.log_diagonal, self.columns


@kernel
def dot(x: Floats, y: Floats) -> float:
    total = ZERO
    for i in range(len(x)):
        total += x[i] * y[i]
    return total  # type: ignore[return-value]


@kernel
def solve(inverse: Inverse, x: Floats, out: Floats) -> None:
    """Write inverse @ x."""
    reciprocal, notches, depths = inverse
    for i in range(len(x)):
        out[i] = reciprocal[i] * x[i]
    for k in range(len(depths)):
        amount = depths[k] * dot(notches[k], x)
        for i in range(len(x)):
            out[i] -= amount * notches[k, i]


@kernel
def squared_length(inverse: Inverse, x: Floats) -> float:
    """x . inverse @ x."""
    reciprocal, notches, depths = inverse
    total = ZERO
    for i in range(len(x)):
        total += reciprocal[i] * x[i] * x[i]
    for k in range(len(depths)):
        along = dot(notches[k], x)
        total -= depths[k] * along * along
    return total  # type: ignore[return-value]


@kernel
def invert(diagonal: Floats, columns: Floats, weights: Floats, inverse: Inverse) -> float:
    """Write the inverse of diag(diagonal) + the sum of weight * column column^T.

    Returns the log of what the columns multiply the determinant's size by. If the sum is not
    positive definite, which takes a negative weight, it returns inf.
    """
    reciprocal, notches, depths = inverse
    log_growth, negatives = 0.0, 0  # how many eigenvalues are not above 0, so far
    for i in range(len(diagonal)):
        reciprocal[i] = ONE / diagonal[i]
        negatives += diagonal[i] <= 0
    for k in range(len(weights)):
        solve((reciprocal, notches[:k], depths[:k]), columns[k], notches[k])
        growth = ONE + weights[k] * dot(columns[k], notches[k])
        depths[k] = weights[k] / growth
        log_growth += np.log(abs(growth))
        if growth <= 0:  # the determinant changed sign, so one eigenvalue crossed 0
            negatives += 1 if weights[k] < 0 else -1
    return log_growth if negatives == 0 else np.inf


@kernel
def write_diagonal(inverse: Inverse, out: Floats) -> None:
    """Write the diagonal of the inverse."""
    reciprocal, notches, depths = inverse
    for i in range(len(out)):
        out[i] = reciprocal[i]
    for k in range(len(depths)):
        for i in range(len(out)):
            out[i] -= depths[k] * notches[k, i] * notches[k, i]


class Inverses:
    """The same in NumPy, for many matrices at once. It serves the divergences' `terms`."""

    def __init__(self, diagonal: Floats, columns: list[Floats], weights: list[float]) -> None:
        self.notches: list[tuple[Floats, Floats]] = []  # each with its depth
        negatives = np.sum(diagonal <= 0, axis=-1)
        with np.errstate(divide="ignore", invalid="ignore"):
            self.reciprocal, log_det = 1 / diagonal, np.sum(np.log(np.abs(diagonal)), axis=-1)
            for column, weight in zip(columns, weights, strict=True):
                notch = self.solve(column)
                growth = 1 + weight * np.vecdot(column, notch)
                self.notches.append((notch, (weight / growth)[..., None]))
                log_det = log_det + np.log(np.abs(growth))
                negatives = negatives - (growth <= 0) * np.sign(weight)
        self.log_det = np.where((negatives == 0) & np.isfinite(log_det), log_det, np.inf)

    def solve(self, x: Floats) -> Floats:
        taken = (depth * np.vecdot(notch, x)[..., None] * notch for notch, depth in self.notches)
        return self.reciprocal * x - sum(taken)

    def squared_length(self, x: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.vecdot(x, self.solve(x))

    def diagonal(self) -> Floats:
        return self.reciprocal - sum(depth * notch**2 for notch, depth in self.notches)


def each_column(columns: Floats, d: int) -> list[Floats]:
    """A table's columns, each (..., d)."""
    return np.split(columns, columns.shape[-1] // d, axis=-1)


def inverses_of(log_diagonal: Floats, columns: Floats) -> Inverses:
    """Of the covariances that these tables hold."""
    listed = each_column(columns, log_diagonal.shape[-1])
    return Inverses(np.exp(log_diagonal), listed, [1.0] * len(listed))
