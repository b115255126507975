"""How can threads share one minibatch? By giving each place that is written a single owner.

This is minibatch.py again, for KL, with no new mathematics. Under `@njit(parallel=True)`, Numba
shares the turns of a `prange` loop among threads. They run in any order, and some at the same time,
so no two turns may write to the same place. Numba does not check that. We see to it:

    loop             has a turn for each   which alone writes
    score_pairs      pair p                its divergence, out[p]
    write_slots      pair p                its slots, d_mu[p] and d_log_var[p]
    add_own_slots    concept c             its total, totals[c]

A loop ends only when all its turns have, so the next one may read anything that it wrote. Rounding
depends on the order of a sum, and each sum here is made within one turn, in minibatch.py's order.
So the result is minibatch.py's, to the bit, whatever `numba.set_num_threads` was given.

This is the end of the reading path. `doe.train` does not use this file: waking the threads for each
loop costs about what they save, and Numba's may not survive a fork. It uses parallel.py, a side
trip that keeps the same rule. docs/tutorial/11-kernels.md trains with this one.
"""

import numpy as np
from numba import njit, prange

from doe_np.densities.divergence import Batch
from doe_np.densities.kl import KL, kl_backward, kl_forward
from doe_np.learning.loop import Ordering
from doe_np.learning.minibatch import Objective
from doe_np.learning.optimizer import Optimizer
from doe_np.machine.compiler import compiled
from doe_np.machine.grouping import distinct
from doe_np.support.arrays import Floats, Ints
from doe_np.support.errors import InputError

# kl.py's two kernels, in the form that a Numba function can call.
forward, backward = compiled(kl_forward), compiled(kl_backward)


@njit(parallel=True)
def score_pairs(batch: Batch, out: Floats) -> None:
    """Write KL(f || g) for each pair into out."""
    pairs, mu, log_var, var = batch
    for p in prange(len(pairs)):  # pair p alone writes out[p]
        own = slice(p, p + 1)
        forward(Batch(pairs[own], mu, log_var, var), out[own])


@njit(parallel=True)
def write_slots(batch: Batch, upstream: Floats, d_mu: Floats, d_log_var: Floats) -> None:
    """Write each pair's gradient, times upstream, into its slots."""
    pairs, mu, log_var, var = batch
    for p in prange(len(pairs)):  # pair p alone writes d_mu[p] and d_log_var[p]
        own = slice(p, p + 1)
        backward(Batch(pairs[own], mu, log_var, var), upstream[own], d_mu[own], d_log_var[own])


def slots_by_concept(pairs: Ints, concept_count: int) -> tuple[Ints, Ints]:
    """List each concept's slots: c's are order[starts[c] : starts[c + 1]].

    Slot [p, side] has the number 2 * p + side.
    """
    owners = pairs.ravel()
    order = np.argsort(owners, kind="stable")  # stable, so a concept's slots keep the batch's order
    starts = np.searchsorted(owners[order], np.arange(concept_count + 1))
    return order, starts


@njit(parallel=True)
def add_own_slots(slots: Floats, order: Ints, starts: Ints, totals: Floats) -> None:
    """Add each concept's slots to its total."""
    for c in prange(len(totals)):  # concept c alone writes totals[c]
        for slot in order[starts[c] : starts[c + 1]]:
            p, side = divmod(slot, 2)
            for i in range(slots.shape[2]):
                totals[c, i] += slots[p, side, i]


def parallel_loss_and_gradient(
    objective: Objective, weights: Floats, pairs: Ints, source: Ints
) -> tuple[float, Floats]:
    """Return what minibatch.py's `loss_and_gradient` does, with three loops shared by threads."""
    family, divergence, loss_function = objective
    if divergence is not KL:
        raise InputError(f"this minibatch is for kl.py's KL alone; got {divergence.name}")

    batch = family.batch(pairs, family.densities(weights))
    divergences = np.empty(len(pairs), weights.dtype)
    score_pairs(batch, divergences)
    loss, upstream = loss_function(divergences, source)  # one sum over all pairs, so one thread

    is_active = upstream != 0
    batch = batch._replace(pairs=pairs[is_active])
    d_mu, d_log_var = np.empty((2, len(batch.pairs), 2, family.dim), weights.dtype)
    write_slots(batch, upstream[is_active], d_mu, d_log_var)

    order, starts = slots_by_concept(batch.pairs, len(weights))
    total_d_mu, total_d_log_var = np.zeros((2, len(weights), family.dim), weights.dtype)
    add_own_slots(d_mu, order, starts, total_d_mu)
    add_own_slots(d_log_var, order, starts, total_d_log_var)
    return loss, family.gradient(weights, (total_d_mu, total_d_log_var))


class PrangeOrdering(Ordering):
    """loop.py's task, with the gradient from this file. Hand it to `train_epochs`."""

    def learn(self, batch: tuple[Ints, Ints], optimizer: Optimizer) -> float:
        pairs, source = batch
        concepts, renumbered = distinct(pairs)
        weights = optimizer.read(concepts)
        loss, gradient = parallel_loss_and_gradient(self.objective, weights, renumbered, source)
        has_gradient = gradient.any(axis=1)
        optimizer.step(concepts[has_gradient], gradient[has_gradient])
        return loss
