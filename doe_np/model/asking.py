"""From the names in a question to the concepts that answer it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from doe_np.graph.naming import Naming
from doe_np.scoring.scorer import Scorer
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError

Names = str | Iterable[str]


def concepts_named(naming: Naming, names: Names) -> Ints:
    """Return the one concept that each name stands for. A word with several senses is refused."""
    concepts = naming.exactly(names := listed(names))
    if concepts is None:
        concepts = [naming.concept(name) for name in names]
    return np.array(concepts, np.int64)


def pairs_named(naming: Naming, scorer: Scorer, specific: Names, general: Names) -> Ints:
    """Shape (2,) for two names, and else (n, 2). Of a word's senses, the nearest are chosen."""
    f, g = listed(specific), listed(general)
    f, g = f * len(g) if is_one(specific) else f, g * len(f) if is_one(general) else g
    if len(f) != len(g):
        raise InputError(f"the sequences of names differ in length: {len(f)} and {len(g)}")
    if (concepts := naming.exactly(f + g)) is None:
        pairs = _nearest_senses(scorer, [*map(naming.concepts, f)], [*map(naming.concepts, g)])
    else:
        pairs = np.array(concepts, np.int64).reshape(2, -1).T
    return pairs[0] if is_one(specific) and is_one(general) else pairs


def _nearest_senses(scorer: Scorer, f: list[list[int]], g: list[list[int]]) -> Ints:
    candidates = [
        (at, a, b)
        for at, (senses_f, senses_g) in enumerate(zip(f, g, strict=True))
        for a in senses_f
        for b in senses_g
    ]
    table = np.reshape(np.array(candidates, np.int64), (-1, 3))
    question, pairs = table[:, 0], table[:, 1:]
    if len(question) > len(f):
        order = np.lexsort([scorer.of_pairs(pairs), question])
        pairs = pairs[order[np.diff(question[order], prepend=-1) > 0]]
    return pairs


def is_one(names: object) -> bool:
    return isinstance(names, str) or not isinstance(names, Iterable)


def listed(names: Any) -> list[str]:
    return [names] if is_one(names) else list(names)


def plain(answers: Any) -> Any:
    """One answer as a Python bool or float, and several as the array that they are."""
    return answers.item() if answers.ndim == 0 else answers
