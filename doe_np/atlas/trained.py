"""Training on Eq. 2 itself, so that in a picture "inside" means "is a" and nothing else.

Every step takes all pairs, so this is for small hierarchies, and layout.py constructs larger ones.
It adds up three losses:

    nesting   log_reach is below gamma for true pairs, and above gamma + margin for the rest
    spacing   concepts with no descendant in common keep clear of each other
    shape     a level set stays round, and no larger than it has to be

Nesting alone is content with slivers that cross one another, which is correct and unreadable.
trained_tilted.py has the last two for ellipses that can tilt.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from doe_np.atlas.trained_tilted import on_own_axes, tilted_clearance
from doe_np.densities.diagonal import Diagonal
from doe_np.densities.divergence import Batch, Divergence, Terms
from doe_np.densities.family import Family
from doe_np.densities.gaussians import half_axes
from doe_np.densities.tilted.base import Tilted
from doe_np.graph.walks import truth_table
from doe_np.learning.losses import two_sided_loss
from doe_np.learning.minibatch import Objective, loss_and_gradient
from doe_np.learning.optimizer import Optimizer
from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Floats, Ints
from doe_np.support.errors import InputError

MOST_CONCEPTS = 150
# A true pair counts for more than a false one, of which there are many more.
TRUE_WEIGHT, SPACING_WEIGHT, SIZE_WEIGHT, ROUNDNESS_WEIGHT = 5.0, 3.0, 0.15, 0.5
CLEARANCE, INSISTENCE, STIFFNESS = 0.06, 0.03, 15


class Nesting:
    """A task for loop.py. An epoch is one step, and there are `steps` of them."""

    def __init__(
        self,
        family: Family,
        closure: Ints,
        concept_count: int,
        *,
        log_eta: float,
        beta: float,
        gamma: float,
        margin: float,
        steps: int,
    ) -> None:
        if not isinstance(family, Diagonal | Tilted):  # spacing and shape are written for those
            raise InputError("the nested preset needs one of the package's own families")
        if not half_axes(np.full(family.dim, np.log(beta)), log_eta).all():
            raise InputError("the level sets would start out empty; lower log_eta or beta")
        false_pairs, self.unrelated = _false_and_unrelated(closure, concept_count)
        self.pairs = np.concatenate([closure, false_pairs])
        self.is_true = np.arange(len(self.pairs)) < len(closure)
        self.importance = np.where(self.is_true, TRUE_WEIGHT, 1.0)
        self.concepts, self.family = np.arange(concept_count), family
        self.beta, self.gamma, self.margin, self.steps, self.t = beta, gamma, margin, steps, 0
        containment = family.divergence("encapsulation", log_eta)
        self.nesting = Objective(family, containment, self.insistent_loss)
        keep_clear = partial(two_sided_loss, gamma=0.0, margin=CLEARANCE)
        gap = (
            tilted_clearance(family, log_eta) if isinstance(family, Tilted) else clearance(log_eta)
        )
        self.spacing = Objective(family, gap, keep_clear)

    def __len__(self) -> int:
        return int(self.is_true.sum())

    def batches(self, rng: np.random.Generator) -> Iterator[float]:
        """The pairs are always the same, so a batch is only how settled they are, from 0 to 1."""
        self.t += 1
        yield min(self.t / (0.6 * self.steps), 1) ** 2

    def learn(self, settled: float, optimizer: Optimizer) -> float:
        weights = optimizer.read(self.concepts)
        # No false pair was made from a true one, so `source` only counts them.
        source, unrelated_source = (
            np.zeros(count, np.int64)
            for count in (len(self.pairs) - len(self), len(self.unrelated))
        )
        loss, gradient = loss_and_gradient(self.nesting, weights, self.pairs, source)
        # Families must gather before they are walled off from each other. So spacing comes in
        # slowly, and until then sets are held round, or one would stretch across its neighbour.
        _, spacing = loss_and_gradient(self.spacing, weights, self.unrelated, unrelated_source)
        roundness = ROUNDNESS_WEIGHT * (1 + STIFFNESS * (1 - settled))
        shape, d = partial(shape_loss, beta=self.beta, roundness=roundness), self.family.dim
        if isinstance(self.family, Tilted):
            gradient += on_own_axes(self.family, weights, shape)[1]
        else:
            gradient[:, d:] += shape(weights[:, d:])[1]
        optimizer.step(self.concepts, gradient + SPACING_WEIGHT * settled * spacing)
        return loss

    def insistent_loss(self, log_reach: Floats, source: Ints) -> tuple[float, Floats]:
        """A pair counts for more the longer it stays wrong, until it wins against tidiness."""
        self.importance[(log_reach <= 0) != self.is_true] += INSISTENCE
        _, upstream = two_sided_loss(log_reach, source, self.gamma, self.margin)
        goal = np.where(self.is_true, self.gamma, self.gamma + self.margin)
        misses = np.where(upstream != 0, np.abs(log_reach - goal), 0)
        return float(self.importance @ misses), (self.importance * upstream).astype(upstream.dtype)


def _false_and_unrelated(closure: Ints, concept_count: int) -> tuple[Ints, Ints]:
    if concept_count > MOST_CONCEPTS:
        raise InputError(
            f"Eq. 2 can be trained on for up to {MOST_CONCEPTS} concepts, and this hierarchy has "
            f"{concept_count:,}; doe.train constructs larger ones, which predict nothing"
        )
    is_a = truth_table(closure, concept_count)
    share_a_descendant = is_a.T @ is_a
    return np.argwhere(~is_a).copy(), np.argwhere(np.triu(~share_a_descendant)).copy()


def shape_loss(log_var: Floats, beta: float, roundness: float) -> tuple[float, Floats]:
    """A pull towards the starting size, and towards equal variances. Returns its gradient too."""
    mean = log_var.mean(axis=1, keepdims=True)
    size, lopsidedness = mean - np.log(beta), log_var - mean
    # Huber's loss: a root is many times its starting size, and must not be pulled in hard for that.
    pull = np.minimum(size, 0.3)
    size_loss = log_var.shape[1] * np.sum(pull * (size - pull / 2))
    loss = SIZE_WEIGHT * size_loss + roundness * np.sum(lopsidedness**2) / 2
    return float(loss), SIZE_WEIGHT * pull + roundness * lopsidedness


def clearance(log_eta: float) -> Divergence:
    """log |offset / sum of half-axes|. Level sets of one shape are apart if it is above 0."""

    def axes_of(log_var: Floats) -> Floats:
        return np.maximum(half_axes(log_var, log_eta), 1e-6)  # an empty set counts as a point

    def terms(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Terms:
        offset = (mu_f - mu_g) / (axes_of(log_var_f) + axes_of(log_var_g))
        return {"log_gap": 0.5 * np.log(np.sum(offset**2, axis=-1) + 1e-12)}

    def forward(batch: Batch, out: Floats) -> None:
        (f, g), mu, log_var = batch.pairs.T, batch.mu, batch.log_var
        out[:] = terms(mu[f], log_var[f], mu[g], log_var[g])["log_gap"]

    def backward(batch: Batch, upstream: Floats, d_mu: Floats, d_log_var: Floats) -> None:
        clearance_backward(batch, axes_of(batch.log_var), upstream, d_mu, d_log_var)

    return Divergence("clearance", terms, forward, backward)


@kernel
def clearance_backward(
    batch: Batch, axes: Floats, upstream: Floats, d_mu: Floats, d_log_var: Floats
) -> None:
    pairs, mu, _, var = batch
    for p in range(len(pairs)):  # pair p alone writes d_mu[p] and d_log_var[p]
        f, g = pairs[p, 0], pairs[p, 1]
        squared_gap = 1e-12  # two centres can meet, and then there is no way to push
        for i in range(mu.shape[1]):
            squared_gap += ((mu[f, i] - mu[g, i]) / (axes[f, i] + axes[g, i])) ** 2
        for side in range(2):
            concept, d_log_axes = pairs[p, side], 0.0
            for i in range(mu.shape[1]):
                joint = axes[f, i] + axes[g, i]
                offset = (mu[f, i] - mu[g, i]) / joint
                offset_gradient = upstream[p] * offset / (joint * squared_gap)
                d_mu[p, side, i] = offset_gradient if side == 0 else -offset_gradient
                d_log_axis = -offset_gradient * offset * axes[concept, i]
                d_log_var[p, side, i] = 0.5 * d_log_axis
                d_log_axes += d_log_axis
            for i in range(mu.shape[1]):  # as in encapsulation.py, a variance also lowers the peak
                d_log_var[p, side, i] -= 0.5 * d_log_axes * var[concept, i] / axes[concept, i] ** 2
