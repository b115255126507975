"""`doe.train`: names, presets, checkpoints and a threshold around the training loop."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from typing import Any

import numpy as np

from doe_np.api.checkpoints import Checkpoint, digest
from doe_np.api.growing import grow
from doe_np.api.nesting import constructed, constructed_if_stuck
from doe_np.api.presets import choose_settings, uses_closure
from doe_np.api.runs import Start, check_on_epoch, run_epochs
from doe_np.densities.divergence import Densities
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.training_pairs import checked_hierarchy, true_pairs
from doe_np.learning.nested import MOST_CONCEPTS
from doe_np.machine.threads import usable
from doe_np.model.decisions import decision_for
from doe_np.model.file import plain_settings
from doe_np.model.hierarchy_settings import is_own
from doe_np.model.model import Model
from doe_np.model.origins import origin_of
from doe_np.model.settings import Settings, scorer_of
from doe_np.scoring.thresholds import threshold_over_all_pairs
from doe_np.support.arrays import Ints
from doe_np.support.checks import truth_value, whole_number
from doe_np.support.errors import InputError
from doe_np.support.files import PathLike


def train(
    hierarchy: Hierarchy,
    *,
    preset: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = True,
    report: bool | None = None,
    on_epoch: Callable[[int, Model], None] | None = None,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    init_from: Model | None = None,
    replace: bool | None = None,
    **settings: Any,
) -> Model:
    """Learn a Gaussian for each concept, from every true pair.

    preset       "paper-kl", "nested" and so on. With none, the settings suit the hierarchy.
    seed         On one machine, a seed gives the same model on any number of threads.
    threads      The most to use. By default, all of them.
    progress     Whether to show a bar on standard error.
    report       Whether to print `model.report()` there at the end. By default, if there is a bar.
    on_epoch     Called after each epoch with its number and the model so far.
    checkpoint   A file in which to keep the unfinished run. The same call goes on from it.
    resume       Insist on going on from that file. The result is that of an unbroken run.
    init_from    A model to add concepts to. Its own stay where they are, and so does its threshold.
    replace      With init_from: True if this is the whole hierarchy now, False if it only adds.
    settings     dim, epochs, closure and the rest of docs/api.md. They override the preset.
                 Five may be your own: loss, negatives, optimizer, divergence and variances.
    """
    progress, seed = truth_value("progress", progress), whole_number("seed", seed, least=0)
    report = progress if report is None else truth_value("report", report)
    threads = usable(threads)
    check_on_epoch(on_epoch)
    if replace is not None and init_from is None:
        raise InputError("replace (--replace, --add) has an effect only with init_from")
    growth = None if init_from is None else grow(init_from, checked_hierarchy(hierarchy), replace)
    hierarchy = growth.hierarchy if growth else hierarchy
    closure = uses_closure(preset, settings, growth.old.settings if growth else None)
    pairs = true_pairs(hierarchy, closure)
    if growth:
        chosen, start = growth.settings(preset, len(pairs), settings), growth.start(closure)
    else:
        chosen, start = choose_settings(preset, len(pairs), settings, len(hierarchy)), None
    is_nested = chosen.log_eta is not None
    if is_nested and not closure:
        raise InputError("the nested preset needs the closure, because containment is transitive")
    if truth_value("resume", resume) and (checkpoint is None or is_nested):
        raise InputError("resume needs a checkpoint; the nested preset is quick, and makes none")
    saver = None
    if checkpoint is not None and not is_nested:
        run = _run(hierarchy, pairs, chosen, seed, start)
        saver = Checkpoint(checkpoint, run, _own_code(chosen), resume)

    def model_of(densities: Densities, losses: list[float]) -> Model:
        threshold = None
        if growth and start:
            densities = growth.with_old_densities(densities, start.is_held)
            threshold = growth.old.threshold  # another would change the old concepts' answers
        if threshold is None and not is_nested:
            scorer, rng = scorer_of(chosen, densities), np.random.default_rng(seed)
            threshold = threshold_over_all_pairs(scorer, pairs, rng, threads)
        decision, origin = decision_for(chosen, threshold), origin_of(chosen, densities, losses)
        return Model(hierarchy, chosen, densities, decision, np.array(losses), origin)

    losses: list[float] = []
    if is_nested and len(hierarchy) > MOST_CONCEPTS:
        densities = constructed(hierarchy, chosen, seed, progress)
    else:
        for epoch in run_epochs(
            growth.aimed(chosen) if growth else chosen,
            pairs,
            len(hierarchy),
            seed=seed,
            threads=threads,
            label="training" if progress else None,
            start=start,
            checkpoint=saver,
        ):
            if on_epoch is not None:
                on_epoch(epoch.number, model_of(epoch.densities(), epoch.losses))
        densities, losses = epoch.densities(), epoch.losses
        del epoch  # which holds Adam's state, three times the size of the model
        if is_nested and (exact := constructed_if_stuck(densities, hierarchy, chosen, seed)):
            densities, losses = exact, []
    model = model_of(densities, losses)
    if saver:
        saver.mark_finished()
    if report:
        print(model.report(threads=threads, progress=progress), file=sys.stderr)
    return model


def _run(
    hierarchy: Hierarchy, pairs: Ints, settings: Settings, seed: int, start: Start | None
) -> dict[str, Any]:
    """All that must be the same for a checkpoint to be resumed."""
    return {
        "doe-np's version": metadata.version("doe-np"),
        "seed": seed,
        "the hierarchy": [len(hierarchy), digest(pairs)],
        "the starting model": start and digest(*start),
        **plain_settings(settings),
    }


def _own_code(settings: Settings) -> list[str] | None:
    """Return the source of the user's own pieces, or None if some of it cannot be found."""
    with suppress(OSError, TypeError):
        return [inspect.getsource(piece) for piece in settings.values() if is_own(piece)]
    return None
