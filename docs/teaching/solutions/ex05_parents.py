"""Exercise 5: why parents grow.

Two children, N(-1, 0.1) and N(1, 0.1), stay where they are. The second number is the variance.
Their parent g may be any Gaussian. Which g makes

    KL(first child || g) + KL(second child || g)

smallest? And which, if we reverse each KL to KL(g || child)? Predict both. Then write one step of
gradient descent, which the checker repeats until the parent settles. A wrong first guess is fine.

    doe-np exercises check 5
"""

import numpy as np

from doe_np.exercises.given import kl_gradients


def predict():
    """The best parent's (mean, variance)."""
    # BEGIN SOLUTION
    return 0.0, 1.1
    # END SOLUTION


def predict_reversed():
    """The best parent's (mean, variance) when each KL is reversed."""
    # BEGIN SOLUTION
    return 0.0, 0.1
    # END SOLUTION


def step(mu, log_var, rate, reverse):
    """One step of descent on the summed KL. Return the new (mu, log_var), as new arrays.

    mu and log_var have shape (n,). Entry 0 is the parent, and the others are its children. `rate`
    multiplies the gradient. If `reverse` is true, use KL(g || child).

    kl_gradients(mu_f, log_var_f, mu_g, log_var_g) takes numbers or arrays, and gives the four
    derivatives of KL(f || g) in that order.
    """
    # BEGIN SOLUTION
    mu, log_var = np.array(mu), np.array(log_var)
    if reverse:
        d_mu, d_log_var, _, _ = kl_gradients(mu[0], log_var[0], mu[1:], log_var[1:])
    else:
        _, _, d_mu, d_log_var = kl_gradients(mu[1:], log_var[1:], mu[0], log_var[0])
    mu[0] -= rate * np.sum(d_mu)
    log_var[0] -= rate * np.sum(d_log_var)
    return mu, log_var
    # END SOLUTION
