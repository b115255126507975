"""Exercise 7. The state is judged first, and then the size of the step."""

import copy
from types import SimpleNamespace
from typing import Any

import numpy as np

from doe_np.exercises.answers import Answers, Mistake, Part, flatten, shown
from doe_np.exercises.slips import UNKNOWN, close
from doe_np.learning import adam
from doe_np.learning.adam import BETA1, BETA2, EPSILON
from doe_np.support.arrays import Floats

RATE = 0.1
FIRST_STEPS = {  # as multiples of the rate. Adam's is 1, whatever the gradient
    (1 - BETA1) / (1 - BETA2) ** 0.5: "Neither m nor v is corrected for having started at zero.",
    1 - BETA1: "v is corrected for having started at zero, and m is not.",
    (1 - BETA2) ** -0.5: "m is corrected for having started at zero, and v is not.",
    -1: "The step goes uphill.",
    0: "The weights did not change. `w = ...` and `weights[i] = ...` make a new array, which the "
    "model never sees. `w -= step` changes the old one.",
}


def adam_step(
    weights: list[Floats], gradients: list[Floats], state: SimpleNamespace, rate: float
) -> None:
    state.t += 1
    for arrays in zip(weights, state.m, state.v, gradients, strict=True):
        w, m, v, gradient = map(np.atleast_2d, arrays)
        adam.adam_step(w, m, v, gradient, rate, state.t)


def _stepped(answers: Answers, *case: Any) -> tuple[Floats, SimpleNamespace]:
    """The student's weights and state after one step."""
    weights, gradients, state = copy.deepcopy(case)
    held = list(weights)  # a model holds the arrays themselves, and would not see new ones
    answers.run("adam_step", weights, gradients, state, RATE)
    for name, arrays in {"weights": weights, "state.m": state.m, "state.v": state.v}.items():
        if list(map(np.shape, arrays)) != list(map(np.shape, gradients)):
            where = answers.returned_at("adam_step", *case, RATE)
            raise Mistake(f"{where}{name} no longer has the shapes of the gradients.")
    if not np.isfinite(flatten(weights)).all():
        raise Mistake(answers.not_finite("adam_step", *case, RATE))
    return flatten(held), state


def _under_way(answers: Answers, t: int) -> tuple[list[Floats], list[Floats], SimpleNamespace]:
    weights, gradients, m, v = ([answers.rng.uniform(1, 2, s) for s in ((2, 3), 4)] for _ in "wgmv")
    return weights, gradients, SimpleNamespace(t=t, m=m, v=v)


def check_state(answers: Answers) -> None:
    case = _under_way(answers, t=3)
    _, found = _stepped(answers, *case)
    before = copy.deepcopy(case[2])
    adam_step(*case, RATE)
    if found.t == 5:
        raise Mistake(
            "state.t rose by 2 for two arrays. It counts steps, however many arrays move."
        )
    if close(found.m, before.m) or close(found.v, before.v) or found.t == 3:
        raise Mistake(
            "Some of the state is as it was, so the next step would start afresh. `m = ...` only "
            "gives the name m to a new array. Write to m[:] or state.m[i], and to state.t."
        )
    for name, of in (("m", "gradient"), ("v", "gradient's square")):
        if not close(getattr(found, name), getattr(case[2], name)):
            raise Mistake(
                f"state.{name} is wrong. It is the running mean of the {of}; the corrected "
                f"{name}_hat is used once, and is not stored."
            )
    if found.t != 4:
        raise Mistake(f"state.t went from 3 to {found.t}, and should be 4.")


def check_step(answers: Answers) -> None:
    def error_if_t_is(t: int) -> float:
        weights, gradients, state = copy.deepcopy(case)
        state.t = t - 1
        adam_step(weights, gradients, state, RATE)
        return np.abs(flatten(weights) - found).max()

    def first_step(gradient: float) -> float:
        state = SimpleNamespace(t=0, m=[np.zeros(1)], v=[np.zeros(1)])
        return -_stepped(answers, [np.zeros(1)], [np.full(1, gradient)], state)[0][0] / RATE

    check_state(answers)
    case = _under_way(answers, t=3)
    found, _ = _stepped(answers, *case)
    if error_if_t_is(3) < 1e-7:
        raise Mistake(
            "The corrections count from t = 0, so the first step would divide by 1 - BETA1^0, "
            "which is 0. Advance t before you use it."
        )
    if abs((size := first_step(5.0)) - 1) > 1e-4:
        why = next((why for k, why in FIRST_STEPS.items() if abs(size - k) < 1e-3), UNKNOWN)
        raise Mistake(
            f"{why}\nRedo by hand, for a first step with a gradient of 5: expected 1 times the "
            f"rate, got {shown(size)} times."
        )
    if error_if_t_is(4) > 1e-7:
        raise Mistake("The first step is right, and the fourth is not. Do both corrections use t?")
    first_step(0.0)
    # Kingma and Ba give two places for epsilon, which make this 0.99 and 0.76. Both are Adam.
    if (size := first_step(100 * EPSILON)) < 0.7:
        raise Mistake(
            "Tiny gradients are damped, so EPSILON is too strong. Is it under the square root?\n"
            "Redo by hand, for a first step with a gradient of 1e-6: expected 0.99 times the "
            f"rate, got {shown(size)} times."
        )


PARTS = [Part("the state", check_state), Part("the step", check_step)]
