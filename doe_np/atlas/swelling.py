"""The cuts have served, and their corners are empty. Let the ellipses grow into those.

Each in turn gets a new cell: the parent's, less a straight cut around each of its siblings. So they
still never meet. This only makes the picture fuller, and every pair is right without it.
"""

import numpy as np

from doe_np.atlas.cells import clipped, ellipse_in
from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Floats

ROUNDS, MOST_GROWTH = 4, 1.4  # of an area, so that a larger ellipse still means a larger family
MOST_SIBLINGS = 100  # the cost is their number squared, and more than this pack well as they are


@kernel
def swell(cell: Floats, most_stretch: float, centres: Floats, axes: Floats) -> None:
    if not 1 < len(axes) <= MOST_SIBLINGS:
        return
    limits = [MOST_GROWTH * _size(axes[i]) for i in range(len(axes))]
    centre, new = np.empty(2), np.empty((2, 2))
    for turn in range(ROUNDS * len(axes)):
        i, free = turn % len(axes), cell
        for j in range(len(axes)):
            if j != i:
                x, y = centres[j, 0] - centres[i, 0], centres[j, 1] - centres[i, 1]
                nx, ny = _facing(axes[i], axes[j], x, y)
                level = nx * centres[j, 0] + ny * centres[j, 1] - _extent(axes[j], nx, ny)
                free = clipped(free, nx, ny, level)
        if len(free) > 2:
            ellipse_in(free, most_stretch, centre, new)
            # A move that costs a little is allowed, since it may make room for a neighbour.
            if _size(new) > 0.97 * _size(axes[i]):
                shrink = np.sqrt(min(limits[i] / _size(new), 1.0))
                for k in range(2):
                    centres[i, k] = centre[k]
                    axes[i, k, 0], axes[i, k, 1] = shrink * new[k, 0], shrink * new[k, 1]


@kernel
def _size(axes: Floats) -> float:
    return axes[0, 0] * axes[1, 1] - axes[0, 1] * axes[1, 0]


@kernel
def _extent(axes: Floats, nx: float, ny: float) -> float:
    """The greatest nx * x + ny * y in an ellipse that is centred on 0."""
    return np.hypot(nx * axes[0, 0] + ny * axes[1, 0], nx * axes[0, 1] + ny * axes[1, 1])


@kernel
def _facing(one: Floats, other: Floats, x: float, y: float) -> tuple[float, float]:
    """About the direction in which two ellipses face each other, if their offset is (x, y)."""
    nx, ny = x, y
    for _ in range(2):
        xx = xy = yy = 0.0
        for axes in (one, other):
            extent = _extent(axes, nx, ny)
            xx += (axes[0, 0] ** 2 + axes[0, 1] ** 2) / extent
            xy += (axes[0, 0] * axes[1, 0] + axes[0, 1] * axes[1, 1]) / extent
            yy += (axes[1, 0] ** 2 + axes[1, 1] ** 2) / extent
        nx, ny = yy * x - xy * y, xx * y - xy * x
    return nx, ny
