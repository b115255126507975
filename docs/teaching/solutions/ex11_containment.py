"""Exercise 11: is KL containment?

The paper defines "f lies inside g" by level sets (Eq. 2): every x at which f(x) > eta also has
g(x) > eta. Then it trains on KL instead. Show four ways in which the two part company.

In this file a Gaussian is a pair (mean, variance): the variance itself, and not its logarithm.
Each counterexample must work for any argument in its stated range, and no level set in it may be
empty. The checker draws them. Hand in a sentence or two on why each one works.

    doe-np exercises check 11
"""

import numpy as np


def inside(f, g, eta):
    """An unmarked warm-up: Eq. 2 in one dimension, True or False. Any set may be empty here."""
    # BEGIN SOLUTION
    (mu_f, var_f), (mu_g, var_g) = f, g
    room_f = -2 * np.log(eta) - np.log(2 * np.pi * var_f)
    room_g = -2 * np.log(eta) - np.log(2 * np.pi * var_g)
    if room_f <= 0 or room_g <= 0:
        return room_f <= 0
    return abs(mu_f - mu_g) + np.sqrt(var_f * room_f) <= np.sqrt(var_g * room_g)
    # END SOLUTION


def nested_but_far(least, eta):
    """(f, g) with f inside g, and yet KL(f || g) > least. 2 < least < 8, and 0.01 < eta < 0.2."""
    # BEGIN SOLUTION
    return (0.0, np.exp(-2 * least - 2)), (0.0, 1.0)
    # END SOLUTION


def near_but_not_nested(most, eta):
    """(f, g) with KL(f || g) < most, and yet f not inside g. 0.0001 < most < 0.01; eta as above."""
    # BEGIN SOLUTION
    return (np.sqrt(most), 1.0), (0.0, 1.0)
    # END SOLUTION


def not_transitive(gamma):
    """(f, g, h) with KL(f || g) and KL(g || h) at most gamma, and KL(f || h) above it.

    0.1 < gamma < 100. A model that says yes up to gamma then has f a g, g an h, and f not an h.
    """
    # BEGIN SOLUTION
    gap = np.sqrt(gamma)
    return (0.0, 1.0), (gap, 1.0), (2 * gap, 1.0)
    # END SOLUTION


def nested_on_each_axis_only(eta):
    """(f, g) in two dimensions, each as ([mean_x, mean_y], [var_x, var_y]). 0.01 < eta < 0.1.

    The shadow that f's level set casts on each axis must lie within the shadow of g's, and yet f
    must not be inside g.
    """

    # BEGIN SOLUTION
    def radius(var):
        return np.sqrt(2 * var * np.log(1 / (2 * np.pi * var * eta)))

    corner = 0.95 * (radius(1.0) - radius(0.02))
    return ([corner, corner], [0.02, 0.02]), ([0.0, 0.0], [1.0, 1.0])
    # END SOLUTION
