"""The formulas for any two Gaussians, with their input checked.

f is the specific concept and g the general one. The last axis is the dimension, leading axes
broadcast, and a plain number is a Gaussian in one dimension. With full=True, a covariance matrix,
(..., d, d), takes the place of each log_var.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from doe_np.densities.diagonal import Diagonal
from doe_np.densities.divergence import Batch
from doe_np.densities.family import Family
from doe_np.densities.kl import KL
from doe_np.densities.numpy_divergence import BLOCKS
from doe_np.densities.tilted.full import Full
from doe_np.densities.tilted.given import cholesky_table
from doe_np.support.arrays import Floats
from doe_np.support.checks import real_number, truth_value
from doe_np.support.errors import InputError

Blocks = tuple[Floats, ...]
FULL_BLOCKS = ("mu_f", "covariance_f", "mu_g", "covariance_g")


def kl(
    mu_f: ArrayLike,
    log_var_f: ArrayLike,
    mu_g: ArrayLike,
    log_var_g: ArrayLike,
    *,
    full: bool = False,
) -> Any:
    """KL(f || g) in nats, which is half of Eq. 3. With `full`, each log_var is a covariance."""
    return _value(*_checked(full, mu_f, log_var_f, mu_g, log_var_g), "kl")


def elk(
    mu_f: ArrayLike,
    log_var_f: ArrayLike,
    mu_g: ArrayLike,
    log_var_g: ArrayLike,
    *,
    full: bool = False,
) -> Any:
    """-2 log <f, g>, from the expected likelihood kernel of Eq. 6."""
    return _value(*_checked(full, mu_f, log_var_f, mu_g, log_var_g), "elk")


def renyi(
    mu_f: ArrayLike,
    log_var_f: ArrayLike,
    mu_g: ArrayLike,
    log_var_g: ArrayLike,
    alpha: float = 0.5,
    *,
    full: bool = False,
) -> Any:
    """The Renyi divergence of Eq. 5. It is infinite where its integral diverges."""
    alpha = real_number("alpha", alpha)
    return _value(*_checked(full, mu_f, log_var_f, mu_g, log_var_g), "renyi", alpha)


def encapsulates(
    mu_f: ArrayLike,
    log_var_f: ArrayLike,
    mu_g: ArrayLike,
    log_var_g: ArrayLike,
    log_eta: float,
    *,
    full: bool = False,
) -> Any:
    """Whether g's density is above eta wherever f's is (Eq. 2): is f inside g?"""
    family, blocks = _checked(full, mu_f, log_var_f, mu_g, log_var_g)
    if log_eta == -np.inf:  # eta is 0, and both level sets are the whole space
        inside = np.ones(blocks[0].shape[:-1], bool)
    else:
        inside = _value(family, blocks, "encapsulation", real_number("log_eta", log_eta)) <= 0
    return inside if inside.ndim else bool(inside)


def kl_gradients(
    mu_f: ArrayLike, log_var_f: ArrayLike, mu_g: ArrayLike, log_var_g: ArrayLike
) -> tuple[Floats, ...]:
    """The derivatives of KL(f || g) by each argument, entry by entry. The arguments broadcast."""
    blocks = np.array(np.broadcast_arrays(mu_f, log_var_f, mu_g, log_var_g), float)
    mu, log_var = blocks[0::2].reshape(2, -1).copy(), blocks[1::2].reshape(2, -1).copy()
    batch = Batch(np.array([[0, 1]]), mu, log_var, np.exp(log_var))
    (d_mu,), (d_log_var,) = KL.gradients(batch, np.ones(1))
    return tuple(np.stack([d_mu, d_log_var], axis=1).reshape(blocks.shape))


def _value(family: Family, blocks: Blocks, name: str, parameter: float | None = None) -> Any:
    return sum(family.divergence(name, parameter).terms(*blocks).values())


def _checked(full: bool, *blocks: ArrayLike) -> tuple[Family, Blocks]:
    arrays, full = {}, truth_value("full", full)
    for name, block in zip(FULL_BLOCKS if full else BLOCKS, blocks, strict=True):
        try:
            arrays[name] = np.atleast_1d(np.asarray(block, float))
        except (TypeError, ValueError):
            raise InputError(f"{name} must be an array of numbers; got {block!r}") from None
        if not np.isfinite(arrays[name]).all() or arrays[name].shape[-1] == 0:
            raise InputError(f"{name} must be finite, and have at least one dimension")
    shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
    if full:
        return _checked_full(arrays, shapes)
    try:
        alike = tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    return Diagonal(alike[0].shape[-1], unit_means=False), alike


def _checked_full(arrays: dict[str, Floats], shapes: str) -> tuple[Family, Blocks]:
    for name in FULL_BLOCKS[1::2]:
        matrices = arrays[name].reshape(1, 1) if arrays[name].shape == (1,) else arrays[name]
        arrays[name] = cholesky_table(name, matrices)
    d = arrays["mu_f"].shape[-1]
    if [array.shape[-1] for array in arrays.values()] != [d, d * d] * 2:
        raise InputError(
            f"with full=True, means are (..., d) and covariances (..., d, d): {shapes}"
        )
    try:
        leading = np.broadcast_shapes(*(array.shape[:-1] for array in arrays.values()))
    except ValueError:
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
    blocks = tuple(np.broadcast_to(each, (*leading, each.shape[-1])) for each in arrays.values())
    return Full(d, unit_means=False), blocks
