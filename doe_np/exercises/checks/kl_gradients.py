"""Exercise 4. Each block is fitted to the gradients of KL's terms, for a grid of verdicts."""

from functools import partial

import numpy as np

from doe_np.densities.divergence import Terms
from doe_np.densities.formulas import BLOCKS
from doe_np.densities.kl import kl_terms
from doe_np.exercises.answers import Answers, Part
from doe_np.exercises.slips import EASY_PAIRS, Impostor, Question, random_pairs, settle_terms
from doe_np.learning.gradcheck import term_gradients
from doe_np.support.arrays import Floats

HALF = {("every term", 2): "The half in front of KL belongs in its gradient too."}
MEANS = {
    ("every term", 2): "The square gives a 2, and the half in front of KL cancels it.",
    ("every term", -1): (
        "The sign is wrong. Moving both means together leaves KL as it was, so the two gradients "
        "by the means must cancel. Which is positive when mu_f is above mu_g?"
    ),
}
NUDGES = {
    "mu_f": MEANS,
    "mu_g": MEANS,
    "log_var_f": HALF | {("log_det", 0): "log_var_f also appears bare, in log_det."},
    "log_var_g": HALF
    | {
        ("mahalanobis", 0): "mahalanobis depends on var_g too: it is the denominator.",
        ("mahalanobis", -1): "If g widens, does the offset cost more, or less?",
        ("trace", -1): "If g widens, does var_f / var_g rise, or fall?",
    },
}


def check(answers: Answers, position: int) -> str:
    block = BLOCKS[position]

    def gradients(*case: Floats) -> Terms:
        return term_gradients(kl_terms, case, position)

    def by_variance(term: str, *case: Floats) -> Floats:
        return gradients(*case)[term] / np.exp(case[position])

    def by_the_wrong_width(*case: Floats) -> Floats:
        return gradients(*case)["mahalanobis"] * np.exp(case[3] - case[1])

    if block.startswith("mu"):
        impostors = [Impostor("mahalanobis", by_the_wrong_width, "It is divided by var_f.")]
    else:
        variance = block.removeprefix("log_")
        why = (
            f"That is the derivative by {variance}, not by {block}. What is d {variance} / d "
            f"{block}?"
        )
        terms = ["log_det", "trace"] + ["mahalanobis"] * (block == "log_var_g")
        impostors = [Impostor(term, partial(by_variance, term), why) for term in terms]
    question = Question.of(
        answers, f"by_{block}", lambda *case: sum(gradients(*case).values()), EASY_PAIRS
    )
    return settle_terms(
        question, random_pairs(answers.rng), gradients, None, impostors, NUDGES[block]
    )


PARTS = [Part(f"by_{block}", partial(check, position=at)) for at, block in enumerate(BLOCKS)]
