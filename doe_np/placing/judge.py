"""How good are the answers? Train on half of the hidden leaves, mark the other half, and swap.

So every mark is for a leaf that its weights never saw. The marks calibrate the probabilities, and
tell the user how far to trust them. The two halves' weights are then averaged, and kept.
"""

from typing import NamedTuple

import numpy as np

from doe_np.placing.calibration import Calibration, calibrate
from doe_np.placing.evidence import Families, Seen
from doe_np.placing.fitting import fit, probabilities, starting_weights
from doe_np.placing.nonsense import Nonsense
from doe_np.placing.scores import Weights
from doe_np.placing.shortlists import NAMES_AT_ONCE, Shortlists, joined, shortlists
from doe_np.placing.views import products
from doe_np.support.arrays import Floats, Ints
from doe_np.support.memory import parts

MOST_HIDDEN = 2000  # a few dozen weights gain nothing from more
SURE = 0.8


class Marks(NamedTuple):
    """Counts, of the leaves that were hidden."""

    hidden: int = 0
    first: int = 0  # whose parent was the first answer
    in_five: int = 0
    by_nearest_leaf: int = 0  # that the baseline got right
    sure: int = 0  # whose first answer had a probability of SURE or more
    sure_and_right: int = 0


class Judge(NamedTuple):
    """All that training leaves. There is one for bare names, and one for names with definitions."""

    weights: Weights
    calibration: Calibration
    marks: Marks

    def probabilities(self, lists: Shortlists) -> Floats:
        """Of the real candidates. What they lack of 1 is for elsewhere."""
        found = probabilities(lists, self.weights)[:, :-1]
        return self.calibration.applied(found, lists.likeness)


def train_judge(
    families: Families, nonsense: Nonsense, leaves: Ints, seed: int, label: str | None
) -> Judge:
    start = starting_weights(families.views)
    if not len(hidden := np.random.default_rng(seed).permutation(leaves)[:MOST_HIDDEN]):
        return Judge(start, Calibration(), Marks())
    lists = joined(shortlists(families, seen := families.own(hidden), nonsense, label=label))
    halves = np.array_split(np.arange(len(hidden)), 2)
    found, fitted = np.empty(lists.candidates.shape), []
    for taught, marked in zip(halves, reversed(halves), strict=True):
        fitted.append(fit(lists.only(taught), start, seed))
        found[marked] = probabilities(lists.only(marked), fitted[-1])[:, :-1]

    is_right = np.take_along_axis(lists.is_right, np.argsort(-found, axis=1), axis=1)
    calibration = calibrate(found.max(axis=1), is_right[:, 0])
    is_sure = calibration.applied(found, lists.likeness).max(axis=1) >= SURE
    guesses = nearest_leafs_parent(families, seen)
    by_nearest_leaf = families.hierarchy.parents.contains(np.column_stack([hidden, guesses]))
    counted = [is_right[:, 0], is_right[:, :5].any(axis=1), by_nearest_leaf]
    counted += [is_sure, is_sure & is_right[:, 0]]
    marks = Marks(len(hidden), *(int(each.sum()) for each in counted))
    average = start.like(np.mean([weights.flat() for weights in fitted], axis=0))
    return Judge(average, calibration, marks)


def nearest_leafs_parent(families: Families, seen: Seen) -> Ints:
    """The baseline: go beside the leaf that is most alike, by the cosines of all the views."""
    guesses, count = [], len(families.hierarchy)
    for part in parts(len(seen.hidden), NAMES_AT_ONCE, width=count):
        _, vectors, hidden = seen.only(part)
        alike = np.zeros((count, len(hidden)), np.float32)
        for view, each in zip(families.views, vectors, strict=True):
            alike += view.share * products(view.vectors, each)
        alike[families.child_counts > 0] = -np.inf
        alike[np.arange(count)[:, None] == hidden] = -np.inf
        guesses.append(families.above[alike.argmax(axis=0)])
    return np.concatenate(guesses)
