"""Exercise 1: draw a concept.

A concept is a Gaussian in d dimensions with a diagonal covariance. We store the logarithm of each
variance, so var = exp(log_var), and the density is

    f(x) = product over i of  exp(-(x[i] - mu[i])^2 / (2 var[i])) / sqrt(2 pi var[i])

To draw it, we pick a height eta and outline the region where f(x) > eta. That is an ellipse around
mu. The checker draws yours over the true one.

    doe-np exercises check 1
"""

import numpy as np


def log_volume(log_var):
    """The log of the determinant of the covariance: one number. log_var has shape (d,)."""
    # BEGIN SOLUTION
    return np.sum(log_var)
    # END SOLUTION


def half_axes(log_var, eta):
    """How far the region f(x) > eta reaches from mu along each axis. Shape (d,).

    If f is nowhere above eta, the region is empty: return zeros.
    """
    # BEGIN SOLUTION
    log_peak = -0.5 * (len(log_var) * np.log(2 * np.pi) + np.sum(log_var))
    room = 2 * (log_peak - np.log(eta))
    return np.sqrt(np.exp(log_var) * max(room, 0))
    # END SOLUTION
