"""Exercise 3. We watch where the student's differences evaluate the function."""

import numpy as np

from doe_np.exercises.answers import Answers, Mistake, Part, shown
from doe_np.exercises.slips import UNKNOWN, close
from doe_np.support.arrays import Floats


def check_differences(answers: Answers) -> str:
    x, h = answers.rng.uniform(0, 1, 3), 0.01
    visited: list[Floats] = []

    def function(point: Floats) -> float:
        visited.append(np.array(point, float))
        return float(np.sum(np.exp(point)))

    def gradients(h: float) -> Floats:
        return answers.call("central_differences", function, x, h, like=x)

    found = gradients(h)
    nudges = np.round(np.reshape(visited, (-1, 3)) - x, 9)
    fall = np.abs(found - np.exp(x)).max() / max(np.abs(gradients(h / 2) - np.exp(x)).max(), 1e-300)
    if np.allclose(found, np.exp(x), rtol=1e-3) and 3.8 < fall < 4.2:
        return f"halving h cuts the error {fall:.1f}-fold"
    if len(visited) and (close(found, 0 * x) or np.count_nonzero(nudges, axis=1).max() > 1):
        why = (
            "The nudges undo or add to one another, because they land in one array. `b = a` is a "
            "second name for a; `b = a.copy()` is a new array."
        )
    elif len(visited) and (nudges.min() == 0 or nudges.max() == 0):
        why = (
            "The difference is one-sided: the function is never tried on both sides of x. Its "
            "error only halves when h does, where a central one's falls fourfold."
        )
    elif np.allclose(found, 2 * np.exp(x), rtol=1e-3):
        why = "Every gradient is doubled. How far apart are x + h and x - h?"
    elif np.allclose(found, h * h * np.exp(x), rtol=1e-3):
        why = "That multiplies by h. `/ 2 * h` needs brackets: `/ (2 * h)`."
    else:
        why = UNKNOWN
    cube = answers.call("central_differences", lambda x: x[0] ** 3, np.ones(1), 0.1, like=[0])
    redo = f"\nRedo by hand, for x^3 at x = 1 with h = 0.1: expected 3.01, got {shown(cube)}."
    raise Mistake(why + redo * (not close(cube, 3.01)))


def check_error(answers: Answers) -> None:
    def error(derived: Floats, measured: Floats) -> float:
        return answers.call("relative_error", derived, measured, like=0.0)[0]

    good = answers.rng.uniform(1, 2, 4) * [1, -1, 1, -1]
    if (found := error(1e6 * good, 1e6 * good * (1 + 1e-8))) > 1e-6 or found < 0:
        raise Mistake(
            f"Two gradients in the millions agree to eight digits, and your error is {found:.3g}. "
            "It should be a positive share of their size."
        )
    bad = {
        "a flipped sign": (good, -good),
        "a lost half": (good, 2 * good),
        "one entry that is missing": (good, good * [1, 1, 0, 1]),
        "two entries exchanged": (good, good[[1, 0, 2, 3]]),
        "a flipped sign in a tiny gradient": (1e-6 * good, -1e-6 * good),
    }
    for fault, pair in bad.items():
        if (found := error(*pair)) < 0.01:
            raise Mistake(
                f"It lets {fault} through: the error is {found:.3g}, and should be above 0.01.\n"
                f"Redo by hand, for {shown(pair[0])} against {shown(pair[1])}."
            )
    for zeros in (np.zeros(2), np.array([0.0, 1.0])):
        try:
            if not close(found := error(zeros, zeros.copy()), 0.0):
                raise Mistake(f"The error is {found:.3g}.")
        except Mistake as mistake:
            raise Mistake(
                f"{mistake}\n"
                f"Both gradients were {shown(zeros)}, so they agree, and the error is 0. Gradients "
                "are often exactly zero: what does your code do with 0 / 0?"
            ) from None


PARTS = [Part("central_differences", check_differences), Part("relative_error", check_error)]
