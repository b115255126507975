"""KL for all pairs as one matrix product. A speed trick.

KL(f || g) is a dot product of numbers that depend on f alone with numbers that depend on g alone.
With P for the inverse of g's covariance, and a dot between matrices for the sum over their entries,

    (covariance_f + mu_f mu_f^T) . P / 2  -  mu_f . P mu_g  -  log_volume_f / 2  +  g's own part

Its terms are large and nearly cancel, which needs float64.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from doe_np.densities.divergence import Divergence
from doe_np.densities.family import Family
from doe_np.densities.kl import KL
from doe_np.densities.tilted.base import Tilted
from doe_np.densities.tilted.triangles import log_volume_of
from doe_np.support.arrays import Floats

Side = Callable[..., list[Floats]]  # from some concepts' tables, their numbers
MOST_FOR_A_WEIGHT = 4  # past this, a low-rank model's tables would dwarf the model itself


class Sides(NamedTuple):
    specific: Side
    general: Side
    width: int  # how many numbers each gives for a concept


def sides_for(family: Family, divergence: Divergence) -> Sides | None:
    """None if this divergence has to be left to its kernel."""
    if divergence is KL:
        return Sides(_specific, _general, 2 * family.dim + 2)
    width = family.dim * (family.dim + 3) // 2 + 2
    is_small = width <= MOST_FOR_A_WEIGHT * family.width
    if isinstance(family, Tilted) and divergence is family.kl and is_small:
        return Sides(partial(_tilted_specific, family), partial(_tilted_general, family), width)
    return None


def _specific(mu: Floats, log_var: Floats) -> list[Floats]:
    return [np.exp(log_var) + mu**2, -mu, -0.5 * log_var.sum(axis=1), np.ones(len(mu))]


def _general(mu: Floats, log_var: Floats) -> list[Floats]:
    precision = np.exp(-log_var)
    own_part = 0.5 * np.sum(mu**2 * precision + log_var - 1, axis=1)
    return [0.5 * precision, mu * precision, np.ones(len(mu)), own_part]


def _tilted_specific(family: Tilted, *densities: Floats) -> list[Floats]:
    mu, (i, j) = densities[0], np.tril_indices(family.dim)
    moments = family.covariances(densities)[:, i, j] + mu[:, i] * mu[:, j]
    return [moments, -mu, -0.5 * family.log_volumes(densities), np.ones(len(mu))]


def _tilted_general(family: Tilted, *densities: Floats) -> list[Floats]:
    mu, factors, (i, j) = densities[0], family.factors(densities), np.tril_indices(family.dim)
    whitener = np.linalg.inv(factors)
    precision = whitener.mT @ whitener
    pull = np.einsum("cij,cj->ci", precision, mu)
    own_part = 0.5 * (np.vecdot(mu, pull) + log_volume_of(factors) - family.dim)
    halves = np.where(i == j, 0.5, 1.0)  # an entry below the diagonal stands for its mirror too
    return [halves * precision[:, i, j], pull, np.ones(len(mu)), own_part]
