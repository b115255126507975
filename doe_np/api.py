"""`doe.train`: names, presets and a threshold around the training loop."""

from collections.abc import Callable
from typing import Any

import numpy as np

from doe_np.checks import InputError, truth_value
from doe_np.compiler import Ints
from doe_np.hierarchy import Hierarchy
from doe_np.model import Model
from doe_np.presets import choose_settings
from doe_np.thresholds import threshold_over_all_pairs
from doe_np.trainer import Epoch, run_epochs


def train(
    hierarchy: Hierarchy,
    *,
    preset: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    closure: bool = True,
    progress: bool = True,
    on_epoch: Callable[[int, Model], None] | None = None,
    **settings: Any,
) -> Model:
    """Learn a Gaussian for each concept, from every true pair.

    preset     "paper-kl", "nested" and so on. With none, the settings suit the hierarchy.
    seed       On one machine, a seed gives the same model on any number of threads.
    threads    The most to use. By default, all of them.
    closure    If False, learn from the edges alone and nothing that they imply.
    progress   Whether to show a bar on standard error.
    on_epoch   Called after each epoch with its number and the model so far.
    settings   dim, epochs, margin and the rest of docs/api.md. They override the preset.
    """
    pairs = true_pairs(hierarchy, truth_value("closure", closure))
    chosen = choose_settings(preset, len(pairs), settings)
    if chosen.log_eta is not None and not closure:
        raise InputError("the nested preset needs the closure, because containment is transitive")
    if on_epoch is not None and not callable(on_epoch):
        raise InputError(f"on_epoch must be a function of (number, model); got {on_epoch!r}")
    losses: list[float] = []

    def model_at(epoch: Epoch) -> Model:
        mu, log_var = epoch.gaussians()
        threshold = 0.0  # for nested level sets, by definition
        if chosen.log_eta is None:
            divergence, rng = chosen.make_divergence(), np.random.default_rng(seed)
            threshold = threshold_over_all_pairs(divergence, mu, log_var, pairs, rng)
        return Model(hierarchy, mu, log_var, threshold, np.array(losses), chosen)

    label = "training" if truth_value("progress", progress) else None
    for epoch in run_epochs(chosen, pairs, len(hierarchy), seed=seed, threads=threads, label=label):
        losses.append(epoch.loss)
        if on_epoch is not None:
            on_epoch(epoch.number, model_at(epoch))
    return model_at(epoch)


def true_pairs(hierarchy: Hierarchy, closure: bool = True) -> Ints:
    """The pairs to learn from. There must be some."""
    if not isinstance(hierarchy, Hierarchy):
        raise InputError(
            f"expected a Hierarchy, and got {type(hierarchy).__name__}; "
            "make one with doe.Hierarchy.from_edges or doe.load_wordnet"
        )
    if len(hierarchy.edges) == 0:
        raise InputError(f"there is nothing to learn: nothing is below {hierarchy.names[0]!r}")
    return hierarchy.closure if closure else hierarchy.edges
