"""Exercise 1. With no known slip, we show the density at each tip, which should be eta."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from doe_np.densities import gaussians
from doe_np.densities.gaussians import LOG_2PI
from doe_np.exercises.answers import Answers, Part, shown
from doe_np.exercises.slips import Case, Question, Slip, close, slips_behind
from doe_np.exercises.verdicts import Mistake
from doe_np.support.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


SQUARED = "exp(log_var) is squared, as if it were a standard deviation. It is the variance already."
EMPTY = "If the peak is below eta the region is empty, so give zeros."


def log_volume(slip: Slip, log_var: Floats) -> float:
    var = np.exp(log_var)
    var = slip(
        var,
        (
            np.sqrt(var),
            "That is half the answer: it uses standard deviations, or the root of the determinant. "
            "A covariance holds variances.",
        ),
        (var**2, f"That is twice the answer. {SQUARED}"),
        (log_var, "log_var is used as if it held variances. It holds their logarithms already."),
        (2 * np.pi * var, "That has the density's 2 pi in it. Only the covariance counts."),
    )
    determinant = slip(
        np.prod(var),
        (np.sum(var), "The variances are added. A determinant multiplies the diagonal."),
        (
            np.prod(var) ** (1 / len(var)),
            "That is the mean over dimensions, and should be the sum.",
        ),
        (
            np.exp(np.prod(np.log(var))),
            "The logs are multiplied. The log of a product is the sum of the logs.",
        ),
        (var[0], "Only the first dimension is counted."),
        (var[-1], "Only the last dimension is counted. Does a loop overwrite its total?"),
        (1 / np.prod(var), "The sign is wrong: that is the log determinant of the inverse."),
    )
    return slip(
        np.log(determinant),
        (determinant, "The logarithm is missing: that is the determinant. Take its logarithm."),
        (
            np.log(determinant) + 1,
            "A sum of logs starts from 1, as a product would. Start it at 0.",
        ),
        (np.log10(determinant), "That logarithm is to base 10. Ours are natural: np.log."),
        (np.log2(determinant), "That logarithm is to base 2. Ours are natural: np.log."),
        (abs(np.log(determinant)), "An abs has lost the sign. A small volume has a negative log."),
    )


def check_volume(answers: Answers) -> None:
    easy = {"variances of 2 and 8": (np.log([2.0, 8.0]),)}
    cases = [(answers.rng.uniform(0.1, 1, d),) for d in (3, 2, 1)] + [(np.log([0.5, 0.2]),)]
    Question.of(answers, "log_volume", log_volume, easy).settle(cases)


def half_axes(slip: Slip, log_var: Floats, eta: float) -> Floats:
    d, var = len(log_var), np.exp(log_var)
    var = slip(
        var,
        (var**2, SQUARED),
        (log_var, "log_var is used as if it held variances. Take exp first."),
    )
    logs = slip(
        np.log(var),
        (var, "The peak's height uses log_var where it needs variances, or the reverse."),
    )
    log_det = slip(
        np.sum(logs),
        (0, "The peak's height leaves out the variances. A broad density has a lower peak."),
        (
            2 * np.sum(logs),
            "The peak's height divides by the determinant, and should by its square root: log det "
            "needs a half.",
        ),
        (
            -np.sum(logs),
            "The peak's height has log det with the wrong sign. A broad density has a lower peak.",
        ),
        (
            np.log(np.sum(var)),
            "The peak's height adds the variances. A determinant multiplies them.",
        ),
        (np.mean(logs), "The peak's height averages log_var, and should sum it."),
        (logs[-1], "The peak's height has only the last variance. Does a loop overwrite it?"),
        (np.sum(logs) / 2, "The peak's height takes the root of the variances twice."),
        (logs, "The peak's height uses only this axis's variance. It depends on them all."),
    )
    constant = slip(
        d * LOG_2PI,
        (0, "The 2 pi is missing from the peak's height."),
        (LOG_2PI, "The peak's height has sqrt(2 pi) once. It comes once for each dimension."),
        (
            2 * LOG_2PI,
            "The peak's height has 2 pi once, which is right only in two dimensions. It has "
            "sqrt(2 pi) for each.",
        ),
        (2 * d * LOG_2PI, "The peak's height has 2 pi for each dimension, without its root."),
        (d * np.log(np.pi), "The peak's height has pi, where it should have 2 pi."),
    )
    log_peak = slip(
        -(constant + log_det) / 2,
        (
            0,
            "The normalising constant is missing, so eta is taken as a share of the peak. A broad "
            "density has a low peak, not one of 1.",
        ),
        (-(LOG_2PI + logs[-1]) / 2, "The peak has only the last dimension's factor. Multiply all."),
        (
            -(LOG_2PI + logs) / 2,
            "Each axis is treated as a density of its own. The peak's height depends on them all.",
        ),
        (
            (constant + log_det) / 2,
            "The peak's height is upside down. It is 1 over the normalising constant.",
        ),
        (
            -(constant + log_det),
            "The normalising constant has lost its square root, or its log the half.",
        ),
    )
    drop = slip(
        log_peak - np.log(eta),
        (log_peak / np.log(eta), "The log of a ratio is a difference of logs, not their ratio."),
        (log_peak - eta, "eta is used where its logarithm is needed."),
        (np.log(eta) - log_peak, "log(eta / peak) has the wrong sign. The peak is the greater."),
        (log_peak + np.log(eta), "log(eta) is added to the peak's log, and should be taken away."),
        ((log_peak - np.log(eta)) / np.log(10), "That logarithm is to base 10. Ours are natural."),
        (np.exp(log_peak) / eta, "The peak over eta needs a logarithm, to undo the exp."),
    )
    room = slip(
        2 * drop,
        (drop, "The 2 in the exponent, x^2 / (2 var), is lost, so the axes are short by sqrt(2)."),
        (
            2 * drop / d,
            "The drop to eta is shared among the axes. At a tip, all of it falls on one.",
        ),
    )
    room = slip(
        np.maximum(room, 0),
        (room, f"The root of a negative number gives NaN. {EMPTY}"),
        (abs(room), f"An abs makes a negative squared radius look possible. {EMPTY}"),
    )
    width = slip(
        np.sqrt(var),
        (var, "Each axis is in step with its variance, and should be with its standard deviation."),
        (var**0, "The axes are not scaled by their standard deviations, so all are equal."),
        (
            var ** (-0.5),
            "Each axis is divided by its standard deviation, and should be multiplied.",
        ),
    )
    axes = width * np.sqrt(room)
    return slip(
        axes,
        (2 * axes, "Those are diameters, twice too long. We want centre to tip."),
        (
            axes / 2,
            "Those are half as long as they should be: centre to tip is a radius already, and the "
            "exponent's 2 multiplies.",
        ),
        (axes**2, "Those are squared lengths. Take the root."),
        (width * room, "The squared radius multiplies the standard deviation. Take its root."),
        (width, "That is one standard deviation. The reach must depend on eta."),
    )


def _axes_question(answers: Answers) -> Question:
    easy = {
        "one dimension, a variance of 4 and eta = 0.1": (np.log([4.0]), 0.1),
        "variances of 1 and 4, and eta = 0.01": (np.log([1.0, 4.0]), 0.01),
        "a variance of 1, which peaks at 0.399, and eta = 0.5": (np.zeros(1), 0.5),
    }
    return Question.of(answers, "half_axes", half_axes, easy)


def _cases(answers: Answers, least_eta: float, most_eta: float) -> list[Case]:
    rng = answers.rng
    return [(rng.uniform(-1, 1, d), rng.uniform(least_eta, most_eta)) for d in (3, 2, 1) * 3]


def check_axes(answers: Answers) -> None:
    def density_at_a_tip(found: Floats) -> str:
        log_var, eta = next(case for case in cases[::-1] if not question.is_right([case]))
        tips = np.diag(question.ask(log_var, eta, strict=False))
        heights = np.exp(gaussians.log_density(tips, np.zeros(len(log_var)), log_var))
        return f"The density at your tips is {shown(heights)}, and should be eta, {eta:.4g}."

    question, cases = _axes_question(answers), _cases(answers, 1e-4, 1e-2)
    if question.is_right(cases):
        return question.settle(cases)
    if not any(question.ask(*case, strict=False).any() for case in cases):
        why = "Every region is called empty. Does your test compare log(peak) with log(eta)?"
        raise Mistake(f"{why}\n{question.to_redo(cases)}")
    # Empty regions can show a second slip, but only if the answer runs on them in a known way.
    with_empty = cases + _cases(answers, 2, 30)
    with suppress(Mistake):
        found = [question.ask(*case, strict=False) for case in with_empty]
        cases = with_empty if slips_behind(found, with_empty, half_axes) else cases
    return question.settle(cases, density_at_a_tip)


def check_empty(answers: Answers) -> None:
    question, empty = _axes_question(answers), (np.zeros(1), 0.5)
    try:
        found = question.ask(*empty)
    except Mistake as mistake:
        fault = str(mistake)
    else:
        if close(found, 0.0):
            return
        is_abs = close(found, np.sqrt(LOG_2PI + 2 * np.log(0.5)))
        fault = f"You gave {shown(found)}." + " An abs hides the negative squared radius." * is_abs
    check_axes(answers)  # perhaps it is broken everywhere, and not only here
    raise Mistake(f"{fault}\nN(0, 1) peaks at 0.399, so it is nowhere above eta = 0.5. {EMPTY}")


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
