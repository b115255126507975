"""Exercise 12. A person marks the audit. These checks only show that its tools are honest."""

import itertools
import json

import numpy as np

from doe_np.exercises.answers import Answers, Part
from doe_np.exercises.given import RESULTS, SEEDS
from doe_np.exercises.slips import Slip, close, slips_behind
from doe_np.exercises.verdicts import Mistake, Skipped
from doe_np.support.arrays import Floats

PARTS_OF_A_SPLIT = ("train", "validation", "test")


def check_split(answers: Answers) -> None:
    pairs = [(f"concept {f}", f"concept {g}") for f, g in answers.rng.integers(20, size=(400, 2))]

    def split(seed: int) -> list[set[tuple[str, str]]]:
        parts = answers.run("split", list(pairs), seed)
        try:
            train, validation, test = ({(str(f), str(g)) for f, g in part} for part in parts)
        except (TypeError, ValueError):
            where = answers.returned_at("split", pairs, seed)
            raise Mistake(f"{where}split should return three lists of pairs.") from None
        return [train, validation, test]

    parts = split(0)
    for (one, a), (other, b) in itertools.combinations(
        zip(PARTS_OF_A_SPLIT, parts, strict=True), 2
    ):
        if a & b:
            raise Mistake(
                f"{len(a & b)} pairs are in both {one} and {other}. The list has repeats, as the "
                "paper's does, so dealing out its positions is not enough."
            )
    if not all(parts) or set().union(*parts) != set(pairs):
        raise Mistake("Every pair should go to some part, and every part should get some.")
    if split(0) != parts or split(1) == parts:
        raise Mistake("The same seed should give the same split, and another seed another.")


def check_score(answers: Answers) -> None:
    def scores(shift: float) -> tuple[Floats, Floats]:
        return shift + answers.rng.normal(5, 1, 40), shift + answers.rng.normal(7, 1, 60)

    def accuracy(threshold: float, true: Floats, false: Floats) -> float:
        return (np.sum(true <= threshold) + np.sum(false > threshold)) / (len(true) + len(false))

    validation, test = scores(0), scores(1)
    threshold, found = answers.call("score", validation, test, like=(0.0, 0.0))
    if threshold != answers.call("score", validation, scores(-1), like=(0.0, 0.0))[0]:
        raise Mistake("The threshold changes with the test pairs, so it is tuned on them.")
    best = max(accuracy(value, *validation) for value in validation[0])
    if (
        reached := accuracy(threshold, *validation)
    ) < best - 0.0201:  # a grid may miss a pair or two
        raise Mistake(
            f"Your threshold gets {reached:.0%} on validation, and another gets {best:.0%}."
        )
    if not close(found, expected := accuracy(threshold, *test)):

        def formula(slip: Slip, threshold: float) -> float:
            true, false = slip(
                test, (validation, "That is the accuracy on validation, not on test.")
            )
            is_yes = slip(np.less_equal, (np.less, "A pair that is at the threshold is a yes too."))
            right = is_yes(true, threshold), ~is_yes(false, threshold)
            share = slip(
                np.mean(np.concatenate(right)),
                (np.mean(right[0]), "Only the true pairs are counted."),
                (sum(map(np.mean, right)) / 2, "The two kinds are weighed alike. Count pairs."),
            )
            return slip(share, (100 * share, "Give a share."), (1 - share, "That is the error."))

        said = slips_behind([found], [(threshold,)], formula)
        said.append(f"At your threshold the accuracy on test is {expected:.4g}, not {found:.4g}.")
        raise Mistake("\n".join(said))


def _recorded(answers: Answers) -> dict[int, dict[str, float]]:
    try:
        runs = json.loads((answers.folder / RESULTS).read_bytes())
        return {int(seed): {k: float(v) for k, v in run.items()} for seed, run in runs.items()}
    except FileNotFoundError:
        # An untouched experiment says so at once; a real one must not be started by a quick check.
        if "NotImplementedError" in answers.function("experiment").__code__.co_names:
            raise NotImplementedError from None
        raise Mistake(f"There is no {RESULTS}. Run: python {answers.script.name}") from None
    except (ValueError, TypeError, AttributeError):
        raise Mistake(f"{RESULTS} is damaged. Run: python {answers.script.name}") from None


def check_results(answers: Answers) -> None:
    runs = _recorded(answers)
    if len(runs) < SEEDS:
        raise Mistake(f"{RESULTS} has only {len(runs)} of {SEEDS} seeds.")
    if not all("baseline" in run and len(run) > 1 for run in runs.values()):
        raise Mistake('Each seed needs a number named "baseline", and another to compare with it.')
    if not all(np.isfinite(list(run.values())).all() for run in runs.values()):
        raise Mistake(f"{RESULTS} has NaN or infinity in it.")
    if all(run == runs[min(runs)] for run in runs.values()):
        raise Mistake(
            "Every seed gave the same numbers. Does `seed` reach the split and doe.train?"
        )


def check_rerun(answers: Answers) -> str:
    check_results(answers)
    if not answers.rerun:
        raise Skipped("this trains again, so it runs only with --rerun")
    runs = _recorded(answers)
    seed = int(answers.rng.choice(list(runs)))
    again = answers.run("experiment", seed)
    for name, value in runs[seed].items():
        # Another machine rounds differently, and training makes that difference grow.
        if not abs(again.get(name, np.nan) - value) <= 0.02 * abs(value):
            raise Mistake(
                f"Seed {seed} recorded {name} = {value:.4g}, and now gives {again.get(name)}."
            )
    pairs = (f"{name} {value:.4g}, now {again[name]:.4g}" for name, value in runs[seed].items())
    return f"seed {seed} is within 2% of its record ({'; '.join(pairs)})"


PARTS = [
    Part("split", check_split, points=0, lent=("*",)),
    Part("score", check_score, points=0, lent=("*",)),
    Part("five seeds and a baseline", check_results, points=0, lent=("*",)),
    Part("the results regenerate", check_rerun, points=0, lent=("*",), patience=40),
]
