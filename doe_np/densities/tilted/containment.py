"""Eq. 2 for tilted ellipses, exactly. It takes one more step than ../encapsulation.py.

Map g's level set to the unit ball. f's is then still a tilted ellipsoid. But a ball looks the same
from every side, so we may turn both until f's is upright, and that is the diagonal case.
"""

import numpy as np

from doe_np.densities.divergence import Divergence
from doe_np.densities.encapsulation import farthest_direction
from doe_np.densities.tilted.level_sets import (
    POINT,
    Factored,
    LevelSets,
    Measure,
    as_divergence,
    outer,
    times,
)
from doe_np.support.arrays import Floats


def tip_of(f: LevelSets, g: LevelSets) -> Floats:
    """The point of f that is farthest out, where g is the unit ball."""
    offset, axes = times(g.to_ball, f.mu - g.mu), g.to_ball @ f.axes
    squared_ratio, turn = np.linalg.eigh(axes @ axes.mT)
    offset, ratio = times(turn.mT, offset), np.sqrt(np.maximum(squared_ratio, 0))
    z = np.empty(offset.shape)
    farthest_direction(offset, ratio, z)
    return times(turn, offset + ratio * z)


def log_reach(f: LevelSets, g: LevelSets) -> Floats:
    found = 0.5 * np.log(np.sum(tip_of(f, g) ** 2, axis=1))
    # A set touches itself all round, and rounding must not put it outside.
    found[np.all(f.mu == g.mu, axis=1) & np.all(f.axes == g.axes, axis=(1, 2))] = 0
    # The empty set lies inside everything, and nothing else lies inside it.
    return np.where(f.room > 0, np.where(g.room > 0, found, np.inf), -np.inf)


def log_reach_gradients(f: LevelSets, g: LevelSets) -> tuple[Floats, Floats, Floats]:
    """The tip is at a maximum, so all that counts is how far f moves along g's normal there."""
    tip = tip_of(f, g)
    reach = np.linalg.norm(tip, axis=1, keepdims=True)
    normal = times(g.to_ball.mT, tip / reach**2)  # the gradient of log_reach by the tip's place
    extent = np.linalg.norm(times(f.axes.mT, normal), axis=1)  # f's, along that normal
    by_f = f.through_shape(outer(normal) / (2 * extent[:, None, None]))
    by_g = g.through_shape(-outer(normal * reach) / 2)
    # If one is empty, log_reach is infinite. Narrowing its density lifts its peak above eta.
    no_f, no_g = (f.room <= 0)[:, None, None], (g.room <= 0)[:, None, None]
    by_f = np.where(no_f, -_by_log_volume(f), by_f * ~no_g)
    by_g = np.where(no_g, _by_log_volume(g), by_g) * ~no_f
    return normal * ~(no_f | no_g)[:, 0], by_f, by_g


def _by_log_volume(sets: LevelSets) -> Floats:
    """The inverse of each covariance, for sets that are empty."""
    return POINT * sets.inverse_shape()


def tilted_encapsulation(family: Factored, log_eta: float) -> Divergence:
    """log_reach at the level eta. It is at most 0 exactly when f lies inside g."""
    measure = Measure("encapsulation", "log_reach", log_reach, log_reach_gradients)
    return as_divergence(measure, family, log_eta)
