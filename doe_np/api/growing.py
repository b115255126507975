"""Adding concepts to a trained model. The old Gaussians are held still, and the new ones fit in."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from doe_np.api.presets import choose_settings, with_suited_rate
from doe_np.api.runs import Start
from doe_np.densities.divergence import Densities
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.matching import NEW
from doe_np.graph.merging import merged
from doe_np.graph.pair_set import PairSet
from doe_np.graph.training_pairs import true_pairs
from doe_np.model.model import Model, checked_model
from doe_np.model.settings import Settings
from doe_np.support.arrays import Ints
from doe_np.support.checks import truth_value
from doe_np.support.errors import InputError, InputWarning

FIXED = ("dim", "divergence", "alpha", "log_eta", "unit_means", "variances", "rank")


class Growth(NamedTuple):
    """The new hierarchy. For each of its concepts, old_concepts has its number in `old`, or NEW."""

    old: Model
    hierarchy: Hierarchy
    old_concepts: Ints

    def settings(self, preset: str | None, pairs: int, overrides: Mapping[str, Any]) -> Settings:
        """The old model's, for a length of training that suits the new hierarchy."""
        kept = self.old.settings
        if preset is not None:
            raise InputError("init_from keeps the old model's settings, so leave out the preset")
        if kept.log_eta is not None:
            raise InputError("a nested model cannot be added to; training afresh takes seconds")
        for name in FIXED:
            if overrides.get(name, kept[name]) != kept[name]:
                raise InputError(f"with init_from, {name} must stay {kept[name]!r}")
        suited = choose_settings(None, pairs, {}, len(self.hierarchy))
        grown = kept.but(**{"epochs": suited.epochs, "batch_size": suited.batch_size, **overrides})
        return with_suited_rate(grown, overrides, pairs)

    def aimed(self, settings: Settings) -> Settings:
        """Return the settings to train with, so that the old threshold suits the new pairs too.

        A threshold that came with arrays, or that the user chose, need not lie within the margin.
        """
        threshold = self.old.threshold
        if threshold is None or threshold <= 0 or settings.loss not in ("two-sided", "order"):
            return settings
        if settings.gamma < threshold < settings.gamma + settings.margin:
            return settings
        return settings.but(gamma=threshold / 2, margin=threshold)

    def start(self, closure: bool) -> Start:
        """Old concepts keep their weights, and move only if the pairs among them have changed."""
        old, is_old = self.old, self.old_concepts != NEW
        weights = old.family.weights_of(old.densities).astype(np.float32)
        before = true_pairs(old.hierarchy, old.settings.closure)
        before = before[np.isin(before, self.old_concepts).all(axis=1)]
        after = true_pairs(self.hierarchy, closure)
        after = self.old_concepts[after[is_old[after].all(axis=1)]]
        moves = np.zeros(len(old.names), bool)
        for pairs, others in ((before, after), (after, before)):
            moves[pairs[~PairSet(others, len(moves)).contains(pairs)]] = True
        is_held = is_old & ~moves[self.old_concepts]
        if is_held.all() and len(is_held) == len(old.names):
            warnings.warn(
                "nothing is new: the old model has every concept and edge, and init_from holds "
                "those still. To train further, leave out --init-from and give more --epochs",
                InputWarning,
                stacklevel=3,
            )
        return Start(np.flatnonzero(is_old), weights[self.old_concepts[is_old]], is_held)

    def with_old_densities(self, densities: Densities, is_held: np.ndarray) -> Densities:
        """Scaling a unit mean again can change its last digit, so put back the very numbers."""
        for new, old in zip(densities, self.old.densities, strict=True):
            new[is_held] = old[self.old_concepts[is_held]]
        return densities


def grow(old: object, source: Hierarchy, replace: bool | None = None) -> Growth:
    """Add `source` to the old model's hierarchy, or with `replace` put it in its place."""
    old = checked_model(old)
    replace = None if replace is None else truth_value("replace", replace)
    return Growth(old, *merged(old.hierarchy_for("init_from"), source, replace))
