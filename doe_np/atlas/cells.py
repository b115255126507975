"""How do we fill a shape with ellipses that do not meet? Cut it up, and put one in each piece.

A cell is a convex polygon, (corners, 2), listed anticlockwise. A straight cut leaves two more, and
a convex cell always has room for an ellipse. An ellipse is centre + axes @ z, for every |z| <= 1.
"""

import numpy as np

from doe_np.machine.compiler import kernel
from doe_np.support.arrays import Floats, Ints

HALVINGS = 16


@kernel
def moments(cell: Floats) -> tuple[float, float, float, float, float, float]:
    """Its area; and the mean, x and y, and covariance, xx, xy and yy, of a point drawn in it."""
    area = x = y = xx = xy = yy = 0.0
    for i in range(1, len(cell) - 1):  # a fan of triangles, measured from the first corner
        ax, ay = cell[i, 0] - cell[0, 0], cell[i, 1] - cell[0, 1]
        bx, by = cell[i + 1, 0] - cell[0, 0], cell[i + 1, 1] - cell[0, 1]
        part = (ax * by - ay * bx) / 2
        area += part
        x, y = x + part * (ax + bx) / 3, y + part * (ay + by) / 3
        xx += part * (ax * ax + ax * bx + bx * bx) / 6
        xy += part * (2 * ax * ay + ax * by + bx * ay + 2 * bx * by) / 12
        yy += part * (ay * ay + ay * by + by * by) / 6
    x, y = x / area, y / area
    xx, xy, yy = xx / area - x * x, xy / area - x * y, yy / area - y * y
    return area, cell[0, 0] + x, cell[0, 1] + y, xx, xy, yy


@kernel
def long_axis(xx: float, xy: float, yy: float) -> tuple[float, float, float, float]:
    """The cosine and sine of its longest direction, and its variance along and across that."""
    angle = np.arctan2(2 * xy, xx - yy) / 2
    middle, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    return np.cos(angle), np.sin(angle), middle + spread, middle - spread


@kernel
def clipped(cell: Floats, nx: float, ny: float, level: float) -> Floats:
    """The part of a cell where nx * x + ny * y <= level."""
    kept, count = np.empty((2 * len(cell), 2)), 0
    for i in range(len(cell)):
        px, py, qx, qy = cell[i - 1, 0], cell[i - 1, 1], cell[i, 0], cell[i, 1]
        p, q = nx * px + ny * py - level, nx * qx + ny * qy - level
        if p * q < 0:  # this side crosses the cut
            kept[count, 0], kept[count, 1] = (
                (q * px - p * qx) / (q - p),
                (q * py - p * qy) / (q - p),
            )
            count += 1
        if q <= 0:
            kept[count, 0], kept[count, 1] = qx, qy
            count += 1
    return kept[:count]


@kernel
def cut_in_two(cell: Floats, share: float) -> tuple[Floats, Floats]:
    """Cut across its longest direction, so that the pieces stay plump. The first gets `share`."""
    area, x, y, xx, xy, yy = moments(cell)
    nx, ny, variance, _ = long_axis(xx, xy, yy)
    # No point of a convex shape is more than three standard deviations from its mean.
    level, step = nx * x + ny * y, 1.5 * np.sqrt(variance)
    for _ in range(HALVINGS):
        first = clipped(cell, nx, ny, level)
        level += step if len(first) < 3 or moments(first)[0] < share * area else -step
        step /= 2
    return clipped(cell, nx, ny, level), clipped(cell, -nx, -ny, -level)


@kernel
def ellipse_in(cell: Floats, most_stretch: float, centre: Floats, axes: Floats) -> None:
    """Write the ellipse that has the cell's own mean and covariance, grown until it meets a side.

    It may be at most so much longer than wide. In a triangle or a parallelogram, none is larger.
    """
    _, x, y, xx, xy, yy = moments(cell)
    cos, sin, along, across = long_axis(xx, xy, yy)
    long, short = np.sqrt(min(along, most_stretch**2 * across)), np.sqrt(across)
    growth = np.inf
    for i in range(len(cell)):
        nx, ny = cell[i, 1] - cell[i - 1, 1], cell[i - 1, 0] - cell[i, 0]  # out through this side
        distance = nx * (cell[i, 0] - x) + ny * (cell[i, 1] - y)
        extent = np.hypot(long * (cos * nx + sin * ny), short * (cos * ny - sin * nx))
        # A cut through a corner leaves a side of no length, whose direction is all rounding.
        if np.hypot(nx, ny) > 1e-9 * short:
            growth = min(growth, distance / extent)
    centre[0], centre[1] = x, y
    axes[0, 0], axes[0, 1] = growth * long * cos, -growth * short * sin
    axes[1, 0], axes[1, 1] = growth * long * sin, growth * short * cos


@kernel
def share_out(
    cell: Floats, claims: Floats, groups: Ints, most_stretch: float, centres: Floats, axes: Floats
) -> None:
    """Write an ellipse for each claim, in a piece whose area is in step with it.

    Each cut parts the list as near to half as it can, and parts no group until it is alone.
    """
    waiting = [(cell, 0, len(claims))]
    while waiting:
        cell, first, end = waiting.pop()
        if end - first == 1:
            ellipse_in(cell, most_stretch, centres[first], axes[first])
            continue
        total, so_far, split, share = 0.0, 0.0, first + 1, np.inf
        for i in range(first, end):
            total += claims[i]
        for i in range(first + 1, end):
            so_far += claims[i - 1]
            may_cut = groups[i - 1] != groups[i] or groups[first] == groups[end - 1]
            if may_cut and abs(so_far / total - 0.5) < abs(share - 0.5):
                split, share = i, so_far / total
        one, other = cut_in_two(cell, share)
        waiting.append((one, first, split))
        waiting.append((other, split, end))
