"""The minibatch on Numba's threads gives the serial one's bits."""

from functools import partial

import numba
import numpy as np
import pytest

import doe_np as doe
from doe_np.densities.diagonal import Diagonal
from doe_np.densities.elk import ELK
from doe_np.densities.kl import KL
from doe_np.graph.false_pairs import FalsePairs, mixed
from doe_np.learning.adam import Adam
from doe_np.learning.loop import Ordering, train_epochs
from doe_np.learning.losses import two_sided_loss
from doe_np.learning.minibatch import Objective, loss_and_gradient
from doe_np.learning.parallel_minibatch import (
    PrangeOrdering,
    parallel_loss_and_gradient,
    slots_by_concept,
)


def objective_of(dim, gamma):
    return Objective(Diagonal(dim, True), KL, partial(two_sided_loss, gamma=gamma, margin=1.0))


def compare_one_batch(dim, pair_count):
    rng = np.random.default_rng(dim)
    weights = rng.normal(0, 0.7, (40, 2 * dim)).astype(np.float32)
    pairs = rng.integers(39, size=(pair_count, 2))  # concept 39 sits out
    pairs[::2, 1] = 0  # a root, which is in every thread's share
    arguments = objective_of(dim, 0.3 * dim), weights, pairs, np.arange(pair_count // 2)
    loss, gradient = loss_and_gradient(*arguments)
    found_loss, found_gradient = parallel_loss_and_gradient(*arguments)
    assert gradient.any() or pair_count < 2
    assert (found_loss, found_gradient.tobytes()) == (loss, gradient.tobytes()), (dim, pair_count)


def trained_by(kind):
    tree = doe.Hierarchy.from_edges((i, i // 3) for i in range(1, 40))
    objective, sampler = objective_of(5, 2.0), mixed(FalsePairs(tree.closure, 40), {"s1": 1})
    weights = objective.family.initial_weights(40, 0.1, np.random.default_rng(0))
    task, adam = kind(objective, tree.closure, sampler, 32), Adam(weights, np.full(100, 0.05))
    losses = list(train_epochs(task, adam, range(5), seed=0))
    assert losses[-1] < losses[0]
    return losses, adam.weights.tobytes()


def compare_on_each_number_of_threads():
    for threads in (1, 2, 3):
        numba.set_num_threads(threads)
        for dim in (2, 7, 50, 131):  # a vectorised sum takes another path at each of these
            for pair_count in (0, 1, 1001):
                compare_one_batch(dim, pair_count)
        assert trained_by(PrangeOrdering) == trained_by(Ordering)
        print(threads, end=" ")


def test_any_number_of_threads_gives_the_serial_gradient_and_training_to_the_bit(python):
    # In a new process, since Numba's threads cannot be stopped, nor their number raised.
    assert python(__file__, NUMBA_NUM_THREADS="3", OMP_WAIT_POLICY="passive") == "1 2 3 "


def test_each_concepts_slots_are_listed_in_the_batchs_order(rng):
    pairs = rng.integers(1, 5, size=(100, 2))  # concepts 0 and 5 have none
    order, starts = slots_by_concept(pairs, 6)
    for concept in range(6):
        listed = order[starts[concept] : starts[concept + 1]]
        np.testing.assert_array_equal(listed, np.flatnonzero(pairs == concept))


def test_another_divergence_is_refused():
    objective = objective_of(2, 1.0)._replace(divergence=ELK)
    with pytest.raises(doe.InputError, match="KL alone; got elk"):
        parallel_loss_and_gradient(objective, np.ones((2, 4)), np.array([[0, 1]]), np.arange(0))


if __name__ == "__main__":
    compare_on_each_number_of_threads()
