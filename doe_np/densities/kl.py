"""The Kullback-Leibler divergence: the cost of f putting mass where g has little.

    KL(f || g) = 1/2 sum over dimensions of (log_det + trace + mahalanobis - 1)

This is Eq. 3, halved. Its logarithms are natural, and its unit is then called the nat. It is
lopsided, as "is a" must be: KL(N(0, 1) || N(1, 4)) is 0.4431, and reversed it is 1.3069.
docs/gradients.md derives the backward pass.

Three things here recur in every loop that follows:

    @kernel           has Numba compile the function, which makes plain loops fast
    "alone writes"    marks a loop whose turns do not depend on each other. So threads can each
                      run it on their own part of a batch
    HALF, ONE, TWO    are those numbers in float32, the precision that we train in

Read next: diagonal.py. renyi.py and elk.py have the same shape as this file, and can wait.
"""

import numpy as np

from doe_np.densities.divergence import Batch, Divergence, Terms
from doe_np.machine.compiler import HALF, ONE, TWO, ZERO, kernel
from doe_np.support.arrays import Floats


def kl_terms(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Terms:
    """The four parts of KL(f || g), each halved and summed over dimensions."""
    return {
        "log_det": 0.5 * np.sum(log_var_g - log_var_f, axis=-1),
        "trace": 0.5 * np.sum(np.exp(log_var_f - log_var_g), axis=-1),
        "mahalanobis": 0.5 * np.sum((mu_f - mu_g) ** 2 / np.exp(log_var_g), axis=-1),
        "constant": -0.5 * np.sum(np.ones_like(mu_f), axis=-1),
    }


@kernel
def kl_forward(batch: Batch, out: Floats) -> None:
    """Write KL(f || g) for each pair into out."""
    pairs, mu, log_var, var = batch
    for p in range(len(pairs)):  # pair p alone writes out[p]
        f, g = pairs[p, 0], pairs[p, 1]
        total = ZERO
        for i in range(mu.shape[1]):
            offset = mu[f, i] - mu[g, i]
            log_det = log_var[g, i] - log_var[f, i]  # how much more log volume g has
            trace = var[f, i] / var[g, i]  # large if f spills out of g
            mahalanobis = offset * offset / var[g, i]  # distance, on g's scale
            constant = -ONE  # cancels the trace when f = g
            total += log_det + trace + mahalanobis + constant
        out[p] = HALF * total


@kernel
def kl_backward(batch: Batch, upstream: Floats, d_mu: Floats, d_log_var: Floats) -> None:
    """Write each pair's gradient, times upstream, into its slots."""
    pairs, mu, _, var = batch
    for p in range(len(pairs)):  # pair p alone writes d_mu[p] and d_log_var[p]
        f, g, scale = pairs[p, 0], pairs[p, 1], HALF * upstream[p]
        for i in range(mu.shape[1]):
            offset = mu[f, i] - mu[g, i]
            # Only mahalanobis sees the means. It pulls them together, and hard if g is narrow.
            mahalanobis_gradient = TWO * offset / var[g, i]
            d_mu[p, 0, i] = scale * mahalanobis_gradient
            d_mu[p, 1, i] = scale * -mahalanobis_gradient
            # var = exp(log_var), so each ratio is its own derivative, up to sign.
            log_det_gradient = ONE
            trace = var[f, i] / var[g, i]
            mahalanobis = offset * offset / var[g, i]
            d_log_var[p, 0, i] = scale * (trace - log_det_gradient)
            # g widens until it covers both f's width and the offset. This is why parents grow.
            d_log_var[p, 1, i] = scale * (log_det_gradient - trace - mahalanobis)


KL = Divergence("kl", kl_terms, kl_forward, kl_backward)
