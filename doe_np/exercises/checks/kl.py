"""Exercise 2. Each of KL's four terms has its own slips."""

import numpy as np

from doe_np.densities.kl import kl_terms
from doe_np.exercises.answers import Answers, Part
from doe_np.exercises.slips import EASY_PAIRS, Question, Slip, random_pairs, settle_terms
from doe_np.support.arrays import Floats

RAW = "A log variance is used as if it were a variance. var = exp(log_var)."
SQUARED = "exp(log_var) is squared, as if it were a standard deviation. It is the variance already."
ROOTED = "Standard deviations stand where the variances should. var = exp(log_var), with no root."


def _total(slip: Slip, term: str, each: Floats) -> float:
    """A term's sum over the dimensions."""
    return slip(
        np.sum(each),
        (
            np.sum(each / len(each)),
            f"{term} is averaged over the dimensions, and should be summed.",
        ),
        (np.sum(each[-1:]), f"{term} has only the last dimension. Does a loop overwrite it?"),
        (0, f"{term} is missing."),
        (2 * np.sum(each), f"{term} counts twice. Does the half reach it?"),
        (np.sum(each) / 2, f"{term} is halved twice."),
    )


def _log_det(slip: Slip, log_var_f: Floats, log_var_g: Floats) -> float:
    var_f, var_g = np.exp(log_var_f), np.exp(log_var_g)
    each = slip(
        log_var_g - log_var_f,
        (
            log_var_f - log_var_g,
            "log_det's ratio is upside down. A roomier g should cost more here.",
        ),
        (
            np.log(log_var_g / log_var_f),
            "log_det takes the log of log_var, which is a logarithm already.",
        ),
        (
            log_var_g / log_var_f,
            "log_det divides two logs. The log of a ratio is their difference.",
        ),
        (var_g / var_f, "log_det has no logarithm: it adds up ratios of variances."),
        (np.log10(var_g / var_f), "log_det is to base 10. Our logarithms are natural."),
        (np.log2(var_g / var_f), "log_det is to base 2. Our logarithms are natural."),
    )
    return slip(
        _total(slip, "log_det", each),
        (
            np.log(var_g.sum() / var_f.sum()),
            "log_det adds the variances. A determinant multiplies the diagonal.",
        ),
        (
            np.log(np.sum(var_g / var_f)),
            "log_det takes the log of a sum of ratios. It is the sum of their logs.",
        ),
        (np.prod(var_g / var_f), "log_det has no logarithm: it is the ratio of the determinants."),
        (
            log_var_g.sum() / log_var_f.sum(),
            "log_det divides two log determinants, and should subtract them.",
        ),
        (
            np.prod(log_var_g) - np.prod(log_var_f),
            "log_det multiplies the log variances, and should add them.",
        ),
    )


def _trace(slip: Slip, var_f: Floats, var_g: Floats) -> float:
    each = slip(
        var_f / var_g,
        (
            var_g / var_f,
            "The trace's ratio is upside down. It should be large when f is the wider.",
        ),
        (var_f * var_g, "The trace multiplies by var_g. The inverse of S_g divides by it."),
        ((var_f / var_g) ** 2, "The trace squares its ratio. Variances are squares already."),
        (
            np.sqrt(var_f / var_g),
            "The trace is a ratio of standard deviations, and should be of variances.",
        ),
        (np.log(var_f) / np.log(var_g), "The trace divides log variances. Take exp of each first."),
        (-var_f / var_g, "The trace has the wrong sign."),
    )
    return slip(
        _total(slip, "trace", each),
        (
            var_f.sum() / var_g.sum(),
            "The trace is a ratio of two sums. It should be the sum of the ratios.",
        ),
        (np.prod(each), "The trace multiplies the ratios, as a determinant would. It adds them."),
        (
            var_f.sum() * np.sum(1 / var_g),
            "The trace multiplies two traces. The trace of a product is not that.",
        ),
    )


def _mahalanobis(slip: Slip, mu_f: Floats, var_f: Floats, mu_g: Floats, var_g: Floats) -> float:
    offset = mu_f - mu_g
    square = slip(
        offset**2,
        (offset, "mahalanobis does not square the offset."),
        (-offset, "mahalanobis does not square the offset, mu_g - mu_f."),
        (abs(offset), "mahalanobis takes the offset's size, and should take its square."),
        (mu_f**2 - mu_g**2, "mahalanobis squares each mean, and should square their difference."),
        (mu_f - mu_g**2, "mahalanobis squares only mu_g. The difference needs brackets."),
        ((mu_f + mu_g) ** 2, "mahalanobis adds the means, and should subtract them."),
        (-(offset**2), "mahalanobis has the wrong sign. Both offsets go the same way round."),
        (offset @ offset, "mahalanobis gives every dimension the whole squared distance."),
    )
    width = slip(
        var_g,
        (
            var_f,
            "The offset is divided by var_f. Whose width decides whether f's centre is within g?",
        ),
        (var_g**2, "mahalanobis squares var_g. It is the square of a length already."),
        (np.sqrt(var_g), "mahalanobis divides by g's standard deviation, and not its variance."),
        (1 / var_g, "mahalanobis multiplies by var_g. The inverse of S_g divides by it."),
        (var_g**0, "mahalanobis is not divided by var_g."),
        (np.log(var_g), "mahalanobis divides by log_var_g. Take exp first."),
        (
            var_g.sum() * var_g**0,
            "mahalanobis divides by the sum of g's variances. Each offset has its own.",
        ),
    )
    return slip(
        _total(slip, "mahalanobis", square / width),
        (
            np.sqrt(np.sum(square / width)),
            "mahalanobis takes a square root. Eq. 3 has the squared distance.",
        ),
        (np.sum(offset / width**0.5) ** 2, "mahalanobis adds the offsets before it squares them."),
    )


def kl(slip: Slip, mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> float:
    mu_f, log_var_f, mu_g, log_var_g = slip(
        (mu_f, log_var_f, mu_g, log_var_g),
        ((mu_g, log_var_g, mu_f, log_var_f), "That is KL(g || f): f and g have changed places."),
    )
    counted = slip(
        slice(None),
        (slice(-1, None), "Only the last dimension counts. Does a loop overwrite its total?"),
        (slice(1), "Only the first dimension counts. Is the `return` inside a loop?"),
        (slice(-1), "The last dimension is left out. Does a loop stop one short?"),
    )
    mu_f, mu_g, logs = mu_f[counted], mu_g[counted], np.array([log_var_f, log_var_g])[:, counted]
    logs = slip(logs, (2 * logs, SQUARED), (logs / 2, ROOTED))
    var_f, var_g = slip(np.exp(logs), (logs, RAW))
    d = len(mu_f)
    constant = slip(
        -d,
        (-1, "The constant is -1. It is -1 for each dimension, so -d in all."),
        (0, "The constant, -d, is missing. What should KL(f || f) be?"),
        (-d * d, "The constant is taken off inside the sum, so d times over. Take d off once."),
        (d, "The constant is added. It should be taken away, to cancel the trace."),
        (-2 * d, "The constant counts twice. Does the half reach it?"),
        (-2, "The constant is -2, which is right only in two dimensions. It is -d."),
    )
    log_det = _log_det(slip, *logs)
    rest = _trace(slip, var_f, var_g) + _mahalanobis(slip, mu_f, var_f, mu_g, var_g) + constant
    each = logs[1] - logs[0] + (var_f + (mu_f - mu_g) ** 2) / var_g - 1
    return slip(
        (log_det + rest) / 2,
        (log_det + rest, "The half is missing: Eq. 3 gives 2 KL."),
        ((log_det + rest) / (2 * d), "That averages over the dimensions. KL adds them up."),
        (2 * (log_det + rest), "That doubles Eq. 3. It gives 2 KL, so halve it."),
        ((log_det + rest) / 4, "That is half of KL. Eq. 3 is halved once, not twice."),
        (
            log_det / 2 + rest,
            "The half multiplies only log_det. It needs brackets round all four terms.",
        ),
        (
            log_det + rest - constant / 2,
            "The half multiplies only the constant. It needs brackets round all four terms.",
        ),
        (
            each @ 0.5 ** np.arange(d, 0, -1),
            "The total is halved inside the loop, so the early dimensions are halved many times.",
        ),
        (-(log_det + rest) / 2, "The sign of the whole answer is wrong. KL is never negative."),
    )


def check(answers: Answers) -> str:
    question = Question.of(answers, "kl", kl, EASY_PAIRS)
    # Log variances above 0 first, so that mistaking them for variances gives numbers and not NaN.
    verdict = settle_terms(question, random_pairs(answers.rng, 0.2, 1.5), kl_terms)
    question.settle([*random_pairs(answers.rng, -2, 2), *EASY_PAIRS.values()])
    return verdict


PARTS = [Part("kl", check)]
