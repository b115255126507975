"""Exercise 11. Any counterexample will do, so each is verified and not compared."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from doe_np.densities.formulas import encapsulates, kl
from doe_np.densities.gaussians import half_axes
from doe_np.exercises.answers import Answers, Mistake, Part, shown
from doe_np.support.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Gaussian = tuple[float, float]  # mean and variance
EMPTY = "Does your code allow for a peak that is below eta?"


def _radius(var: float, eta: float, as_for: float | None = None) -> float:
    """Half the level set's length, or what it is at another density's number of deviations."""
    as_for = as_for or var
    return float(half_axes(np.log([as_for]), np.log(eta))[0] * np.sqrt(var / as_for))


def check_inside(answers: Answers) -> None:
    def ask(f: Gaussian, g: Gaussian, eta: float) -> bool:
        return bool(answers.call("inside", f, g, eta, like=True)[0])

    def covers(radius_f: float, radius_g: float, f: Gaussian, g: Gaussian) -> bool:
        return abs(f[0] - g[0]) + radius_f <= radius_g

    rng = answers.rng
    easy = [((mu, 1.0), (0.0, 4.0), 0.05) for mu in (0.0, 1.0, -1.0, 1.5, -1.5, 1.2, -1.2)]
    drawn = np.round(rng.uniform([-2, 0.1, -1, 1, 0.01], [2, 2, 1, 5, 0.15], (300, 5)), 2).tolist()
    cases = easy + [((m, a), (n, b), eta) for m, a, n, b, eta in drawn]
    cases.append(((0.0, 1.0), (0.0, 1.0), 0.05))  # everything is inside itself
    found = [ask(*case) for case in cases]
    slips = {
        "You compare intervals of one standard deviation. A level set's length depends on eta. ": [
            covers(f[1] ** 0.5, g[1] ** 0.5, f, g) for f, g, _ in cases
        ]
    }
    for side, name in enumerate(("f's", "g's", "a density that peaks at 1's")):
        peak = [(f[1], g[1], 0.5 / np.pi)[side] for f, g, _ in cases]
        slips[f"Both sets use one radius, in standard deviations: {name}. Each has its own. "] = [
            covers(_radius(f[1], eta, var), _radius(g[1], eta, var), f, g)
            for (f, g, eta), var in zip(cases, peak, strict=True)
        ]
    why = next((why for why, slip in slips.items() if slip == found), "")
    for (f, g, eta), said in zip(cases, found, strict=True):
        ends_f, ends_g = (mu + _radius(var, eta) * np.array([-1, 1]) for mu, var in (f, g))
        if said != (ends_g[0] <= ends_f[0] and ends_f[1] <= ends_g[1]):
            end = "left end" if ends_f[0] < ends_g[0] else "right end"
            raise Mistake(
                f"{why}{f'The {end} sticks out' if said else 'It is inside'}, and you said "
                f"{said}.\n"
                f"Redo by hand, for f = N{f}, g = N{g} and eta = {eta}: the level sets are "
                f"{shown(ends_f)} and {shown(ends_g)}."
            )
    wide, narrow = (5.0, 4.0), (0.0, 1.0)
    for f, g, eta, truth, rule in [
        (wide, narrow, 0.3, True, "f's set is empty, and the empty set is inside everything"),
        (narrow, (0.0, 4.0), 0.3, False, "g's set is empty, and f's is not"),
        (wide, narrow, 0.5, True, "both sets are empty, and the empty set is inside itself"),
    ]:
        try:
            if ask(f, g, eta) != truth:
                raise Mistake(f"You said {not truth}.")
        except Mistake as mistake:
            raise Mistake(
                f"{mistake}\nFor f = N{f}, g = N{g} and eta = {eta}, {rule}. {EMPTY}"
            ) from None


def _example(
    answers: Answers, name: str, *arguments: float, count: int = 2, dim: int = 1
) -> Floats:
    """The student's Gaussians as (count, 2, dim): mu and log_var."""
    like = (np.zeros((2, dim) if dim > 1 else 2),) * count
    found = answers.call(name, *arguments, like=like).reshape(count, 2, dim)
    if np.any(found[:, 1] <= 0):
        raise Mistake(f"A variance must be above 0, and yours are {shown(found[:, 1])}.")
    found[:, 1] = np.log(found[:, 1])
    return found


def _require(holds: object, fault: str, example: Floats, **arguments: float) -> None:
    if not holds:
        asked = " and ".join(f"{name} = {value:.4g}" for name, value in arguments.items())
        gave = ", ".join(f"N({shown(mu)}, {shown(np.exp(log_var))})" for mu, log_var in example)
        raise Mistake(f"For {asked} you gave {gave}, but {fault}.")


def _is_inside(example: Floats, **arguments: float) -> bool:
    log_eta = np.log(arguments["eta"])
    _require(half_axes(example[:, 1], log_eta).all(), "a level set is empty", example, **arguments)
    (mu_f, log_var_f), (mu_g, log_var_g) = example
    return encapsulates(mu_f, log_var_f, mu_g, log_var_g, log_eta)


def _tries(answers: Answers, low: float, high: float) -> list[float]:
    """Near both ends of a range, and some way between."""
    shares = [*answers.rng.uniform(0, 1, 3), *answers.rng.permutation([0.01, 0.99])]
    return [float(low * (high / low) ** share) for share in shares]


def check_far(answers: Answers) -> None:
    for least, eta in zip(_tries(answers, 2, 8), _tries(answers, 0.01, 0.2), strict=True):
        f, g = example = _example(answers, "nested_but_far", least, eta)
        _require(_is_inside(example, eta=eta), "f is not inside g", example, least=least, eta=eta)
        _require(kl(*f, *g) > least, f"KL is only {kl(*f, *g):.4g}", example, least=least)


def check_near(answers: Answers) -> None:
    for most, eta in zip(_tries(answers, 1e-4, 1e-2), _tries(answers, 0.01, 0.2), strict=True):
        f, g = example = _example(answers, "near_but_not_nested", most, eta)
        is_inside = _is_inside(example, eta=eta) or np.array_equal(f, g)
        _require(not is_inside, "f is inside g", example, most=most, eta=eta)
        _require(kl(*f, *g) < most, f"KL is {kl(*f, *g):.4g}", example, most=most)


def check_transitive(answers: Answers) -> None:
    for gamma in _tries(answers, 0.1, 100):
        f, g, h = example = _example(answers, "not_transitive", gamma, count=3)
        first, second, both = kl(*f, *g), kl(*g, *h), kl(*f, *h)
        fault = f"KL(f || g), KL(g || h) and KL(f || h) are {shown([first, second, both])}"
        _require(max(first, second) <= gamma * (1 + 1e-9) < both, fault, example, gamma=gamma)


def check_axes(answers: Answers) -> None:
    for eta in _tries(answers, 0.01, 0.1):
        f, g = example = _example(answers, "nested_on_each_axis_only", eta, dim=2)
        _require(not _is_inside(example, eta=eta), "f is inside g", example, eta=eta)
        axes_f, axes_g = half_axes(example[:, 1], np.log(eta))
        for name, fits in zip("xy", abs(f[0] - g[0]) + axes_f <= axes_g * (1 + 1e-9), strict=True):
            _require(fits, f"f's shadow on the {name} axis sticks out of g's", example, eta=eta)


def draw(answers: Answers) -> "Figure":
    from doe_np.plots.sketches import counterexamples

    eta, examples = 0.05, {}
    for name, arguments, shape in [
        ("nested_but_far", (3.0, eta), {}),
        ("near_but_not_nested", (0.009, eta), {}),
        ("not_transitive", (1.0,), {"count": 3}),
        ("nested_on_each_axis_only", (eta,), {"dim": 2}),
    ]:
        with suppress(Mistake, NotImplementedError):
            title = f"{name}({', '.join(f'{value:g}' for value in arguments)})"
            examples[title] = _example(answers, name, *arguments, **shape)
    if not examples:
        raise NotImplementedError
    return counterexamples(examples, eta)


PARTS = [
    Part("inside", check_inside, points=0),
    Part("nested_but_far", check_far, points=3),
    Part("near_but_not_nested", check_near, points=3),
    Part("not_transitive", check_transitive, points=3),
    Part("nested_on_each_axis_only", check_axes, points=3),
]
