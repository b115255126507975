"""Two smaller families: Gaussians with one variance for every dimension, and with none to learn."""

from functools import partial

from doe_np.densities.diagonal import Diagonal, mean_backward, mean_forward
from doe_np.machine.compiler import ZERO, kernel
from doe_np.support.arrays import Floats


@kernel
def spherical_forward(unit_means: bool, weights: Floats, mu: Floats, log_var: Floats) -> None:
    """The weight after the mean's is every log variance. If there is none, they are all 0."""
    mean_forward(unit_means, weights, mu)
    d = mu.shape[1]
    for c in range(len(weights)):  # concept c alone writes log_var[c]
        shared = weights[c, d] if weights.shape[1] > d else ZERO
        for i in range(d):
            log_var[c, i] = shared


@kernel
def spherical_backward(
    unit_means: bool, weights: Floats, d_mu: Floats, d_log_var: Floats, d_weights: Floats
) -> None:
    """A weight that is used d times gets all d gradients."""
    mean_backward(unit_means, weights, d_mu, d_weights)
    d = d_mu.shape[1]
    if weights.shape[1] > d:
        for c in range(len(weights)):  # concept c alone writes d_weights[c]
            total = ZERO
            for i in range(d):
                total += d_log_var[c, i]
            d_weights[c, d] = total


class Spherical(Diagonal):
    """Gaussians whose level sets are balls."""

    def __init__(self, dim: int, unit_means: bool) -> None:
        super().__init__(dim, unit_means)
        self.width = dim + 1
        self.forward = partial(spherical_forward, unit_means)
        self.backward = partial(spherical_backward, unit_means)


class Vectors(Spherical):
    """Every variance is 1, so only the mean is learnt. It serves the methods that use vectors."""

    def __init__(self, dim: int, unit_means: bool) -> None:
        super().__init__(dim, unit_means)
        self.width = dim
