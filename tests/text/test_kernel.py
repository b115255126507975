"""The fused loop takes the very step that the package's reference gradients give."""

import numpy as np
import pytest

from doe_np.densities.divergence import Batch
from doe_np.densities.elk import ELK
from doe_np.densities.kl import KL
from doe_np.learning.more_losses import ranking_loss
from doe_np.text.kernel import Rules, empty_table, train_windows

WORDS, D = 8, 70  # more dimensions than go into one product
LOOSE = Rules(True, False, 30.0, 3.0, 1e-9, 1e9, 1e9)
TEXT, REACHES = np.array([0, 1, 2, -1, 3, 4, 1, 1]), np.array([2, 1, 2, 2, 2, 1, 1, 2])
WINDOWS = {0: [1, 2], 1: [0, 2], 2: [1, 0], 4: [4, 1], 5: [3, 1], 6: [4, 1], 7: [1, 4]}


def random_table(rng, spherical=False):
    table = empty_table(WORDS, D, np.float64)
    table["mu"] = rng.normal(0, 0.5, (2 * WORDS, D))
    table["var"] = rng.uniform(0.3, 2, (2 * WORDS, 1 if spherical else D))
    return table


def reference_step(table, rates, word, true, false, rules):
    """Returns the loss, and how many of its hinges were open."""
    divergence, var = KL if rules.uses_kl else ELK, table["var"].copy()
    pairs = [(c, word) for c in np.repeat(true, len(false))]
    pairs += [(n, word) for n in np.tile(false, len(true))]
    pairs = np.array(pairs) + np.array([WORDS, 0])
    batch, half = Batch(pairs, table["mu"].copy(), np.log(var), var), len(pairs) // 2
    values = divergence.values(batch)
    loss, upstream = ranking_loss(values, np.arange(half), -1e3, rules.margin)
    d_mu, d_log_var = np.zeros((2, len(pairs), 2, D))
    divergence.backward(batch, upstream / len(false), d_mu, d_log_var)
    if rules.is_spherical:
        d_log_var[:] = d_log_var.mean(axis=2, keepdims=True)
    step = rates[pairs][..., None]
    np.subtract.at(table["mu"], pairs, step * d_mu)
    np.subtract.at(table["var"], pairs, step * rules.variance_rate * d_log_var * var[pairs])
    return loss / len(false), np.count_nonzero(upstream[half:])


@pytest.mark.parametrize("uses_kl", [True, False])
@pytest.mark.parametrize("is_spherical", [False, True])
def test_each_step_equals_the_reference_gradients(uses_kl, is_spherical, rng):
    rules = LOOSE._replace(uses_kl=uses_kl, is_spherical=is_spherical, margin=1.0)
    table, rates = random_table(rng, is_spherical), rng.uniform(0.01, 0.03, 2 * WORDS)
    false = np.array([rng.permutation([5, 6, 7])[:2] for _ in TEXT])
    expected = table.copy()
    losses, hinges = np.transpose(
        [
            reference_step(expected, rates, TEXT[t], true, false[t], rules)
            for t, true in WINDOWS.items()
        ]
    )
    assert 0 < hinges.sum() < 4 * len(WINDOWS)  # so both sides of the hinge are tested
    assert train_windows(table, rates, TEXT, REACHES, false, rules) == pytest.approx(losses.sum())
    for part in ("mu", "var"):
        np.testing.assert_allclose(table[part], expected[part], rtol=1e-9, atol=1e-12)


def test_rows_that_move_end_within_the_bounds_and_the_rest_are_untouched(rng):
    table = random_table(rng)
    before = table.copy()
    rules = LOOSE._replace(margin=1e4, least_variance=0.5, most_variance=1.0, longest_mean=2.0)
    train_windows(table, np.full(2 * WORDS, 0.1), TEXT, REACHES, np.full((len(TEXT), 1), 5), rules)
    moved = [0, 1, 2, 3, 4, *(WORDS + row for row in range(6))]
    assert (table["var"][moved].min(), table["var"][moved].max()) == (0.5, 1.0)
    assert np.linalg.norm(table["mu"][moved], axis=1).max() == pytest.approx(2)
    np.testing.assert_array_equal(np.delete(table, moved), np.delete(before, moved))
