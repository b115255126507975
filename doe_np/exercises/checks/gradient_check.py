"""Exercise 3. A relative error has many right forms, so it is judged by what it accepts."""

from collections.abc import Callable

import numpy as np

from doe_np.exercises.answers import Answers, Part, shown
from doe_np.exercises.slips import UNKNOWN, Question, Slip, close
from doe_np.exercises.verdicts import Mistake
from doe_np.support.arrays import Floats

ONE_ARRAY = "`b = a` is a second name for a; `b = a.copy()` is a new array."
ONE_SIDED = "Its error only halves when h does, where a central one's falls fourfold."


def central_differences(
    slip: Slip, function: Callable[[Floats], float], x: Floats, h: float
) -> Floats:
    step = slip(
        h,
        (h / 2, "Each nudge is h / 2, and should be h."),
        (h * x, "Each nudge is h times the entry, and should be h."),
    )
    step = np.broadcast_to(step, x.shape)
    gradients, x = np.zeros(len(x)), x.copy()
    for i in range(len(x)):
        nudge = step[i] * slip(
            np.eye(len(x))[i],
            (np.tri(len(x))[i], "The nudges pile up. Make new copies of x for each entry."),
            (np.ones(len(x)), "Every entry is nudged at once. Nudge entry i alone."),
        )
        above, below = slip(
            (x + nudge, x - nudge),
            (
                (x + nudge, x),
                "The difference is one-sided: the lower point is x itself. If you took h off an "
                f"entry that had just been raised by h, it is only back where it was. {ONE_SIDED}",
            ),
            ((x, x - nudge), f"The difference is one-sided: the upper point is x. {ONE_SIDED}"),
            ((x, x), f"The two nudges land in one array, and undo each other. {ONE_ARRAY}"),
        )
        rise = function(above) - function(below)
        one_way = f"That is a one-sided difference, from x. Go both ways. {ONE_SIDED}"
        rise = slip(
            rise,
            (-rise, "The sign is wrong: take the value below from the value above."),
            (function(above) + function(below), "The two values are added, and not subtracted."),
        )
        gradients[i] = slip(
            rise / (2 * h),
            ((function(above) - function(x)) / h, one_way),
            ((function(x) - function(below)) / h, one_way),
            (rise / h, "It divides by h. How far apart are x + h and x - h?"),
            (rise / 2 * h, "That multiplies by h. `/ 2 * h` needs brackets: `/ (2 * h)`."),
            (rise / 2, "It is never divided by h, the size of the nudge."),
            (rise, "It is never divided by the distance between the two points."),
            (rise / (4 * h), "It divides by 4 h. The two points are 2 h apart."),
            (rise / h**2, "It divides by h squared. The two points are 2 h apart."),
            (
                function(above) - function(below) / (2 * h),
                "Only the second value is divided by 2 h. The difference needs brackets.",
            ),
        )
        x = slip(
            x,
            (below, "Each entry is left lowered, so later ones are measured at the wrong point."),
            (above, "Each entry is left raised, so later ones are measured at the wrong point."),
        )
    place = np.arange(len(x))
    return slip(
        gradients,
        (gradients * (place < len(x) - 1), "The last entry is skipped. The loop stops one short."),
        (gradients * (place > 0), "The first entry is skipped. Python counts from 0."),
        (gradients * (place == 0), "Only the first entry is done. Is `return` inside the loop?"),
        (np.trunc(gradients), "The answers are cut to whole numbers. Is the array of integers?"),
    )


def check_differences(answers: Answers) -> str:
    def function(point: Floats) -> float:  # its entries interact, so a stray nudge shows
        return float(np.exp(np.dot([1.0, 0.7, 1.3], point)))

    def error(h: float) -> float:
        found = answers.call("central_differences", function, x, h, like=x)
        return np.abs(found / (np.array([1.0, 0.7, 1.3]) * function(x)) - 1).max()

    x = answers.rng.uniform(0.2, 1, 3)
    cube = {"x^3 at x = 1 with h = 0.1": (lambda x: x[0] ** 3, np.ones(1), 0.1)}
    question = Question.of(answers, "central_differences", central_differences, cube)
    try:
        is_right = error(0.01) < 1e-3 and 3.8 < (fall := error(0.01) / error(0.005)) < 4.2
    except Mistake:
        is_right = False
    if is_right:
        return f"halving h cuts the error {fall:.1f}-fold"
    question.settle([(function, x, h) for h in (0.1, 0.03)], lambda _: UNKNOWN)
    raise Mistake("It is right for a large h, and not for 0.005. Is anything rounded?")


def check_error(answers: Answers) -> None:
    def error(derived: Floats, measured: Floats) -> float:
        return answers.call("relative_error", derived, measured, like=0.0, strict=False)[0]

    good = answers.rng.uniform(1, 2, 4) * [1, -1, 1, -1]
    faults = [*_faults_of_size(error, good), *_faults_of_direction(error, good)]
    for zeros in (np.zeros(2), np.array([0.0, 1.0])):
        try:
            found = answers.call("relative_error", zeros, zeros.copy(), like=0.0)
            fault = "" if close(found, 0.0) else f"The error is {shown(found)}."
        except Mistake as mistake:
            fault = str(mistake)
        if fault and close(error(good, good), 0.0):
            faults.append(
                f"{fault}\nBoth gradients were {shown(zeros)}, so they agree, and the error is 0. "
                "Gradients are often exactly zero: what does your code do with 0 / 0?"
            )
            break
    if faults:
        raise Mistake("\n".join(faults))
    answers.call("relative_error", good, 2 * good, like=0.0)  # which must change neither


Error = Callable[[Floats, Floats], float]


def _faults_of_size(error: Error, good: Floats) -> list[str]:
    if not close(same := error(good, good), 0.0):
        return [f"Two equal gradients get an error of {same:.3g}, and should get 0."]
    huge, usual, tiny = (error(size * good, 2 * size * good) for size in (1e6, 1.0, 1e-6))
    grows = (
        f"Scale both gradients by a million, and your error goes from {usual:.3g} to {huge:.3g}."
    )
    if close(abs(huge / usual) / 1e6, 1) or error(1e6 * good, 1e6 * good * (1 + 1e-8)) > 1e-6:
        return [
            f"{grows} It is an absolute error, or its top is squared and its bottom is not. It "
            "should be a share of their size."
        ]
    if abs(huge) < 0.01 <= abs(usual):
        return [f"{grows} Is it divided by a squared size, or by a product of two?"]
    if abs(usual) >= 0.01 > min(abs(tiny), error(1e-6 * good, -1e-6 * good)) and tiny < usual / 2:
        return [
            f"Tiny gradients always seem to agree: near 1e-6, one that is twice the other gets "
            f"{tiny:.3g}. A floor on the size, something added to it, or a loose test for zero is "
            "far too large. Only a size of exactly 0 needs care."
        ]
    return []


def _faults_of_direction(error: Error, good: Floats) -> list[str]:
    flipped, exchanged = error(good, -good), error(good, good[[1, 0, 2, 3]])
    positive = abs(good)
    if min(error(positive, 2 * positive), error(2 * positive, positive)) < 0:
        return ["The error can be negative: the difference keeps its sign. Take its length."]
    if not np.isfinite(flipped) or (close(flipped, 0) and error(good, -0.999 * good) > 100):
        return ["The size is that of a + b, which is 0 if a sign is flipped. Add the two lengths."]
    if close(flipped, 0) and close(exchanged, 0):
        return [
            "It compares the two lengths, so it lets a flipped sign through. Take the length of "
            "the difference, and not the difference of the lengths."
        ]
    if close(flipped, 0):
        return ["It lets a flipped sign through. Subtract first, and take sizes afterwards."]
    if close(exchanged, 0):
        return ["Differences of opposite sign cancel, as they are added before sizes are taken."]
    if close(error(good, 2 * good), 0):
        return ["It compares only directions, so a gradient that is twice too large gets through."]
    bad = {
        "a flipped sign": -good,
        "a lost half": 2 * good,
        "one entry that is missing": good * [1, 1, 0, 1],
        "two entries exchanged": good[[1, 0, 2, 3]],
    }
    return [
        f"It lets {fault} through: the error is {error(good, other):.3g}, and should be above "
        f"0.01.\nRedo by hand, for {shown(good)} against {shown(other)}."
        for fault, other in bad.items()
        if not error(good, other) >= 0.01
    ][:1]


PARTS = [Part("central_differences", check_differences), Part("relative_error", check_error)]
