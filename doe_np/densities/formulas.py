"""The formulas for any two Gaussians, with their input checked.

f is the specific concept and g the general one. The last axis is the dimension, leading axes
broadcast, and a plain number is a Gaussian in one dimension.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from doe_np.densities.divergence import Batch
from doe_np.densities.elk import ELK
from doe_np.densities.encapsulation import encapsulation
from doe_np.densities.kl import KL
from doe_np.densities.numpy_divergence import BLOCKS
from doe_np.densities.renyi import renyi_divergence
from doe_np.support.arrays import Floats
from doe_np.support.checks import real_number
from doe_np.support.errors import InputError


def kl(mu_f: ArrayLike, log_var_f: ArrayLike, mu_g: ArrayLike, log_var_g: ArrayLike) -> Any:
    """KL(f || g) in nats, which is half of Eq. 3."""
    return sum(KL.terms(*_checked(mu_f, log_var_f, mu_g, log_var_g)).values())


def elk(mu_f: ArrayLike, log_var_f: ArrayLike, mu_g: ArrayLike, log_var_g: ArrayLike) -> Any:
    """-2 log <f, g>, from the expected likelihood kernel of Eq. 6."""
    return sum(ELK.terms(*_checked(mu_f, log_var_f, mu_g, log_var_g)).values())


def renyi(
    mu_f: ArrayLike, log_var_f: ArrayLike, mu_g: ArrayLike, log_var_g: ArrayLike, alpha: float = 0.5
) -> Any:
    """The Renyi divergence of Eq. 5. It is infinite where its integral diverges."""
    divergence = renyi_divergence(real_number("alpha", alpha))
    return sum(divergence.terms(*_checked(mu_f, log_var_f, mu_g, log_var_g)).values())


def encapsulates(
    mu_f: ArrayLike, log_var_f: ArrayLike, mu_g: ArrayLike, log_var_g: ArrayLike, log_eta: float
) -> Any:
    """Whether g's density is above eta wherever f's is (Eq. 2): is f inside g?"""
    blocks = _checked(mu_f, log_var_f, mu_g, log_var_g)
    if log_eta == -np.inf:  # eta is 0, and both level sets are the whole space
        inside = np.ones(blocks[0].shape[:-1], bool)
    else:
        inside = encapsulation(real_number("log_eta", log_eta)).terms(*blocks)["log_reach"] <= 0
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


def _checked(*blocks: ArrayLike) -> tuple[Floats, ...]:
    arrays = {}
    for name, block in zip(BLOCKS, blocks, strict=True):
        try:
            arrays[name] = np.atleast_1d(np.asarray(block, float))
        except (TypeError, ValueError):
            raise InputError(f"{name} must be an array of numbers; got {block!r}") from None
        if not np.isfinite(arrays[name]).all() or arrays[name].shape[-1] == 0:
            raise InputError(f"{name} must be finite, and have at least one dimension")
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"the shapes do not broadcast: {shapes}") from None
