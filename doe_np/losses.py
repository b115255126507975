"""What should training minimise? Eq. 7: pull true pairs in, and push false pairs out.

A loss sees only the divergences of a batch, the true pairs first and then the false ones. It
returns its value, summed over the batch, and `upstream`, its derivative by each divergence.
source[j] is the true pair from which false pair j was made.

Read next: hierarchy.py, where the true pairs come from.
"""

from collections.abc import Callable

import numpy as np

from doe_np.compiler import Floats, Ints, kernel

Loss = Callable[[Floats, Ints], tuple[float, Floats]]


@kernel
def order_loss(
    divergences: Floats, source: Ints, gamma: float, margin: float
) -> tuple[float, Floats]:
    """Eq. 7: the sum of each true pair's penalty, and each false pair's shortfall from margin."""
    true_count = len(divergences) - len(source)
    loss, upstream = 0.0, np.zeros_like(divergences)
    for p in range(len(divergences)):
        # D is zero only if f = g. Forgiving the first gamma lets a child differ from its parent.
        penalty = max(divergences[p] - gamma, 0.0)
        penalty_slope = 1.0 if penalty > 0 else 0.0
        if p < true_count:
            loss += penalty
            upstream[p] = penalty_slope
        elif penalty < margin:
            # Note the dead zone: a false pair below gamma costs the most, and feels no push.
            loss += margin - penalty
            upstream[p] = -penalty_slope
    return loss, upstream


def two_sided_loss(
    divergences: Floats, source: Ints, gamma: float, margin: float, weight: Floats | float = 1.0
) -> tuple[float, Floats]:
    """Eq. 7 with no dead zone: a false pair is pushed however low it is. This is our default."""
    is_true = np.arange(len(divergences)) < len(divergences) - len(source)
    excess = weight * np.where(is_true, divergences - gamma, gamma + margin - divergences)
    upstream = weight * np.where(is_true, 1, -1) * (excess > 0)
    return float(np.maximum(excess, 0).sum(dtype=float)), upstream.astype(divergences.dtype)


@kernel
def ranking_loss(
    divergences: Floats, source: Ints, gamma: float, margin: float
) -> tuple[float, Floats]:
    """Eq. 1: each false pair's penalty should be above its own true pair's, by margin.

    Only differences count, so nothing makes one threshold suit every concept.
    """
    true_count = len(divergences) - len(source)
    loss, upstream = 0.0, np.zeros_like(divergences)
    for j in range(len(source)):
        true_penalty = max(divergences[source[j]] - gamma, 0.0)
        false_penalty = max(divergences[true_count + j] - gamma, 0.0)
        if false_penalty < true_penalty + margin:
            loss += true_penalty + margin - false_penalty
            upstream[source[j]] += 1.0 if true_penalty > 0 else 0.0
            upstream[true_count + j] = -1.0 if false_penalty > 0 else 0.0
    return loss, upstream
