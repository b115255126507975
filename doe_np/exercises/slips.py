"""From "this is wrong" to why: a known slip, or the term at fault, and a case to redo by hand.

Over many random inputs there is just one way to write an answer as a mix of the true terms and of
their impostors, the wrong forms that people give them. That mix names every slip at once.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from doe_np.densities.divergence import Terms
from doe_np.exercises.answers import Answers, Mistake, flatten, shown
from doe_np.learning.gradcheck import fit_mix
from doe_np.support.arrays import Floats

Case = tuple[Any, ...]  # the arguments of one call
Formula = Callable[..., Any]
UNKNOWN = "The answer is wrong, and in no way that the checker knows."


class Impostor(NamedTuple):
    """A wrong form of one term, on the same scale as the term."""

    term: str
    formula: Formula
    message: str


def close(found: Any, expected: Any) -> bool:
    return np.allclose(flatten(found), flatten(expected), rtol=1e-6, atol=1e-6, equal_nan=True)


def over(cases: Iterable[Case], formula: Formula) -> Floats:
    """The formula's answers to every case, end to end."""
    with np.errstate(all="ignore"):
        return np.concatenate([flatten(formula(*case)) for case in cases])


class Question(NamedTuple):
    """A function to test. `ask` is the student's, and `truth` is right."""

    ask: Formula
    truth: Formula
    by_hand: Mapping[str, Case]  # easy cases, by their descriptions

    @classmethod
    def of(
        cls, answers: Answers, name: str, truth: Formula, by_hand: Mapping[str, Case]
    ) -> "Question":
        def ask(*case: Any, finite: bool = True) -> Floats:
            like = truth(*case)
            finite = finite and bool(np.isfinite(flatten(like)).all())
            return answers.call(name, *case, like=like, finite=finite)

        return cls(ask, truth, by_hand)

    def settle(
        self,
        cases: Sequence[Case],
        slips: Mapping[str, Formula] | None = None,
        explain: Callable[[Floats], str] = lambda found: UNKNOWN,
    ) -> None:
        """Raise, if any case is wrong, with the message of the slip that gives the same answers."""
        found = over(cases, self.ask)
        if close(found, over(cases, self.truth)):
            return
        known = (why for why, slip in (slips or {}).items() if close(found, over(cases, slip)))
        raise Mistake(f"{next(known, None) or explain(found)}\n{self.to_redo(cases)}")

    def is_right(self, cases: Sequence[Case]) -> bool:
        return close(over(cases, partial(self.ask, finite=False)), over(cases, self.truth))

    def to_redo(self, cases: Sequence[Case]) -> str:
        """The first easy case that fails, or else the smallest case that does."""
        smallest = sorted(cases, key=lambda case: len(flatten(case)))
        others = ((f"the arguments {', '.join(map(shown, case))}", case) for case in smallest)
        for description, case in itertools.chain(self.by_hand.items(), others):
            try:
                found = self.ask(*case, finite=False)
            except Mistake:
                continue  # it cannot even be run on this one, which would teach less
            if not close(found, expected := self.truth(*case)):
                return (
                    f"Redo by hand, for {description}: expected {shown(expected)}, got "
                    f"{shown(found)}."
                )
        return "It gives different answers to the same question."


def gaussian_pair(mu_f: Any, var_f: Any, mu_g: Any, var_g: Any) -> Case:
    blocks = (mu_f, np.log(var_f), mu_g, np.log(var_g))
    return tuple(np.atleast_1d(np.array(block, float)) for block in blocks)


EASY_PAIRS = {
    "f = N(0, 1) and g = N(1, 4)": gaussian_pair(0, 1, 1, 4),
    "f = N(3, 2) and g = N(1, 4)": gaussian_pair(3, 2, 1, 4),
    "f = g = N(0, 1) in each of two dimensions": gaussian_pair([0, 0], [1, 1], [0, 0], [1, 1]),
    "two dimensions, means of 0, var_f = [1, 1] and var_g = [1, 4]": gaussian_pair(
        [0, 0], [1, 1], [0, 0], [1, 4]
    ),
}


def random_pairs(rng: np.random.Generator, low: float = -1.0, high: float = 1.0) -> list[Case]:
    """Pairs of Gaussians in 3, 2 and 1 dimensions, with log variances between low and high."""
    return [
        (
            rng.normal(size=d),
            rng.uniform(low, high, d),
            rng.normal(size=d),
            rng.uniform(low, high, d),
        )
        for d in (3, 2, 1) * 10
    ]


def settle_terms(
    question: Question,
    cases: Sequence[Case],
    terms: Callable[..., Terms],
    slips: Mapping[str, Formula] | None = None,
    impostors: Sequence[Impostor] = (),
    nudges: Mapping[tuple[str, int], str] | None = None,
) -> str:
    """Like `settle`, for a sum of terms. nudges[term, coefficient] is said if that is found."""
    each = [terms(*case) for case in cases]
    columns = {name: flatten([one[name] for one in each]) for name in each[0]}
    live = {name: column for name, column in columns.items() if np.abs(column).max() > 1e-7}

    def explain(found: Floats) -> str:
        fakes = {str(place): over(cases, fake.formula) for place, fake in enumerate(impostors)}
        mix, fits = fit_mix(found, live | fakes)
        if not fits:
            return (
                f"No mix of the terms fits, so one has the wrong form. {_isolate(question, cases)}"
            )
        mix = {name: round(value, 3) + 0.0 for name, value in mix.items()}
        used = [fake for place, fake in enumerate(impostors) if mix[str(place)]]
        totals = {name: mix[name] for name in live}
        for place, fake in enumerate(impostors):
            if fake.term in totals:
                totals[fake.term] += mix[str(place)]
        return _in_words(totals, used, nudges or {})

    question.settle(cases, slips, explain)
    return ", ".join(f"{name} ok" for name in live)


def _in_words(
    totals: dict[str, float], used: list[Impostor], nudges: Mapping[tuple[str, Any], str]
) -> str:
    misformed = {fake.term for fake in used}
    verdicts = [
        f"{name} has coefficient {value:g}, expected 1"
        if value != 1
        else f"{name} has the wrong form"
        if name in misformed
        else f"{name} ok"
        for name, value in totals.items()
    ]
    shared = ("every term", max(totals.values()))
    is_shared = shared in nudges and len(set(totals.values())) == 1
    found = [shared] if is_shared else list(totals.items())
    advice = [nudges[key] for key in found if key in nudges] + [fake.message for fake in used]
    return "\n".join(["; ".join(verdicts) + ".", *dict.fromkeys(advice)])


def _isolate(question: Question, cases: Sequence[Case]) -> str:
    if question.is_right([(mu, log_var_f, mu, log_var_g) for mu, log_var_f, _, log_var_g in cases]):
        return "It is right when the means are equal, so look at the term that has the means."
    if question.is_right([(mu_f, log_var, mu_g, log_var) for mu_f, log_var, mu_g, _ in cases]):
        return "It is right when the variances are equal, so look at how you compare the two."
    return "It is wrong even when the means are equal, so start with that case."
