"""How far is f from lying inside g? A divergence D(f || g) says, and is small when it does.

Training scores a few hundred pairs at a time, a batch, and adds their scores up into one number to
be minimised, the loss. Throughout, f is the specific concept and g the general one, and f comes
first. A concept is a number, which says where its Gaussian is in the tables `mu` and `log_var`.

    pairs              (pairs, 2)      the concepts f and g
    mu, log_var, var   (concepts, d)   the Gaussians
    out                (pairs,)        D
    upstream           (pairs,)        the gradient of the loss by D, which the chain rule needs
    d_mu, d_log_var    (pairs, 2, d)   the gradient of the loss by the pair's two Gaussians

A name that starts with d_ is always the gradient of the loss by whatever follows. Each pair has
two places of its own in those arrays, its slots: [p, 0] for f, and [p, 1] for g.

Read next: kl.py, the divergence that the paper uses.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from doe_np.densities.numpy_divergence import NumpyDivergence
from doe_np.support.arrays import Floats, Ints

Terms = dict[str, Floats]
Densities = tuple[Floats, ...]  # some tables with an entry for each concept: here, (mu, log_var)


class Batch(NamedTuple):
    """Some Gaussians, and the pairs of them to score."""

    pairs: Ints
    mu: Floats
    log_var: Floats
    var: Floats  # exp(log_var), taken once for each concept and not once for each pair

    @property
    def densities(self) -> Densities:
        return self.mu, self.log_var


@dataclass(frozen=True)
class Divergence:
    """Training needs `forward` and `backward`. `terms` explains an answer, and checks those two."""

    name: str
    # terms(mu_f, log_var_f, mu_g, log_var_g): named NumPy arrays that add up to D
    terms: Callable[..., Terms]
    # forward(batch, out)
    forward: Callable[..., None]
    # backward(batch, upstream, d_mu, d_log_var)
    backward: Callable[..., None]

    def values(self, batch: Batch) -> Floats:
        """D for each pair."""
        out = np.empty(len(batch.pairs), batch.densities[0].dtype)
        self.forward(batch, out)
        return out

    def gradients(self, batch: Batch, upstream: Floats) -> tuple[Floats, ...]:
        """The slots d_mu and d_log_var: each pair's gradient of D, times its upstream."""
        count = len(batch.pairs)
        slots = [np.empty((count, 2, table.shape[1]), table.dtype) for table in batch.densities]
        self.backward(batch, upstream, *slots)
        return tuple(slots)

    @classmethod
    def from_numpy(
        cls, name: str, value: Callable[..., Floats], gradients: Callable[..., Densities]
    ) -> "Divergence":
        """One of your own, with no loops to write. docs/extending.md has an example.

        Both functions take mu_f, log_var_f, mu_g and log_var_g, each (pairs, d). `value` gives D,
        (pairs,), and `gradients` gives its gradient by each of the four.
        """
        own = NumpyDivergence(name, value, gradients)
        return cls(name, own.terms, own.forward, own.backward)
