"""Where should "is a" turn from yes to no? At the divergence that sorts known pairs best."""

from collections.abc import Callable

import numpy as np

from doe_np.compiler import Floats, Ints
from doe_np.divergences.base import Batch, Divergence
from doe_np.hierarchy import PairSet

MOST_CANDIDATE_PAIRS = 25_000_000  # all pairs of 5,000 concepts, or 300 of WordNet's against all

# merit(true pairs accepted, false pairs accepted, true pairs, false pairs)
Merit = Callable[[Ints, Ints, int, int], Floats]


def accuracy(hits: Ints, false_alarms: Ints, true: int, false: int) -> Floats:
    return (hits + false - false_alarms) / (true + false)


def f1(hits: Ints, false_alarms: Ints, true: int, false: int) -> Floats:
    return 2 * hits / (hits + false_alarms + true)


def best_threshold(true: Floats, false: Floats, merit: Merit) -> tuple[float, float]:
    """The threshold for "yes if D <= threshold" with the greatest merit, and that merit."""
    true, false = np.sort(true), np.sort(false)
    # Raising the threshold pays only as it passes a true pair, so those are the places to try.
    hits, false_alarms = np.searchsorted(true, true, "right"), np.searchsorted(false, true, "right")
    merits = merit(hits, false_alarms, len(true), len(false))
    best = int(np.argmax(np.where(np.isfinite(true), merits, -1)))
    # Stop halfway to the next pair, so that rounding cannot change an answer.
    last_yes = float(true[best])
    rejected = np.concatenate([true[hits[best] :][:1], false[false_alarms[best] :][:1]])
    first_no = float(rejected.min(initial=np.inf))
    if not np.isfinite(first_no):
        first_no = last_yes + abs(last_yes) + 1
    return (last_yes + first_no) / 2, float(merits[best])


def threshold_over_all_pairs(
    divergence: Divergence, mu: Floats, log_var: Floats, true_pairs: Ints, rng: np.random.Generator
) -> float:
    """The threshold with the best F1 when concepts, sampled if many, meet every candidate ancestor.

    That is what `is_a` is asked. Training's own false pairs are few, and would set it too high.
    """
    concepts, known, var = len(mu), PairSet(true_pairs, len(mu)), np.exp(log_var)
    sampled = rng.permutation(concepts)[: max(1, MOST_CANDIDATE_PAIRS // concepts)]
    sampled = np.union1d(sampled, rng.choice(true_pairs[:, 0], 1))  # so that some pair is true
    pairs = np.column_stack([np.arange(concepts)] * 2)
    true, false = [], []
    for row in sampled:
        pairs[:, 0] = row
        values = divergence.values(Batch(pairs, mu, log_var, var))
        true.append(values[known.of(row)])
        false.append(np.delete(values, np.append(known.of(row), row)))
    return best_threshold(np.concatenate(true), np.concatenate(false), f1)[0]
