"""Exercise 6: the loss, and the gradient of a whole table.

Each pair of concepts has a divergence D. A true pair, such as (dog, mammal), should have a small
one. A false pair, such as (mammal, dog), is pushed apart until its penalty reaches a margin. The
first gamma of any D is free:

    penalty = max(D - gamma, 0)

The paper's Eq. 7 adds up the penalty of every true pair, and max(margin - penalty, 0) for every
false pair. The checker keeps away from the kinks, so any gradient will do there.

    doe-np exercises check 6
"""

import numpy as np


def order_loss(true, false, gamma, margin):
    """Eq. 7, and its derivative by each divergence: (loss, d_true, d_false).

    `true` and `false` hold the divergences of the true and the false pairs, and may differ in
    length. loss is one number, d_true has the shape of `true`, and d_false that of `false`.
    """
    # BEGIN SOLUTION
    true_penalty, false_penalty = np.maximum(true - gamma, 0), np.maximum(false - gamma, 0)
    shortfall = np.maximum(margin - false_penalty, 0)
    d_true = np.where(true_penalty > 0, 1.0, 0.0)
    d_false = np.where((shortfall > 0) & (false_penalty > 0), -1.0, 0.0)
    return np.sum(true_penalty) + np.sum(shortfall), d_true, d_false
    # END SOLUTION


def table_gradient(pairs, slots, upstream, concept_count):
    """The gradient of the loss by the table of every concept's weights. Shape (concepts, width).

    pairs      (n, 2)          pair p joins the concepts pairs[p, 0] and pairs[p, 1]
    slots      (n, 2, width)   slots[p, 0] and slots[p, 1] are the gradients of p's D by those two
    upstream   (n,)            the derivative of the loss by p's D, as order_loss gives it
    """
    # BEGIN SOLUTION
    gradient = np.zeros((concept_count, slots.shape[2]))
    np.add.at(gradient, pairs, upstream[:, None, None] * slots)
    return gradient
    # END SOLUTION
