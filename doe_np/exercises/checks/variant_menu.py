"""Exercise 14 is different for each student. Their id picks four things to differentiate.

Each is defined here as the student sees it, in words, and as a number that can be had without its
closed form. There are over a million variants.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from doe_np.exercises.checks.by_integration import X, integral, on_the_grid
from doe_np.support.arrays import Floats
from doe_np.support.errors import InputError

Choice = TypeVar("Choice")


class Piece(NamedTuple):
    words: str
    value: Callable[..., Floats]
    inside: Callable[..., Floats] | None = None  # for an average, what is averaged
    unscaled: Callable[..., Floats] | None = None  # for an overlap, if each power were a density


class Variant(NamedTuple):
    student: str
    average: Piece  # of mu_f, log_var_f, mu_g and log_var_g, for each dimension
    overlap: Piece  # the same
    variance: Piece  # of a weight
    true_cost: Piece  # of a divergence
    false_cost: Piece  # the same

    def __str__(self) -> str:
        return f"""\
Exercise 14, for {self.student}

In one dimension, f and g are Gaussian densities. E is the average when x is drawn from f.

    average   = {self.average.words}
    overlap   = {self.overlap.words}

In d dimensions, work each out for one dimension at a time, and add the d results.

    a weight s becomes a variance as   var = {self.variance.words}
    a true pair with divergence D costs      {self.true_cost.words}
    a false pair costs                       {self.false_cost.words}"""


def variant_for(student: object) -> Variant:
    """The same on every machine and version, whatever the id's case or surrounding spaces."""
    if not isinstance(student, str | int) or not (name := str(student).strip().lower()):
        raise InputError(f'a student id is some text, such as "s1234567"; got {student!r:.40}')
    digits = iter(hashlib.sha256(name.encode("utf-8", "replace")).digest())

    def pick(choices: Sequence[Choice]) -> Choice:
        return choices[next(digits) % len(choices)]

    small = range(2, 8)
    return Variant(
        name,
        pick(_averages(pick(small), pick(small))),
        pick(_overlaps(pick(small), *pick([(1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)]))),
        pick(_variances(pick(small))),
        pick(_true_costs(pick(small))),
        pick(_false_costs(pick(small))),
    )


def _averages(a: int, b: int) -> list[Piece]:
    def of(words: str, inside: Callable[..., Floats]) -> Piece:
        def value(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Floats:
            values = inside(X - mu_f, np.exp(log_var_f), X - mu_g, np.exp(log_var_g))
            return integral(on_the_grid(mu_f, log_var_f) * values)

        return Piece(f"E[{words}]", value, inside)

    # u is x - mu_f, and w is x - mu_g.
    return [
        of(f"((x - mu_g)^2 - {a})^2 / ({b} var_g)", lambda u, f, w, g: (w**2 - a) ** 2 / (b * g)),
        of(f"(x - mu_g)^4 / ({a} var_g + {b})", lambda u, f, w, g: w**4 / (a * g + b)),
        of(
            f"({a} (x - mu_f) / var_f - {b} (x - mu_g) / var_g + 1)^2",
            lambda u, f, w, g: (a * u / f - b * w / g + 1) ** 2,
        ),
        of(
            f"(x - mu_g)^2 ((x - mu_f)^2 + {a}) / (var_g + {b})",
            lambda u, f, w, g: w**2 * (u**2 + a) / (g + b),
        ),
        of(f"{b} exp((x - mu_g) / ({a} var_g))", lambda u, f, w, g: b * np.exp(w / (a * g))),
    ]


def _overlaps(c: int, p: int, q: int) -> list[Piece]:
    def of(words: str, outside: Callable[..., Floats]) -> Piece:
        def value(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Floats:
            f, g = on_the_grid(mu_f, log_var_f), on_the_grid(mu_g, log_var_g)
            return outside(integral(f**p * g**q), integral(f**2))

        def unscaled(mu_f: Floats, log_var_f: Floats, mu_g: Floats, log_var_g: Floats) -> Floats:
            f, g = on_the_grid(mu_f, log_var_f), on_the_grid(mu_g, log_var_g)
            both = integral(f**p * g**q) / (integral(f**p) * integral(g**q))
            return outside(both, integral(f**2))

        product = f"integral of f(x)^{p} g(x)^{q} dx".replace("^1", "")
        return Piece(words.format(product), value, unscaled=unscaled)

    return [
        of(f"-{c} log({{}})", lambda both, own: -c * np.log(both)),
        of(f"{c} sqrt({{}})", lambda both, own: c * np.sqrt(both)),
        of(
            f"{c} log(integral of f(x)^2 dx) - log({{}})",
            lambda both, own: c * np.log(own) - np.log(both),
        ),
    ]


def _variances(c: int) -> list[Piece]:
    return [
        Piece(f"log({c} + exp(s))", lambda s: np.log(c + np.exp(s))),
        Piece(f"{c} + s^2", lambda s: c + s**2),
        Piece(f"{c} / (1 + exp(-s))", lambda s: c / (1 + np.exp(-s))),
        Piece(f"s + sqrt({c} + s^2)", lambda s: s + np.sqrt(c + s**2)),
    ]


def _true_costs(c: int) -> list[Piece]:
    return [
        Piece(f"max(D - {c}, 0)^2", lambda D: np.maximum(D - c, 0) ** 2),
        Piece(f"log(1 + exp(D - {c}))", lambda D: np.log1p(np.exp(D - c))),
        Piece(f"sqrt({c} + D^2)", lambda D: np.sqrt(c + D**2)),
    ]


def _false_costs(c: int) -> list[Piece]:
    return [
        Piece(f"-log(1 - exp(-D / {c}))", lambda D: -np.log1p(-np.exp(-D / c))),
        Piece(f"{c} / (1 + D)^2", lambda D: c / (1 + D) ** 2),
        Piece(f"max({c} - sqrt(D), 0)^2", lambda D: np.maximum(c - np.sqrt(D), 0) ** 2),
    ]
