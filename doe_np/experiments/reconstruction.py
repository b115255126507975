"""Reconstruction, as in Nickel and Kiela (2017): can the model hold all of WordNet?

It trains on every true pair. Then each concept ranks all the others as ancestors. This measures
capacity, and not prediction.
"""

from collections.abc import Callable

import numpy as np

from doe_np.api.presets import choose_settings
from doe_np.experiments.report import Measured, Report
from doe_np.experiments.sweep import Run, Scores, Sweep
from doe_np.graph.pair_set import PairSet
from doe_np.support.arrays import Floats, Ints

PAIRS_AT_ONCE = 8_000_000
MODELS = [(None, 50), (None, 5), ("compact", 5)]


def rank_ancestors(
    distances: Callable[[Ints], Floats], ancestors: PairSet, concepts: Ints
) -> tuple[float, float]:
    """The mean rank and mean average precision of the ancestors of `concepts`, which have some.

    distances(concepts) has a column for every concept. An ancestor's rank is 1, plus the number of
    other concepts that are as near or nearer and are not ancestors.
    """
    ranks, precisions = [], []
    height = max(1, PAIRS_AT_ONCE // len(ancestors.starts))
    for start in range(0, len(concepts), height):
        block = concepts[start : start + height]
        for concept, values in zip(block, distances(block), strict=True):
            true = np.sort(values[ancestors.of(concept)])
            values[ancestors.of(concept)] = values[concept] = np.nan  # these are not false
            intruders = np.searchsorted(np.sort(values[values <= true[-1]]), true, "right")
            found = np.arange(1, len(true) + 1)
            ranks.append(1 + intruders)
            precisions.append(np.mean(found / (found + intruders)))
    return float(np.concatenate(ranks).mean()), float(np.mean(precisions))


def reconstruction(sweep: Sweep) -> Report:
    nouns = sweep.hierarchy
    size = len(nouns.closure)
    grid = [choose_settings(preset, size, {"dim": dim}, len(nouns)) for preset, dim in MODELS]
    results = sweep.each(judge, grid, "reconstruction", ["rank", "map"])
    cells: list[tuple[object, ...]] = [
        (f"doe-np, {preset or 'no preset'}", dim, 2 * dim, *_measured(runs))
        for (preset, dim), runs in zip(MODELS, results, strict=True)
    ]
    cells.append(("Poincare, Nickel and Kiela (quoted)", 10, 10, None, "about 0.87"))
    columns = ("method", "d", "numbers for a concept", "mean rank", "MAP")
    note = f"Each of {len(nouns):,} synsets ranks all the rest. The best possible is 1 in both."
    rows = [dict(zip(columns, row, strict=True)) for row in cells]
    return Report("Reconstruction of WordNet's nouns", rows, [note])


def _measured(runs: list[Scores]) -> tuple[Measured, Measured]:
    return Measured([run["rank"] for run in runs], 2), Measured([run["map"] for run in runs], 4)


def judge(run: Run) -> Scores:
    pairs, count = run.hierarchy.closure, len(run.hierarchy)
    scorer, ancestors = run.scorer(pairs, count), PairSet(pairs, count)
    rank, precision = rank_ancestors(scorer.as_specific, ancestors, np.unique(pairs[:, 0]))
    return {"rank": rank, "map": precision}
