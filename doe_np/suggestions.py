"""Edges that a hierarchy may be missing: the false pairs that were hardest to push apart."""

from typing import TYPE_CHECKING

import numpy as np

from doe_np.hierarchy import PairSet
from doe_np.reports import Pair, named
from doe_np.scoring import Scored, survey

if TYPE_CHECKING:
    from doe_np.model import Model

CANDIDATES_FOR_EACH = 200


def missing_edges(model: "Model", top: int, rows: list[int] | None, progress: bool) -> list[Pair]:
    """The best `top`, for these children or for all. None makes a cycle or follows from another."""
    hierarchy, keep = model.hierarchy, CANDIDATES_FOR_EACH * top
    known = PairSet(hierarchy.closure, len(hierarchy))
    children = np.arange(len(hierarchy)) if rows is None else np.unique(rows)
    if not len(children):
        return []
    found = survey(model._scorer, known, children, keep, label="searching" if progress else None)
    pairs, values = found.nearest_false.lowest(keep)

    def is_at_or_under(f: int, g: int) -> bool:
        return f == g or g in known.of(f)

    chosen: list[int] = []
    for place, (f, g) in enumerate(pairs.tolist()):
        if len(chosen) == top:
            break
        # Once "dog is a pet" is suggested, "pug is a pet" is no news.
        is_implied = any(is_at_or_under(f, a) and is_at_or_under(b, g) for a, b in pairs[chosen])
        chosen += [place] * (not is_at_or_under(g, f) and not is_implied)
    return named(model, Scored(pairs[chosen], values[chosen]))
