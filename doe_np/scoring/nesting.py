"""Every pair that nests in the plane, found without asking about every pair.

f can be inside g only if its centre is, and a k-d tree finds the few centres that are near each g.
"""

import numpy as np

from doe_np.densities.family import chosen
from doe_np.graph.pair_set import PairSet
from doe_np.scoring.scorer import Scorer
from doe_np.scoring.survey import Scored, Survey
from doe_np.support.arrays import Ints
from doe_np.support.progress import progress_bar

PAIRS_AT_ONCE = 1_000_000


def survey_of_nesting(
    scorer: Scorer, log_eta: float, true_pairs: Ints, label: str | None
) -> Survey:
    """What survey.py would find over all pairs. It keeps only the false ones that nest."""
    from scipy.spatial import KDTree

    densities, count = chosen(scorer.densities, slice(None)), len(scorer.everyone)
    centres = densities[0]
    axes, degrees = scorer.family.ellipses(densities, np.arange(2), log_eta)
    tree, turns = KDTree(centres), np.exp(-1j * np.radians(degrees))
    points, truth = centres @ [1, 1j], PairSet(true_pairs, count)
    nearby = tree.query_ball_point(centres, axes.max(axis=1), return_length=True)
    runs = np.split(scorer.everyone, np.flatnonzero(np.diff(nearby.cumsum() // PAIRS_AT_ONCE)) + 1)
    suspects = []
    for run in progress_bar(label, len(runs), "block", delay=2, iterable=runs):
        found = tree.query_ball_point(centres[run], axes[run].max(axis=1), return_sorted=False)
        f, g = np.concatenate(found).astype(np.int64), np.repeat(run, nearby[run])
        away = (points[f] - points[g]) * turns[g]
        is_within = np.hypot(away.real / axes[g, 0], away.imag / axes[g, 1]) <= 1
        pairs = np.column_stack([f, g])[is_within & (f != g)]
        suspects.append(pairs[~truth.contains(pairs)])
    true, false = (_scored(scorer, pairs) for pairs in (true_pairs, np.concatenate(suspects)))
    nests = false.values <= 0
    return Survey(true, Scored(false.pairs[nests], false.values[nests]), int(nests.sum()))


def _scored(scorer: Scorer, pairs: Ints) -> Scored:
    """`of_pairs` would make a level set for each pair, where this makes one for each concept."""
    return Scored(pairs, scorer.divergence.values(scorer.family.batch(pairs, scorer.densities)))
