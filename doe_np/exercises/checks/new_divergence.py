"""Exercise 10. The marked parts are judged by quadrature and differences, so no answer is here."""

from functools import partial

import numpy as np

from doe_np.densities.divergence import Terms
from doe_np.densities.formulas import BLOCKS, renyi
from doe_np.densities.gaussians import log_density
from doe_np.exercises.answers import Answers, Mistake, Part
from doe_np.exercises.slips import (
    EASY_PAIRS,
    UNKNOWN,
    Impostor,
    Question,
    gaussian_pair,
    random_pairs,
    settle_terms,
)
from doe_np.learning.gradcheck import central_differences, term_gradients
from doe_np.support.arrays import Floats

GRID, SPACING = np.linspace(-16, 16, 161, retstep=True)  # ample, for so smooth an integrand


def check_renyi(answers: Answers) -> None:
    easy = {f"{name} at alpha = 0.25": (*pair, 0.25) for name, pair in EASY_PAIRS.items()}
    question = Question.of(answers, "renyi", renyi, easy)
    alphas = (0.3, 0.8, 1.2, -0.2, 0.001, 0.999)  # the last two are near the limits
    cases = [
        (*pair, alpha)
        for pair, alpha in zip(random_pairs(answers.rng, -0.5, 0.5), alphas, strict=False)
    ]

    def swapped_in_mixed_alone(m: Floats, a: Floats, n: Floats, b: Floats, alpha: float) -> float:
        return renyi(m, a, n, b, 1 - alpha) + np.sum((2 * alpha - 1) * (a - b)) / (
            2 * alpha * (1 - alpha)
        )

    def reversed_order(m: Floats, a: Floats, n: Floats, b: Floats, alpha: float) -> float:
        return renyi(n, b, m, a, alpha)

    wrong_variance = "alpha is on the wrong variance. As alpha nears 1, mixed should near var_g."
    slips = {
        wrong_variance: swapped_in_mixed_alone,
        f"{wrong_variance} You have D(g || f).": reversed_order,
        "That is the textbook's scale. The paper divides by alpha once more, so that the limit at "
        "0 is not 0.": lambda *case: case[4] * renyi(*case),
    }
    question.settle(cases, slips)
    for var_f, var_g, alpha in [(4, 1, 2.0), (1, 4, -1.0)]:
        case = (*gaussian_pair([1, 0], [var_f, 1], [0, 0], [var_g, 1]), alpha)
        (found,) = question.ask(*case)
        if found != np.inf:
            why = (
                "Is there an abs, or a clip?"
                if np.isfinite(found)
                else answers.not_finite("renyi", *case)
            )
            raise Mistake(
                f"{why}\nWith var_f = {var_f}, var_g = {var_g} and alpha = {alpha:g} in one "
                "dimension, mixed is below 0, and the integrand grows without end: expected inf, "
                f"got {found:.4g}."
            )


def integrals(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Terms:
    """The three terms. Each density is a product over dimensions, and so is each integral."""
    f, g = (
        np.exp(log_density(GRID[:, None, None], mu[:, None], log_var[:, None]))
        for mu, log_var in ((mu_f, log_var_f), (mu_g, log_var_g))
    )
    f_g, f_f, g_g = np.log(SPACING * np.sum([f * g, f * f, g * g], axis=1)).sum(axis=1)
    return {"overlap": -f_g, "self_f": f_f / 2, "self_g": g_g / 2}


SELF = "is treated as a constant, but a narrow density overlaps itself more than a broad one."
NUDGES = {("self_f", 0): f"<f, f> {SELF}", ("self_g", 0): f"<g, g> {SELF}"}


def check_value(answers: Answers) -> str:
    question = Question.of(
        answers, "cauchy_schwarz", lambda *c: sum(integrals(*c).values()), EASY_PAIRS
    )
    constant = Impostor(
        "constant",
        lambda *case: len(case[0]),
        "But it is off by a constant for each dimension, and D(f, f) should be 0. Check the 2s "
        "and the pis.",
    )
    return settle_terms(question, random_pairs(answers.rng), integrals, None, [constant], NUDGES)


def check_gradient(answers: Answers, position: int) -> str:
    def gradients(*case: Floats) -> Terms:
        return term_gradients(integrals, case, position)

    def ask(*case: Floats, finite: bool = True) -> Floats:
        found = answers.call("cauchy_schwarz_gradients", *case, like=case, finite=finite)
        return found.reshape(4, -1)[position]

    def gradient(position: int, *case: Floats) -> Floats:
        return np.sum(list(term_gradients(integrals, case, position).values()), axis=0)

    question = Question(ask, partial(gradient, position), EASY_PAIRS)
    misplaced = {
        f"That is the gradient by {block}. The order is {', '.join(BLOCKS)}.": partial(
            gradient, other
        )
        for other, block in enumerate(BLOCKS)
        if (other - position) % 2
    }
    return settle_terms(question, random_pairs(answers.rng)[:9], gradients, misplaced, (), NUDGES)


def check_norm(answers: Answers) -> None:
    def truth(w: Floats, d_mu: Floats) -> Floats:
        return central_differences(lambda w: d_mu @ w / np.linalg.norm(w), w)

    def why(found: Floats) -> str:
        if abs(found[:3] @ cases[0][0]) < 1e-6:
            return UNKNOWN
        return (
            "Part of your gradient lies along w. Lengthening w leaves mu as it was, so that part "
            "must be projected away."
        )

    easy = {"w = [3, 4] and d_mu = [1, 0]": (np.array([3.0, 4.0]), np.array([1.0, 0.0]))}
    cases = [
        tuple(answers.rng.uniform(1, 2, (2, d)) * answers.rng.choice([-1, 1], (2, d)))
        for d in (3, 2, 5)
    ]
    slips = {
        "The direction is right, but 1 / |w| is missing. A long w turns less for the same nudge.": (
            lambda w, d_mu: truth(w, d_mu) * np.linalg.norm(w)
        )
    }
    Question.of(answers, "through_the_norm", truth, easy).settle(cases, slips, why)


PARTS = [
    Part("renyi", check_renyi, points=0),
    Part("cauchy_schwarz", check_value, points=4),
    *(
        Part(f"its gradient by {block}", partial(check_gradient, position=at), points=2)
        for at, block in enumerate(BLOCKS)
    ),
    Part("through_the_norm", check_norm, points=3),
]
