"""Does 0.9 mean right nine times in ten? Not yet: a Gaussian's tails are thin, and it is too sure.

"Violins" is very near the family of "Violin Accessories", and is not one of them. So the log odds
of the best answer are put through a straight line (Platt, 1999), and the result is kept under a
ceiling. Both are fitted to how often such answers were right. The order of the answers stays.

Last, nonsense must not be sure to go anywhere. nonsense.py measures how like the hierarchy a name
is, and a likeness of 0 or less sets a low limit.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from doe_np.support.arrays import Floats

# How far each number is expected to stray from its default, which a small hierarchy thus keeps.
PRIOR_DEVIATIONS = (0.2, 0.3, 0.06)
BOUNDS = ((0.1, 3), (-5, 5), (0.05, 0.999))
LIMIT_IF_LIKE_NOTHING, LIKE_ENOUGH = 0.2, 0.05  # from this likeness up, there is no limit


class Calibration(NamedTuple):
    slope: float = 0.8
    shift: float = 0.2
    ceiling: float = 0.92

    def of_the_best(self, best: Floats) -> Floats:
        log_odds = logit(np.clip(best, 1e-12, 1 - 1e-12))
        return self.ceiling * expit(self.slope * log_odds + self.shift)

    def applied(self, probabilities: Floats, likeness: Floats) -> Floats:
        """To (names, candidates). The others share what the best gives up, and never pass it."""
        best = probabilities.max(axis=1, keepdims=True)
        limit = np.interp(likeness, [0, LIKE_ENOUGH], [LIMIT_IF_LIKE_NOTHING, 1])
        new = np.minimum(self.of_the_best(best), limit[:, None])
        others = probabilities * np.minimum((1 - new) / (1 - best + 1e-12), new / (best + 1e-300))
        is_best = np.arange(probabilities.shape[1]) == probabilities.argmax(axis=1, keepdims=True)
        return np.where(is_best, new, others)


def calibrate(best: Floats, is_right: np.ndarray) -> Calibration:
    """From the probability that each best answer had, and whether it was right."""
    usual = np.array(Calibration())

    def loss(numbers: Floats) -> float:
        new = Calibration(*numbers).of_the_best(best)
        surprise = -np.log(np.where(is_right, new, 1 - new)).sum()
        return surprise + np.sum(((numbers - usual) / PRIOR_DEVIATIONS) ** 2) / 2

    return Calibration(*minimize(loss, usual, bounds=BOUNDS).x.tolist())
