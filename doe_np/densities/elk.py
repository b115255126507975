"""The expected likelihood kernel: how much f and g overlap, whichever is the broader.

The overlap <f, g> is the integral of f g, which comes to N(0; mu_f - mu_g, var_f + var_g). So

    -2 log <f, g> = sum over dimensions of (log_det + mahalanobis + log 2 pi)

which is Eq. 6, negated. It is symmetric, is not zero at f = g and can be negative, so it is a
divergence in name only. For N(0, 1) and N(1, 4) it is 3.6473.
"""

import numpy as np

from doe_np.densities.divergence import Batch, Divergence, Terms
from doe_np.densities.gaussians import LOG_2PI
from doe_np.machine.compiler import ONE, TWO, ZERO, kernel
from doe_np.support.arrays import Floats


def elk_terms(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Terms:
    """The three parts of -2 log <f, g>, each summed over dimensions."""
    log_joint = np.logaddexp(log_var_f, log_var_g)
    return {
        "log_det": np.sum(log_joint, axis=-1),
        "mahalanobis": np.sum((mu_f - mu_g) ** 2 / np.exp(log_joint), axis=-1),
        "constant": LOG_2PI * np.sum(np.ones_like(mu_f), axis=-1),
    }


@kernel
def elk_forward(batch: Batch, out: Floats) -> None:
    """Write -2 log <f, g> for each pair into out."""
    pairs, mu, _, var = batch
    constant = mu.shape[1] * np.log(2 * np.pi)
    for p in range(len(pairs)):  # pair p alone writes out[p]
        f, g = pairs[p, 0], pairs[p, 1]
        total = ZERO
        for i in range(mu.shape[1]):
            offset = mu[f, i] - mu[g, i]
            joint = var[f, i] + var[g, i]
            log_det = np.log(joint)  # broad densities are thin, and overlap little
            mahalanobis = offset * offset / joint  # distance, on their joint scale
            total += log_det + mahalanobis
        out[p] = total + constant


@kernel
def elk_backward(batch: Batch, upstream: Floats, d_mu: Floats, d_log_var: Floats) -> None:
    """Write each pair's gradient, times upstream, into its slots."""
    pairs, mu, _, var = batch
    for p in range(len(pairs)):  # pair p alone writes d_mu[p] and d_log_var[p]
        f, g, scale = pairs[p, 0], pairs[p, 1], upstream[p]
        for i in range(mu.shape[1]):
            offset = mu[f, i] - mu[g, i]
            joint = var[f, i] + var[g, i]
            mahalanobis_gradient = TWO * offset / joint
            d_mu[p, 0, i] = scale * mahalanobis_gradient
            d_mu[p, 1, i] = scale * -mahalanobis_gradient
            # Differentiate by joint. Then d joint / d log_var is var, for f and g alike.
            log_det_gradient = ONE
            mahalanobis = offset * offset / joint
            d_joint = scale * (log_det_gradient - mahalanobis) / joint
            d_log_var[p, 0, i] = d_joint * var[f, i]
            d_log_var[p, 1, i] = d_joint * var[g, i]


ELK = Divergence("elk", elk_terms, elk_forward, elk_backward)
