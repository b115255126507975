"""Exercise 2. The answer is fitted to KL's four terms."""

import numpy as np

from doe_np.densities.formulas import kl
from doe_np.densities.kl import kl_terms
from doe_np.exercises.answers import Answers, Part
from doe_np.exercises.slips import EASY_PAIRS, Impostor, Question, random_pairs, settle_terms

RAW = "A log variance is used as if it were a variance. var = exp(log_var)."
# Each formula takes mu_f, log_var_f, mu_g and log_var_g, here called m, a, n and b.
IMPOSTORS = [
    Impostor("constant", lambda m, a, n, b: -0.5, "It is -1 for each dimension, so -d in all."),
    Impostor(
        "mahalanobis",
        lambda m, a, n, b: np.sum((m - n) ** 2 / np.exp(a)) / 2,
        "The offset is divided by var_f. Whose width decides whether f's centre is within g?",
    ),
    Impostor(
        "mahalanobis",
        lambda m, a, n, b: np.sum((m - n) ** 2 / np.exp(2 * b)) / 2,
        "var_g is squared. It is a variance, so it is the square of a length already.",
    ),
    Impostor(
        "trace",
        lambda m, a, n, b: np.sum(np.exp(b - a)) / 2,
        "The trace's ratio is upside down. It should be large when f is the wider.",
    ),
    Impostor("log_det", lambda m, a, n, b: np.sum(np.log(b / a)) / 2, RAW),
    Impostor("trace", lambda m, a, n, b: np.sum(a / b) / 2, RAW),
    Impostor("mahalanobis", lambda m, a, n, b: np.sum((m - n) ** 2 / b) / 2, RAW),
]
NUDGES = {
    ("every term", 2): "The half is missing: Eq. 3 gives 2 KL.",
    ("log_det", -1): "The ratio inside the log is inverted. A roomier g should cost more here.",
    ("constant", 0): "What should KL(f || f) be? The trace alone is d there.",
}
SLIPS = {"That is KL(g || f): f and g have changed places.": lambda m, a, n, b: kl(n, b, m, a)}


def check(answers: Answers) -> str:
    question = Question.of(answers, "kl", kl, EASY_PAIRS)
    # Log variances above 0 first, so that mistaking them for variances gives numbers and not NaN.
    cases = random_pairs(answers.rng, 0.2, 1.5)
    verdict = settle_terms(question, cases, kl_terms, SLIPS, IMPOSTORS, NUDGES)
    question.settle([*random_pairs(answers.rng, -2, 2), *EASY_PAIRS.values()])
    return verdict


PARTS = [Part("kl", check)]
