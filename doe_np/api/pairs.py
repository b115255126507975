"""`doe.score_pairs`: a model's answers to a list of pairs."""

from typing import NamedTuple

from doe_np.data.pairs import Pairs, known_pairs
from doe_np.model.asking import pairs_named
from doe_np.model.model import Model
from doe_np.support.errors import InputError


class ScoredPair(NamedTuple):
    """One pair. The answers are None if a name was unknown, and was skipped."""

    specific: str
    general: str
    is_a: bool | None = None
    divergence: float | None = None
    entailment: float | None = None
    specific_used: str | None = None  # the concept that answered, which for a word is one sense
    general_used: str | None = None
    label: bool | None = None


def score_pairs(
    model: Model,
    path: Pairs,
    *,
    skip_unknown: bool = False,
    encoding: str | None = None,
    labelled: bool = False,
) -> list[ScoredPair]:
    """Answer every pair in a file or a list, in order. With `labelled`, each needs a label."""
    if not isinstance(model, Model):
        raise InputError(f"scoring pairs needs a trained Model, and got {model!r:.60}")
    pairs, known = known_pairs(
        model.hierarchy.naming,
        path,
        labelled=labelled,
        skip_unknown=skip_unknown,
        encoding=encoding,
    )
    scored = [ScoredPair(specific, general, label=label) for specific, general, label in pairs]
    specifics, generals = [pairs[at].specific for at in known], [pairs[at].general for at in known]
    used = pairs_named(model.hierarchy.naming, model.scorer, specifics, generals)
    f, g = ([model.names[concept] for concept in side] for side in used.T)
    answers = (ask(f, g).tolist() for ask in (model.is_a, model.divergence, model.entailment))
    for at, *found in zip(known, *answers, f, g, strict=True):
        scored[at] = ScoredPair._make([*pairs[at][:2], *found, pairs[at].label])
    return scored
