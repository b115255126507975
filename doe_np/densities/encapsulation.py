"""When does f lie inside g, exactly? When f's level set lies inside g's (Eq. 2).

The paper defines order this way and then trains on a divergence instead. But the definition can be
computed, and differentiated. Rescale the axes so that g's level set is the unit ball. Then f's is

    x = offset + ratio * z,    for every z with |z| <= 1,

and it is inside if its farthest point, the tip, has |x| <= 1. We call log |x| there `log_reach`.
Testing each axis alone is not enough: a disc of radius 0.4 at (0.5, 0.5) reaches 1.107.

This file is a side trip from the main path. docs/gradients.md derives the backward pass.
"""

import numpy as np

from doe_np.densities.divergence import Batch, Divergence, Terms
from doe_np.densities.gaussians import half_axes
from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Floats


@kernel
def farthest_direction(offset: Floats, ratio: Floats, z: Floats) -> None:
    """For each pair, write the z of unit length that makes |offset + ratio * z| greatest.

    At the tip, the gradient of |x|^2 is a multiple of z. That gives z = pull / (multiple - ratio^2)
    where pull = offset * ratio, and the multiple is the one above every ratio^2 that makes |z| = 1.
    """
    pairs, d = z.shape
    longest, squared_length = np.empty(pairs, np.int64), np.empty(pairs)
    # Bounds on how far each pair's multiple is above the square of its longest ratio.
    low, high = np.zeros(pairs), np.zeros(pairs)
    for p in range(pairs):  # in each of these loops, pair p alone writes its own entries
        longest[p] = np.argmax(ratio[p])
        for i in range(d):
            high[p] += abs(offset[p, i] * ratio[p, i])
    for _ in range(60):  # |z| falls as the multiple grows, so bisect
        for p in range(pairs):
            middle, squared_length[p], greatest = (low[p] + high[p]) / 2, 0.0, ratio[p, longest[p]]
            for i in range(d):
                pull = offset[p, i] * ratio[p, i]
                gap = middle + (greatest - ratio[p, i]) * (greatest + ratio[p, i])
                z[p, i] = pull / gap if pull != 0 else 0.0
                squared_length[p] += z[p, i] ** 2
            low[p], high[p] = (middle, high[p]) if squared_length[p] > 1 else (low[p], middle)
    # With no offset along the longest axis there may be no such multiple. That axis then takes
    # whatever length the others leave, which is also the right answer when there is one.
    for p in range(pairs):
        left = max(1 - squared_length[p] + z[p, longest[p]] ** 2, 0.0)
        z[p, longest[p]] = np.copysign(np.sqrt(left), offset[p, longest[p]])


def _tip(delta: Floats, axes_f: Floats, axes_g: Floats) -> tuple[Floats, Floats]:
    """x at the tip, and the part of it that is ratio * z. Empty level sets get a stand-in."""
    axes_g = np.where(axes_g > 0, axes_g, 1.0)
    offset, ratio = delta / axes_g, np.where(axes_f > 0, axes_f, 1.0) / axes_g
    z = np.empty(offset.shape)
    farthest_direction(*(array.reshape(-1, delta.shape[-1]) for array in (offset, ratio, z)))
    return offset + ratio * z, ratio * z


def encapsulation(log_eta: float) -> Divergence:
    """log_reach at the level eta. It is at most 0 exactly when f lies inside g."""

    def terms(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Terms:
        axes_f, axes_g = half_axes(log_var_f, log_eta), half_axes(log_var_g, log_eta)
        tip, _ = _tip(mu_f - mu_g, axes_f, axes_g)
        log_reach = 0.5 * np.log(np.sum(tip**2, axis=-1))
        # The empty set lies inside everything, and nothing else lies inside it.
        log_reach = np.where(axes_g.any(axis=-1), log_reach, np.inf)
        return {"log_reach": np.where(axes_f.any(axis=-1), log_reach, -np.inf)}

    def forward(batch: Batch, out: Floats) -> None:
        (f, g), mu, log_var = batch.pairs.T, batch.mu.astype(float), batch.log_var.astype(float)
        out[:] = terms(mu[f], log_var[f], mu[g], log_var[g])["log_reach"]

    def backward(batch: Batch, upstream: Floats, d_mu: Floats, d_log_var: Floats) -> None:
        (f, g), axes = batch.pairs.T, half_axes(batch.log_var.astype(float), log_eta)
        tip, spoke = _tip(batch.mu[f] - batch.mu[g], axes[f], axes[g])
        encapsulation_backward(batch, axes, tip, spoke, upstream, d_mu, d_log_var)

    return Divergence("encapsulation", terms, forward, backward)


@kernel
def encapsulation_backward(
    batch: Batch,
    axes: Floats,
    tip: Floats,
    spoke: Floats,
    upstream: Floats,
    d_mu: Floats,
    d_log_var: Floats,
) -> None:
    """Write each pair's gradient, times upstream. z is at a maximum, so it can be held still."""
    pairs, _, _, var = batch
    for p in range(len(pairs)):  # pair p alone writes d_mu[p] and d_log_var[p]
        f, g = pairs[p, 0], pairs[p, 1]
        room_f, room_g = axes[f, 0] ** 2 / var[f, 0], axes[g, 0] ** 2 / var[g, 0]
        squared_reach, spoke_share = 0.0, 0.0
        for i in range(tip.shape[1]):
            squared_reach += tip[p, i] ** 2
            spoke_share += tip[p, i] * spoke[p, i]
        scale = upstream[p] / squared_reach
        for i in range(tip.shape[1]):
            if room_f == 0 or room_g == 0:
                # log_reach is infinite. Narrowing the empty one's density lifts its peak above eta.
                d_mu[p, 0, i] = d_mu[p, 1, i] = 0.0
                d_log_var[p, 0, i] = -upstream[p] * (room_f == 0)
                d_log_var[p, 1, i] = upstream[p] * (room_f > 0)
                continue
            offset_gradient = tip[p, i] / axes[g, i]
            d_mu[p, 0, i] = scale * offset_gradient
            d_mu[p, 1, i] = scale * -offset_gradient
            # A variance lengthens its own axis. It also lowers the peak, which shortens them all.
            d_log_var[p, 0, i] = scale * 0.5 * (tip[p, i] * spoke[p, i] - spoke_share / room_f)
            d_log_var[p, 1, i] = scale * 0.5 * (squared_reach / room_g - tip[p, i] ** 2)
