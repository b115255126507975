"""Exercise 11. Any counterexample will do, so each is verified and not compared."""

import operator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from doe_np.densities.formulas import encapsulates, kl
from doe_np.densities.gaussians import half_axes
from doe_np.exercises.answers import Answers, Part, shown
from doe_np.exercises.slips import Slip, no_slip, slips_behind
from doe_np.exercises.verdicts import Mistake
from doe_np.support.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Gaussian = tuple[float, float]  # mean and variance
GAP = "For equal variances, KL is the square of the gap, over twice the variance"
WIDE, NARROW = (5.0, 4.0), (0.0, 1.0)
WITH_EMPTY_SETS = {
    (WIDE, NARROW, 0.3): "f's set is empty, and the empty set is inside everything",
    (NARROW, (0.0, 4.0), 0.3): "g's set is empty, and f's is not",
    (WIDE, NARROW, 0.5): "both sets are empty, and the empty set is inside itself",
}


def inside(slip: Slip, f: Gaussian, g: Gaussian, eta: float) -> bool:
    f, g = slip((f, g), ((g, f), "That asks whether g is inside f."))
    var = np.array([f[1], g[1]])
    var = slip(
        var,
        (var**2, "The second number is taken as a standard deviation. It is the variance."),
        (np.exp(var), "The second number is taken as a log variance. Here it is the variance."),
    )
    room = -2 * np.log(eta) - np.log(2 * np.pi * var)
    one_radius = "Both sets use one radius, in standard deviations. Each has its own, by its peak."
    room = slip(
        room,
        (var**0, "You compare intervals of one standard deviation. Their lengths depend on eta."),
        (room[[0, 0]], one_radius),
        (room[[1, 1]], one_radius),
        (-2 * np.log(eta) * var**0, f"The normalising constant is missing. {one_radius}"),
        (room / 2, "The 2 in the exponent, x^2 / (2 var), is lost."),
        (room + np.log(2 * np.pi), "The 2 pi is missing from the peak's height."),
        (2 * room + 2 * np.log(eta), "The peak's height has lost its square root."),
    )
    empty_f, empty_g = room <= 0
    if empty_f or empty_g:
        return slip(
            empty_f,
            (False, "An empty f is not allowed for. The empty set is inside everything."),
            (True, "An empty g is said to hold f. Only an empty f is inside it."),
            (not empty_g, "g's emptiness is tested first. An empty f is inside an empty g."),
        )
    reach_f, reach_g = slip(
        np.sqrt(var * room),
        (var * np.sqrt(room), "Each reach is in step with the variance, and not its root."),
        (var * room, "Those reaches are squared. Take the root."),
    )
    offset = f[0] - g[0]
    gap = slip(
        abs(offset),
        (offset, "The gap between the means has no abs, so only the right end is tested."),
        (-offset, "The gap between the means has no abs, so only the left end is tested."),
        (max(offset, 0), "Only the right end is tested."),
        (max(-offset, 0), "Only the left end is tested."),
        (-abs(offset), "One end inside is taken to be enough. Both must be."),
        (0, "Only the lengths are compared. The means count too."),
    )
    return slip(
        gap + reach_f <= reach_g,
        (gap + reach_f < reach_g, "The test is strict, but every set is inside itself."),
        (gap <= reach_g, "Only f's centre is tested. Its ends must be inside too."),
        (gap <= reach_f + reach_g, "That tests whether the two sets overlap."),
    )


def check_inside(answers: Answers) -> None:
    rng = answers.rng
    easy = [((mu, 1.0), (0.0, 4.0), 0.05) for mu in (0.0, 1.0, -1.0, 1.5, -1.5, 1.2, -1.2)]
    drawn = np.round(rng.uniform([-2, 0.1, -1, 1, 0.01], [2, 2, 1, 5, 0.15], (300, 5)), 2).tolist()
    cases = easy + [((m, a), (n, b), eta) for m, a, n, b, eta in drawn] + [(NARROW, NARROW, 0.05)]
    found, faults = [bool(answers.call("inside", *case, like=True)[0]) for case in cases], []
    usual = len(cases)
    for case, rule in WITH_EMPTY_SETS.items():
        try:
            found.append(bool(answers.call("inside", *case, like=True)[0]))
            cases.append(case)
        except Mistake as mistake:
            faults = [f"{mistake}\nFor f = N{case[0]}, g = N{case[1]} and eta = {case[2]}, {rule}."]
    for (f, g, eta), said in zip(cases, found, strict=True):
        if said != inside(no_slip, f, g, eta):
            ends = (mu + half_axes(np.log([var]), np.log(eta)) * [-1, 1] for mu, var in (f, g))
            sets = "the level sets are " + " and ".join(map(shown, ends))
            for some in (slice(None), slice(usual)):  # empty sets may go wrong in their own way
                if named := slips_behind(found[some], cases[some], inside, operator.eq):
                    faults[:0] = named
                    break
            faults.append(
                f"Redo by hand, for f = N{f}, g = N{g} and eta = {eta}: "
                f"{WITH_EMPTY_SETS.get((f, g, eta), sets)}. You said {said}."
            )
            break
    if faults:
        raise Mistake("\n".join(faults))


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
    for name, axes in zip("fg", half_axes(example[:, 1], log_eta), strict=True):
        fault = f"{name}'s level set is empty: it is so wide that its peak is below eta"
        _require(axes.all(), fault, example, **arguments)
    (mu_f, log_var_f), (mu_g, log_var_g) = example
    return encapsulates(mu_f, log_var_f, mu_g, log_var_g, log_eta)


def _tries(answers: Answers, low: float, high: float) -> list[float]:
    """Near both ends of a range, and some way between."""
    shares = [*answers.rng.uniform(0, 1, 3), *answers.rng.permutation([0.01, 0.99])]
    return [float(low * (high / low) ** share) for share in shares]


def check_far(answers: Answers) -> None:
    for least, eta in zip(_tries(answers, 2, 8), _tries(answers, 0.01, 0.2), strict=True):
        f, g = example = _example(answers, "nested_but_far", least, eta)
        is_inside, is_around = (_is_inside(each, eta=eta) for each in (example, example[::-1]))
        fault = "f is not inside g" + ": g is inside f" * is_around
        _require(is_inside, fault, example, least=least, eta=eta)
        fault = f"KL is only {kl(*f, *g):.4g}. As f narrows, KL grows only as half a logarithm"
        _require(kl(*f, *g) > least, fault, example, least=least)


def check_near(answers: Answers) -> None:
    for most, eta in zip(_tries(answers, 1e-4, 1e-2), _tries(answers, 0.01, 0.2), strict=True):
        f, g = example = _example(answers, "near_but_not_nested", most, eta)
        is_inside = _is_inside(example, eta=eta) or np.array_equal(f, g)
        fault = "f is inside g. A higher peak does not stick out: only the level sets count"
        _require(
            not is_inside, fault if f[1] < g[1] else "f is inside g", example, most=most, eta=eta
        )
        _require(
            kl(*f, *g) < most,
            f"KL is {kl(*f, *g):.4g}, which is {kl(*f, *g) / most:.3g} times the limit. {GAP}",
            example,
            most=most,
        )


def check_transitive(answers: Answers) -> None:
    for gamma in _tries(answers, 0.1, 100):
        f, g, h = example = _example(answers, "not_transitive", gamma, count=3)
        first, second, both = kl(*f, *g), kl(*g, *h), kl(*f, *h)
        fault = f"KL(f || g), KL(g || h) and KL(f || h) are {shown([first, second, both])}"
        fault += (
            ": a single step is over gamma"
            if max(first, second) > gamma
            else ": end to end it is not over gamma"
        )
        fault += f". {GAP}"
        _require(max(first, second) <= gamma * (1 + 1e-9) < both, fault, example, gamma=gamma)


def check_axes(answers: Answers) -> None:
    for eta in _tries(answers, 0.01, 0.1):
        f, g = example = _example(answers, "nested_on_each_axis_only", eta, dim=2)
        _require(not _is_inside(example, eta=eta), "f is inside g", example, eta=eta)
        axes_f, axes_g = half_axes(example[:, 1], np.log(eta))
        for name, gap, own, room in zip("xy", abs(f[0] - g[0]), axes_f, axes_g, strict=True):
            fault = (
                f"f's shadow on the {name} axis sticks out of g's: the gap, {gap:.3g}, and f's own "
                f"reach, {own:.3g}, add up to more than g's reach, {room:.3g}. In two dimensions "
                "each reach depends on both variances"
            )
            _require(gap + own <= room * (1 + 1e-9), fault, example, eta=eta)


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


PARTS = [  # the package has no counterexamples to lend, so it may help to look for them
    Part("inside", check_inside, points=0),
    Part("nested_but_far", check_far, points=3, lent=("*",)),
    Part("near_but_not_nested", check_near, points=3, lent=("*",)),
    Part("not_transitive", check_transitive, points=3, lent=("*",)),
    Part("nested_on_each_axis_only", check_axes, points=3, lent=("*",)),
]
