import numpy as np
import pytest

from doe_np.learning.adam import Adam, adam_step
from doe_np.learning.optimizer import Adagrad, Sgd
from doe_np.learning.sparse_adam import SparseAdam


def test_adams_first_step_is_the_rate_against_the_gradient():
    weights, m, v = np.zeros((3, 1, 2))
    adam_step(weights, m, v, np.array([[30.0, -0.2]]), rate=0.1, t=1)
    assert weights[0] == pytest.approx([-0.1, 0.1], rel=1e-5)


def test_adam_is_algorithm_1_of_kingma_and_ba(rng):
    expected, m, v = rng.normal(size=(5, 3)), 0, 0
    adam, everyone = Adam(expected.copy(), np.full(40, 0.1)), np.arange(5)
    for t in range(1, 41):
        gradient = rng.normal(size=(5, 3))
        m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
        expected -= 0.1 * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        adam.step(everyone, gradient)
    np.testing.assert_allclose(adam.read(everyone), expected, atol=1e-5)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-5), (np.float32, 1e-4)])
@pytest.mark.parametrize("last_rate", [0.01, 0])
def test_the_sparse_adam_takes_the_textbooks_steps(dtype, tolerance, last_rate, rng):
    rates, everyone, weights = (
        np.linspace(0.01, last_rate, 1500),
        np.arange(12),
        rng.normal(size=(12, 4)),
    )
    sparse, textbook = SparseAdam(weights.astype(dtype), rates), Adam(weights, rates)
    chance = np.append(np.geomspace(1, 0.001, 11), 0)  # from every step to never
    for _ in rates:
        concepts = np.flatnonzero(rng.random(12) < chance)
        gradient = rng.choice([-1, 1], (len(concepts), 4)) * rng.uniform(1, 9, (len(concepts), 4))
        sparse.step(concepts, gradient.astype(dtype))
        textbook.step(concepts, gradient)
        assert np.abs(sparse.read(everyone) - textbook.read(everyone)).max() < tolerance


@pytest.mark.parametrize(("kind", "expected"), [(Sgd, -0.3 - 0.8), (Adagrad, -0.1 - 0.2 * 4 / 5)])
def test_two_steps_by_hand(kind, expected):
    optimizer = kind(np.zeros((2, 1)), np.array([0.1, 0.2]))
    for gradient in (3.0, 4.0):
        optimizer.step(np.array([1]), np.array([[gradient]]))
    assert optimizer.read(np.arange(2)).ravel() == pytest.approx([0, expected])
