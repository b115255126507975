"""The `nested` preset: train the ellipses of a small hierarchy, and construct the rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from doe_np.api.presets import PRESETS, choose_settings, uses_closure
from doe_np.api.runs import Options, check_fits_in_memory, run_epochs
from doe_np.atlas.gaussians import nested_densities
from doe_np.atlas.trained import MOST_CONCEPTS, Nesting
from doe_np.densities.divergence import Densities
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.training_pairs import true_pairs
from doe_np.model.decisions import Containment
from doe_np.model.model import Model
from doe_np.model.origins import origin_of
from doe_np.model.settings import Settings, family_of, scorer_of
from doe_np.scoring.survey import survey
from doe_np.support.errors import InputError

# Training on Eq. 2 takes every pair at every step, and has a loss of its own.
UNUSED = ("divergence", "loss", "negatives", "filter_negatives", "batch_size")
TAKEN = ("log_eta", "variances")  # by construction; every other setting is about training
LOWEST, HIGHEST = -1e4, 100  # of log_eta


def nested_model(hierarchy: Hierarchy, overrides: Mapping[str, Any], options: Options) -> Model:
    """Return a model in which a concept's level set lies inside those of its ancestors alone."""
    settings = _settings(hierarchy, overrides)
    if options.resume:
        raise InputError("resume needs a checkpoint; the nested preset is quick, and makes none")
    if len(hierarchy) > MOST_CONCEPTS:
        densities = _constructed(hierarchy, settings, options.seed, options.progress)
        return _model(hierarchy, settings, densities, [])
    trained = _trained(hierarchy, settings, options)
    if _why_not_constructed(settings) or _is_exact(trained.densities, hierarchy, settings):
        return trained
    densities = _constructed(hierarchy, settings, options.seed, progress=False)
    is_better = _is_exact(densities, hierarchy, settings)
    return _model(hierarchy, settings, densities, []) if is_better else trained


def _settings(hierarchy: Hierarchy, overrides: Mapping[str, Any]) -> Settings:
    pairs, preset = true_pairs(hierarchy), PRESETS["nested"]
    if not uses_closure("nested", overrides, None):
        raise InputError("the nested preset needs the closure, because containment is transitive")
    for name in UNUSED:
        if overrides.get(name, preset[name]) != preset[name]:
            raise InputError(f"{name} has no effect with the nested preset")
    if overrides.get("variances") == "none":
        raise InputError("the nested preset needs variances, to size its level sets")
    if len(hierarchy) > MOST_CONCEPTS:  # constructed, and then a tilt fills a parent better
        overrides = {"variances": "full", **overrides}
    return choose_settings("nested", len(pairs), overrides, len(hierarchy))


def _model(
    hierarchy: Hierarchy, settings: Settings, densities: Densities, losses: list[float]
) -> Model:
    decision, origin = Containment(settings.log_eta), origin_of(settings, densities, losses)
    return Model(hierarchy, settings, densities, decision, np.array(losses), origin)


def _trained(hierarchy: Hierarchy, settings: Settings, options: Options) -> Model:
    pairs, count = hierarchy.closure, len(hierarchy)
    check_fits_in_memory(settings, count, len(pairs), in_a_batch=count**2)
    goals = {name: settings[name] for name in ("log_eta", "beta", "gamma", "margin")}
    task = Nesting(family_of(settings), pairs, count, steps=settings.epochs, **goals)
    one_batch = settings.but(batch_size=len(pairs))
    for epoch in run_epochs(
        one_batch, pairs, count, seed=options.seed, label=options.label, task=task
    ):
        if options.on_epoch is not None:
            model = _model(hierarchy, settings, epoch.densities(), epoch.losses)
            options.on_epoch(epoch.number, model)
    return _model(hierarchy, settings, epoch.densities(), epoch.losses)


def _why_not_constructed(settings: Settings) -> str | None:
    for name, value in settings.items():
        if name not in TAKEN and value != PRESETS["nested"][name]:
            return "variances='low-rank'" if settings.rank else f"{name}={value!r}"
    return None if LOWEST <= settings.log_eta <= HIGHEST else f"log_eta={settings.log_eta:g}"


def _constructed(hierarchy: Hierarchy, settings: Settings, seed: int, progress: bool) -> Densities:
    if hindrance := _why_not_constructed(settings):
        raise InputError(
            f"above {MOST_CONCEPTS} concepts the nested preset constructs its ellipses in the "
            f"plane, and trains nothing; leave out {hindrance}"
        )
    may_tilt, label = settings.variances == "full", "nesting" if progress else None
    return nested_densities(hierarchy, settings.log_eta, may_tilt=may_tilt, seed=seed, label=label)


def _is_exact(densities: Densities, hierarchy: Hierarchy, settings: Settings) -> bool:
    """Return whether every true pair nests, and no false one."""
    scorer = scorer_of(settings, densities)
    true, _, accepted = survey(scorer, hierarchy.closure, scorer.everyone, 1, threshold=0)
    return accepted == 0 and bool(np.all(true.values <= 0))
