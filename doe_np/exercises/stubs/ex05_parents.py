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
    raise NotImplementedError  # replace this line with your answer


def predict_reversed():
    """The best parent's (mean, variance) when each KL is reversed."""
    raise NotImplementedError  # replace this line with your answer


def step(mu, log_var, rate, reverse):
    """One step of descent on the summed KL. Return the new (mu, log_var), as new arrays.

    mu and log_var have shape (n,). Entry 0 is the parent, and the others are its children. `rate`
    multiplies the gradient. If `reverse` is true, use KL(g || child).

    kl_gradients(mu_f, log_var_f, mu_g, log_var_g) takes numbers or arrays, and gives the four
    derivatives of KL(f || g) in that order.
    """
    raise NotImplementedError  # replace this line with your answer
