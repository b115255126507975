"""The `nested` preset's second way: constructing the ellipses, where training them will not do."""

import numpy as np

from doe_np.api.presets import PRESETS
from doe_np.atlas.gaussians import nested_densities
from doe_np.densities.divergence import Densities
from doe_np.graph.hierarchy import Hierarchy
from doe_np.learning.nested import MOST_CONCEPTS
from doe_np.model.settings import Settings, scorer_of
from doe_np.scoring.survey import survey
from doe_np.support.errors import InputError

TAKEN = ("log_eta", "variances")  # every other setting is about training
LOWEST, HIGHEST = -1e4, 100  # of log_eta


def why_not_constructed(settings: Settings) -> str | None:
    for name, value in settings.items():
        if name not in TAKEN and value != PRESETS["nested"][name]:
            return "variances='low-rank'" if settings.rank else f"{name}={value!r}"
    return None if LOWEST <= settings.log_eta <= HIGHEST else f"log_eta={settings.log_eta:g}"


def constructed(hierarchy: Hierarchy, settings: Settings, seed: int, progress: bool) -> Densities:
    if hindrance := why_not_constructed(settings):
        raise InputError(
            f"above {MOST_CONCEPTS} concepts the nested preset constructs its ellipses in the "
            f"plane, and trains nothing; leave out {hindrance}"
        )
    may_tilt, label = settings.variances == "full", "nesting" if progress else None
    return nested_densities(hierarchy, settings.log_eta, may_tilt=may_tilt, seed=seed, label=label)


def constructed_if_stuck(
    trained: Densities, hierarchy: Hierarchy, settings: Settings, seed: int
) -> Densities | None:
    """Return constructed ellipses, if they get every pair right and the trained ones do not."""

    def is_exact(densities: Densities) -> bool:
        scorer = scorer_of(settings, densities)
        true, _, accepted = survey(scorer, hierarchy.closure, scorer.everyone, 1, threshold=0)
        return accepted == 0 and bool(np.all(true.values <= 0))

    if why_not_constructed(settings) or is_exact(trained):
        return None
    built = constructed(hierarchy, settings, seed, progress=False)
    return built if is_exact(built) else None
