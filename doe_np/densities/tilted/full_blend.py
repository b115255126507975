"""ELK and Renyi between Gaussians with full covariances. blend.py has the formula.

The blend of two covariances has to be factorised afresh for each pair, so this costs several times
what KL does.
"""

import numpy as np

from doe_np.densities.divergence import Terms
from doe_np.densities.tilted.blend import Blend, blend_terms
from doe_np.densities.tilted.triangles import (
    FullBatch,
    as_triangles,
    factorise,
    invert_triangle,
    log_volume_of,
)
from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Floats


def full_blend_terms(
    blend: Blend, mu_f: Floats, cholesky_f: Floats, mu_g: Floats, cholesky_g: Floats
) -> Terms:
    factor_f, factor_g = as_triangles(cholesky_f), as_triangles(cholesky_g)
    mixed = blend.weight_f * factor_f @ factor_f.mT + blend.weight_g * factor_g @ factor_g.mT
    # Eigenvalues are found to a share of the largest, so first put every dimension on one scale.
    scales = np.sqrt(np.sum(factor_f**2 + factor_g**2, axis=-1))
    values, vectors = np.linalg.eigh(mixed / (scales[..., :, None] * scales[..., None, :]))
    is_covariance = values[..., 0] > 0
    values = np.where(is_covariance[..., None], values, 1.0)
    log_det = np.where(is_covariance, np.sum(np.log(values * scales**2), axis=-1), np.inf)
    along = np.einsum("...i,...ij->...j", (mu_f - mu_g) / scales, vectors)
    log_dets = log_det, log_volume_of(factor_f), log_volume_of(factor_g)
    return blend_terms(blend, log_dets, np.sum(along**2 / values, axis=-1), mu_f.shape[-1])


@kernel
def whiten_mixed(
    blend: Blend, batch: FullBatch, f: int, g: int, matrices: Floats, gap: Floats
) -> bool:
    """Write mixed, its factor and its whitener into `matrices`, and gap = whitener @ offset.

    Returns False if mixed is not a covariance.
    """
    _, mu, cholesky, _, _ = batch
    d, mixed, factor, whitener = mu.shape[1], matrices[0], matrices[1], matrices[2]
    for i in range(d):
        for j in range(i + 1):
            from_f, from_g = 0.0, 0.0  # this entry of each covariance, L @ L^T
            for k in range(j + 1):
                from_f += np.float64(cholesky[f, i * d + k]) * cholesky[f, j * d + k]
                from_g += np.float64(cholesky[g, i * d + k]) * cholesky[g, j * d + k]
            mixed[i, j] = blend.weight_f * from_f + blend.weight_g * from_g
    if not factorise(mixed, factor):
        return False
    invert_triangle(factor, whitener)
    for i in range(d):
        gap[i] = 0.0
        for k in range(i + 1):
            gap[i] += whitener[i, k] * (mu[f, k] - mu[g, k])
    return True


@kernel
def full_blend_forward(blend: Blend, batch: FullBatch, out: Floats) -> None:
    """Write D(f || g) for each pair into out."""
    pairs, mu, cholesky, _, _ = batch
    d = mu.shape[1]
    matrices, gap = np.empty((3, d, d)), np.empty(d)
    factor = matrices[1]
    for p in range(len(pairs)):  # pair p alone writes out[p]
        f, g = pairs[p, 0], pairs[p, 1]
        if not whiten_mixed(blend, batch, f, g, matrices, gap):
            out[p] = np.inf
            continue
        total = 0.0
        for i in range(d):
            log_det = 2 * (
                blend.of_mixed * np.log(factor[i, i])
                + blend.of_f * np.log(np.float64(cholesky[f, i * d + i]))
                + blend.of_g * np.log(np.float64(cholesky[g, i * d + i]))
            )
            mahalanobis = blend.of_offset * gap[i] * gap[i]
            constant = blend.per_dimension
            total += log_det + mahalanobis + constant
        out[p] = total


@kernel
def full_blend_backward(
    blend: Blend, batch: FullBatch, upstream: Floats, d_mu: Floats, d_cholesky: Floats
) -> None:
    """Write each pair's gradient, times upstream, into its slots."""
    pairs, mu, cholesky, _, _ = batch
    d = mu.shape[1]
    matrices, gap, pull, d_mixed = np.empty((3, d, d)), np.empty(d), np.empty(d), np.empty((d, d))
    whitener = matrices[2]
    weights, of_own = (blend.weight_f, blend.weight_g), (blend.of_f, blend.of_g)
    d_mu.fill(0)
    d_cholesky.fill(0)
    for p in range(len(pairs)):  # pair p alone writes d_mu[p] and d_cholesky[p]
        if not whiten_mixed(blend, batch, pairs[p, 0], pairs[p, 1], matrices, gap):
            # As in ../renyi.py: narrow the density whose weight is negative, and widen the other.
            for side in range(2):
                for at in range(0, d * d, d + 1):  # the diagonal
                    push = -upstream[p] * np.sign(weights[side])
                    d_cholesky[p, side, at] = push / cholesky[pairs[p, side], at]
            continue
        for i in range(d):
            pull[i] = 0.0  # mixed^-1 @ offset
            for k in range(i, d):
                pull[i] += whitener[k, i] * gap[k]
            mahalanobis_by_mu = 2 * blend.of_offset * pull[i]
            d_mu[p, 0, i] = upstream[p] * mahalanobis_by_mu
            d_mu[p, 1, i] = upstream[p] * -mahalanobis_by_mu
            for j in range(i + 1):
                inverse = 0.0  # this entry of mixed^-1
                for k in range(i, d):
                    inverse += whitener[k, i] * whitener[k, j]
                log_det_by_mixed = blend.of_mixed * inverse
                mahalanobis_by_mixed = -blend.of_offset * pull[i] * pull[j]
                d_mixed[i, j] = d_mixed[j, i] = log_det_by_mixed + mahalanobis_by_mixed
        for side in range(2):
            c = pairs[p, side]
            for i in range(d):
                for j in range(i + 1):
                    through_mixed = 0.0  # mixed holds weight * L @ L^T, so 2 weight d_mixed @ L
                    for k in range(j, d):
                        through_mixed += 2 * weights[side] * d_mixed[i, k] * cholesky[c, k * d + j]
                    own_volume = 2 * of_own[side] / cholesky[c, i * d + i] if i == j else 0.0
                    d_cholesky[p, side, i * d + j] = upstream[p] * (through_mixed + own_volume)
