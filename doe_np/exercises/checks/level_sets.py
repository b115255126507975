"""Exercise 1. The judge is the density itself, which must equal eta at the tip of each axis."""

from typing import TYPE_CHECKING

import numpy as np

from doe_np.densities import gaussians
from doe_np.exercises.answers import Answers, Mistake, Part, shown
from doe_np.exercises.slips import Question, close
from doe_np.support.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def check_volume(answers: Answers) -> None:
    easy = {"variances of 2 and 8": (np.log([2.0, 8.0]),)}
    Question.of(answers, "log_volume", gaussians.log_volume, easy).settle(
        [(answers.rng.uniform(0.1, 1, d),) for d in (3, 2, 1)],
        {
            "That is the determinant. Take its logarithm.": lambda v: np.exp(v.sum()),
            "That uses standard deviations. A covariance holds variances.": lambda v: v.sum() / 2,
            "log_var holds logarithms already.": lambda v: np.log(v).sum(),
            "The log of a product is the sum of the logs, not their product.": np.prod,
        },
    )


def true_axes(log_var: Floats, eta: float) -> Floats:
    return gaussians.half_axes(log_var, np.log(eta))


def check_axes(answers: Answers) -> None:
    def unnormalised(log_var: Floats, eta: float) -> Floats:
        return np.exp(log_var / 2) * np.sqrt(-2 * np.log(eta))

    slips = {
        "Each axis is in step with its variance, and should be with its standard deviation.": (
            lambda v, eta: true_axes(v, eta) * np.exp(v / 2)
        ),
        "Those are diameters, twice too long. We want centre to tip.": (
            lambda v, eta: 2 * true_axes(v, eta)
        ),
        "Those are half as long as they should be. Centre to tip is a radius already.": (
            lambda v, eta: true_axes(v, eta) / 2
        ),
        "Those are squared lengths. Take the root.": lambda v, eta: true_axes(v, eta) ** 2,
        "The normalising constant is missing. A broad density has a low peak, not one of 1.": (
            unnormalised
        ),
        "The 2 pi is missing from the peak's height.": (
            lambda v, eta: true_axes(v, eta / (2 * np.pi) ** (len(v) / 2))
        ),
        "Each axis is treated as a density of its own. The peak's height depends on them all.": (
            lambda v, eta: true_axes(v[:, None], eta).ravel()
        ),
    }
    easy = {
        "one dimension, a variance of 4 and eta = 0.1": (np.log([4.0]), 0.1),
        "variances of 1 and 4, and eta = 0.01": (np.log([1.0, 4.0]), 0.01),
    }
    cases = [
        (answers.rng.uniform(-1, 1, d), answers.rng.uniform(1e-4, 1e-2)) for d in (3, 2, 1) * 3
    ]
    question = Question.of(answers, "half_axes", true_axes, easy)

    def density_at_a_tip(found: Floats) -> str:
        log_var, eta = next(case for case in cases[::-1] if not question.is_right([case]))
        tips = np.diag(question.ask(log_var, eta))
        heights = np.exp(gaussians.log_density(tips, np.zeros(len(log_var)), log_var))
        return f"The density at your tips is {shown(heights)}, and should be eta, {eta:.4g}."

    question.settle(cases, slips, density_at_a_tip)


def check_empty(answers: Answers) -> None:
    advice = (
        "N(0, 1) peaks at 0.399, so it is nowhere above eta = 0.5. The region is empty: give zeros."
    )
    try:
        found = answers.call("half_axes", np.zeros(1), 0.5, like=np.zeros(1))
    except Mistake as mistake:
        check_axes(answers)  # perhaps it is broken everywhere, and not only here
        raise Mistake(f"{mistake}\n{advice}") from None
    if not close(found, 0.0):
        raise Mistake(f"{advice} You gave {shown(found)}.")


def draw(answers: Answers) -> "Figure":
    from doe_np.plots.sketches import level_set_attempt

    log_var, eta = np.log([4.0, 0.5]), 0.02
    yours = answers.call("half_axes", log_var, eta, like=log_var)
    return level_set_attempt(log_var, eta, yours)


PARTS = [
    Part("log_volume", check_volume),
    Part("half_axes", check_axes),
    Part("the empty set", check_empty),
]
