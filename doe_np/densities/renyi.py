"""The Renyi divergences (Eq. 5): a dial, alpha, that runs from reversed KL at 0 to KL at 1.

    D(f || g) = 1/2 sum over dimensions of (log_det + mahalanobis)

Both terms use a mixed variance, alpha var_g + (1 - alpha) var_f. Outside 0 <= alpha <= 1 that can
fail to be positive, and then the integral diverges: D is infinite and has no gradient. The paper's
D is the textbook one divided by alpha. For N(0, 1) and N(1, 4) it is 0.6463 at alpha = 1/2.
"""

from functools import partial

import numpy as np

from doe_np.densities.divergence import Batch, Divergence, Terms
from doe_np.densities.kl import KL
from doe_np.densities.reverse import reverse
from doe_np.machine.compiler import HALF, TWO, ZERO, kernel
from doe_np.support.arrays import Floats


def renyi_terms(
    alpha: float, mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats
) -> Terms:
    """The two parts of D(f || g), each summed over dimensions."""
    log_ratio = log_var_f - log_var_g
    excess = (1 - alpha) * np.expm1(log_ratio)  # mixed / var_g - 1
    with np.errstate(divide="ignore", invalid="ignore"):
        log_det = (np.log1p(excess) - (1 - alpha) * log_ratio) / (alpha * (1 - alpha))
        mahalanobis = (mu_f - mu_g) ** 2 / (np.exp(log_var_g) * (1 + excess))
    return {
        "log_det": 0.5 * np.sum(np.where(excess <= -1, np.inf, log_det), axis=-1),
        "mahalanobis": 0.5 * np.sum(np.where(excess <= -1, np.inf, mahalanobis), axis=-1),
    }


@kernel
def renyi_forward(alpha: float, batch: Batch, out: Floats) -> None:
    """Write D(f || g) for each pair into out."""
    pairs, mu, log_var, var = batch
    for p in range(len(pairs)):  # pair p alone writes out[p]
        f, g = pairs[p, 0], pairs[p, 1]
        total = 0.0
        for i in range(mu.shape[1]):
            offset = mu[f, i] - mu[g, i]
            mixed = alpha * var[g, i] + (1 - alpha) * var[f, i]
            # mixed / var_g - 1. As printed, Eq. 5 loses all its digits when alpha is near 1.
            excess = (1 - alpha) * (var[f, i] - var[g, i]) / var[g, i]
            if mixed <= 0 or excess <= -1:  # one condition, but the two round differently
                total += np.inf
            else:
                log_ratio = log_var[f, i] - log_var[g, i]
                log_det = (np.log1p(excess) / (1 - alpha) - log_ratio) / alpha
                mahalanobis = offset * offset / mixed
                total += log_det + mahalanobis
        out[p] = HALF * total


@kernel
def renyi_backward(
    alpha: float, batch: Batch, upstream: Floats, d_mu: Floats, d_log_var: Floats
) -> None:
    """Write each pair's gradient, times upstream, into its slots."""
    pairs, mu, _, var = batch
    for p in range(len(pairs)):  # pair p alone writes d_mu[p] and d_log_var[p]
        f, g, scale = pairs[p, 0], pairs[p, 1], HALF * upstream[p]
        for i in range(mu.shape[1]):
            offset = mu[f, i] - mu[g, i]
            from_f, from_g = (1 - alpha) * var[f, i], alpha * var[g, i]
            mixed = from_g + from_f
            if mixed <= 0:
                # D is infinite, so there is no gradient to follow. Make for the finite region, by
                # narrowing the density whose weight is negative and widening the other.
                d_mu[p, 0, i] = d_mu[p, 1, i] = ZERO
                d_log_var[p, 0, i] = -scale * np.sign(from_f)
                d_log_var[p, 1, i] = -scale * np.sign(from_g)
                continue
            mahalanobis_gradient = TWO * offset / mixed
            d_mu[p, 0, i] = scale * mahalanobis_gradient
            d_mu[p, 1, i] = scale * -mahalanobis_gradient
            # log_det evens out the two widths. Either density can shrink mahalanobis by
            # widening, in proportion to its share of the mixed variance.
            log_det_gradient = (var[f, i] - var[g, i]) / mixed
            mahalanobis = offset * offset / mixed
            d_log_var[p, 0, i] = scale * (log_det_gradient - mahalanobis * from_f / mixed)
            d_log_var[p, 1, i] = scale * (-log_det_gradient - mahalanobis * from_g / mixed)


def renyi_divergence(alpha: float) -> Divergence:
    """The member of the family at alpha."""
    if alpha == 1:  # Eq. 5 is 0 / 0 here, and this is its limit
        return KL
    if alpha < 0.5:  # the kernels are accurate near 1, so use the family's mirror symmetry
        return reverse(renyi_divergence(1 - alpha), "renyi")
    alpha = float(alpha)
    return Divergence(
        "renyi",
        partial(renyi_terms, alpha),
        partial(renyi_forward, alpha),
        partial(renyi_backward, alpha),
    )
