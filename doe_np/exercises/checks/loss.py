"""Exercise 6. One probe for each regime of Eq. 7, and then a batch in which a concept repeats."""

from functools import partial
from typing import Any

import numpy as np

from doe_np.exercises.answers import Answers, Part
from doe_np.exercises.slips import Formula, Question, close, over
from doe_np.learning import losses
from doe_np.learning.minibatch import sum_slots
from doe_np.learning.more_losses import ranking_loss
from doe_np.support.arrays import Floats, Ints

GAMMA, MARGIN = 2.0, 10.0
TRUE = {"below gamma": 1.0, "above gamma": 5.0}
FALSE = {"beyond gamma + margin": 20.0, "short of the margin": 11.0, "below gamma": 1.5}
PROBES = {
    f"gamma {GAMMA:g}, margin {MARGIN:g}, a true pair at {true:g} ({true_regime}) and a false pair "
    f"at {false:g} ({false_regime}); loss, d_true, d_false": (
        np.array([true]),
        np.array([false]),
        GAMMA,
        MARGIN,
    )
    for false_regime, false in FALSE.items()
    for true_regime, true in TRUE.items()
}
Result = tuple[float, Floats, Floats]


def order_loss(
    true: Floats, false: Floats, gamma: float, margin: float, loss: Formula = losses.order_loss
) -> Result:
    value, upstream = loss(np.concatenate([true, false]), np.arange(len(false)), gamma, margin)
    return value, upstream[: len(true)], upstream[len(true) :]


def margin_on_d(true: Floats, false: Floats, gamma: float, margin: float) -> float:
    return np.sum(np.maximum(true - gamma, 0)) + np.sum(np.maximum(margin - false, 0))


def no_dead_zone(true: Floats, false: Floats, gamma: float, margin: float) -> Result:
    return *order_loss(true, false, gamma, margin)[:2], -1.0 * (false < gamma + margin)


def check_loss(answers: Answers) -> None:
    def flipped(*case: Any) -> Result:
        loss, d_true, d_false = order_loss(*case)
        return loss, d_true, -d_false

    def why(found: Floats) -> str:
        values = found[::3]
        if close(values, over(PROBES.values(), margin_on_d)):
            return (
                "The margin is measured on D. It should be on the penalty, which is less by gamma."
            )
        if close(values, over(PROBES.values(), order_loss)[::3]):
            return "The loss is right, and a gradient is not."
        return "The loss itself is wrong."

    question = Question.of(answers, "order_loss", order_loss, PROBES)
    ranking = (
        "That is Eq. 1, which compares each false pair with a true one. Eq. 7 adds them apart."
    )
    slips: dict[str, Formula] = {
        "A false pair below gamma gets a push. Its penalty is flat at 0 there, so it has no "
        "gradient: this is Eq. 7's dead zone.": no_dead_zone,
        ranking: partial(order_loss, loss=ranking_loss),
        f"{ranking} gamma is missing too.": lambda t, f, _, m: order_loss(
            t, f, 0.0, m, ranking_loss
        ),
        "gamma is never taken off.": lambda true, false, _, m: order_loss(true, false, 0.0, m),
        "d_false has the wrong sign. As a false pair's D rises, the loss falls.": flipped,
    }
    question.settle(list(PROBES.values()), slips, why)
    few = {
        "gamma 2, margin 10, true pairs at 3 and 5, and a false pair at 8; loss, d_true, d_false": (
            np.array([3.0, 5.0]),
            np.array([8.0]),
            GAMMA,
            MARGIN,
        )
    }
    batch = (answers.rng.uniform(0, 6, 7), answers.rng.uniform(0, 9, 12), 1.5, 4.5)
    why_not = "One pair of each kind is right, and a batch is not. Is it a sum?"
    question._replace(by_hand=few).settle([batch], None, lambda _: why_not)


def table_gradient(pairs: Ints, slots: Floats, upstream: Floats, concept_count: int) -> Floats:
    return sum_slots(upstream[:, None, None] * slots, pairs, concept_count)


def check_table(answers: Answers) -> None:
    def case(*pairs: tuple[int, int]) -> tuple[Ints, Floats, Floats, int]:
        slots, upstream = answers.rng.normal(size=(3, 2, 4)), np.array([1.0, -1.0, 0.5])
        return np.array(pairs, np.int64), slots, upstream, 7

    easy = {
        "the pair (0, 1), slots of 3 and 4, and an upstream of -1": (
            np.array([[0, 1]], np.int64),
            np.array([[[3.0], [4.0]]]),
            -np.ones(1),
            2,
        ),
        "the pairs (0, 2) and (1, 2), with every slot and upstream 1": (
            np.array([[0, 2], [1, 2]], np.int64),
            np.ones((2, 2, 1)),
            np.ones(2),
            3,
        ),
    }
    question = Question.of(answers, "table_gradient", table_gradient, easy)
    slips = {
        "upstream is never used. The chain rule multiplies each pair's slots by it.": (
            lambda pairs, slots, upstream, concept_count: table_gradient(
                pairs, slots, upstream**0, concept_count
            )
        )
    }
    question.settle([case((0, 3), (5, 1), (2, 6))], slips)
    repeats = (
        "It is right until a concept is in two pairs, and then a share is lost. "
        "`gradient[concepts] += ...` adds only once to a concept that is listed twice. Use a "
        "loop, or np.add.at."
    )
    question.settle(
        [case((0, 3), (1, 3), (3, 2)), case((0, 1), (0, 2), (0, 1))], None, lambda _: repeats
    )


PARTS = [Part("order_loss", check_loss), Part("table_gradient", check_table)]
