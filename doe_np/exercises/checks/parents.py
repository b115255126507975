"""Exercise 5. One step is judged exactly, and then repeated to show where it leads."""

from functools import partial

import numpy as np

from doe_np.exercises.answers import Answers, Mistake, Part
from doe_np.exercises.given import kl_gradients
from doe_np.exercises.slips import Question
from doe_np.support.arrays import Floats

MU, VAR = np.array([0.5, -1.0, 1.0]), np.array([0.5, 0.1, 0.1])
SECOND_THOUGHTS = {  # by whether KL is reversed, and the variance that was predicted
    (False, 0.1): "That only averages the children's variances. Would so narrow a g cover either?",
    (False, 0.2): "That adds the children's variances, and leaves out how far apart they are.",
    (False, 1.0): "That is the spread of the means, and leaves out the children's own variance.",
    (True, 1.1): "That is the answer before reversing. Now g pays for any mass outside a child.",
}


def check_prediction(answers: Answers, reverse: bool) -> None:
    name = "predict_reversed" if reverse else "predict"
    mean, variance = answers.call(name, like=(0.0, 0.0))
    if abs(mean) > 0.01:
        raise Mistake(f"The children are mirror images. Why should the mean be {mean:g}?")
    if abs(variance - VAR[1] - (not reverse) * np.var(MU[1:])) > 0.01:
        fallback = "Set the summed gradient by g's log variance to 0, or write `step` and watch."
        advice = SECOND_THOUGHTS.get((reverse, round(variance, 2)), fallback)
        raise Mistake(f"The mean is right, but the variance is not {variance:g}. {advice}")


def true_step(mu: Floats, log_var: Floats, rate: float, reverse: bool) -> tuple[Floats, Floats]:
    parent, children = (mu[0], log_var[0]), (mu[1:], log_var[1:])
    gradients = (
        kl_gradients(*parent, *children)[:2] if reverse else kl_gradients(*children, *parent)[2:]
    )
    is_parent = np.arange(len(mu)) == 0
    return mu - rate * gradients[0].sum() * is_parent, log_var - rate * gradients[
        1
    ].sum() * is_parent


def check_step(answers: Answers, reverse: bool) -> str:
    rng = answers.rng
    cases = [(rng.normal(size=n), rng.uniform(-1, 1, n), 0.1, reverse) for n in (3, 4, 2)]
    easy = {
        f"the parent N(0, 1), children N(2, 4) and N(1, 4), a rate of 0.1 and reverse={reverse}; "
        "mu, then log_var": (
            np.array([0.0, 2.0, 1.0]),
            np.log([1.0, 4.0, 4.0]),
            0.1,
            reverse,
        )
    }
    question = Question.of(answers, "step", true_step, easy)
    if not np.allclose(
        question.ask(*cases[0]).reshape(2, -1)[:, 1:], np.array(cases[0][:2])[:, 1:]
    ):
        raise Mistake(
            "The children moved too. If they may, all three collapse into one Gaussian, where "
            "every KL is 0. Real training stops that with false pairs; here, move entry 0 alone."
        )
    question.settle(
        cases,
        {
            "That step goes uphill. A gradient points to where the cost rises.": (
                lambda mu, log_var, rate, reverse: true_step(mu, log_var, -rate, reverse)
            ),
            "That step is for the other direction of KL. Look at `reverse`.": (
                lambda mu, log_var, rate, reverse: true_step(mu, log_var, rate, not reverse)
            ),
            "That averages the children's gradients. The cost is their sum.": (
                lambda mu, log_var, rate, reverse: true_step(
                    mu, log_var, rate / len(mu[1:]), reverse
                )
            ),
        },
        lambda _: "Are those the parent's gradients? It is g as a rule, and f when KL is reversed.",
    )
    mu, log_var = MU, np.log(VAR)
    for _ in range(300):
        mu, log_var = map(np.asarray, answers.run("step", mu, log_var, 0.04, reverse))
    mean, variance = round(mu[0], 2) + 0.0, np.exp(log_var[0])
    return (
        f"the parent settles at mean {mean:g} and variance {variance:.2f}. The children's own "
        f"variance is {VAR[1]:g}, and the variance of their means is {np.var(MU[1:]):g}"
    )


PARTS = [
    Part("predict", partial(check_prediction, reverse=False)),
    Part("predict_reversed", partial(check_prediction, reverse=True)),
    Part("step", partial(check_step, reverse=False)),
    Part("step, reversed", partial(check_step, reverse=True)),
]
