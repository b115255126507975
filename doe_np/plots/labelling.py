"""Direct labels for ellipses, placed so that no two touch.

A label sits in the middle of an ellipse that has room and nothing inside it, or else on its
outline. Failing both it stands off, with a line back to the outline. All sizes are in pixels.

An ellipse is given by half the sides of the box around it, and its slant: the correlation between x
and y. Stretching an axis of the plot changes its angle, but not that.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib import patheffects
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb

from doe_np.support.arrays import Floats

ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
DOT = np.array([7, 7])
STAND_OFFS = (1.2, 2, 3, 4.5, 6, 8, 11, 15, 20)  # in heights of a label


class EllipseLabels(Artist):
    """Places its labels each time the Axes is drawn, when their sizes on the page are known."""

    zorder = 4  # just before the labels themselves

    def __init__(
        self,
        ax: Axes,
        centres: Floats,
        half_axes: Floats,
        slants: Floats,
        texts: Sequence[str],
        colours: Sequence[str],
        size: float,
    ) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._ax, self._centres, self._half_axes = ax, centres, half_axes
        self._slants = np.clip(slants, -0.9999, 0.9999)
        # Wide enough to close the gap between words, where an outline would pass for a hyphen.
        halo = [patheffects.withStroke(linewidth=0.5 * size, foreground="white")]
        self._labels, self._leaders = [], []
        for (x, y), text, colour in zip(centres, texts, colours, strict=True):
            dark = tuple(0.72 * channel for channel in to_rgb(colour))
            label = ax.text(x, y, text, color=dark, size=size, ha="center", va="center")
            label.set(path_effects=halo, zorder=6, in_layout=False)
            (leader,) = ax.plot([], [], color=dark, lw=0.7, marker="o", ms=2.5, markevery=[0])
            leader.set(zorder=5, in_layout=False)
            self._labels.append(label)
            self._leaders.append(leader)

    def draw(self, renderer: RendererBase) -> None:
        to_page, to_data = self._ax.transData.transform, self._ax.transData.inverted().transform
        centres = to_page(self._centres)
        half_axes = np.abs(to_page(self._centres + self._half_axes) - centres) + 1e-6
        sizes = np.array([label.get_window_extent(renderer).size for label in self._labels])
        frame = self._ax.bbox.get_points()
        spots, anchors = place(centres, half_axes, self._slants, sizes / 2, frame)
        for label, leader, spot, anchor in zip(
            self._labels, self._leaders, spots, anchors, strict=True
        ):
            label.set_position(tuple(to_data(spot)))
            leader.set_alpha(float(not np.array_equal(anchor, spot)))
            box = label.get_window_extent(renderer).padded(1)
            # In pixels, since on a log axis a share of the way in data is another on the page.
            leader.set_data(*to_data([anchor, _stop_short(anchor, spot, box.p1)]).T)


def _stop_short(anchor: Floats, spot: Floats, corner: Floats) -> Floats:
    """Where the line from anchor to spot meets the label's box."""
    spans = np.abs(anchor - spot) / np.abs(corner - spot)
    return spot + (anchor - spot) / max(spans.max(), 1.0)


def place(
    centres: Floats, half_axes: Floats, slants: Floats, half_sizes: Floats, frame: Floats
) -> tuple[Floats, Floats]:
    """For each label, its centre and the point of its ellipse that it belongs to."""
    spots, anchors = centres.copy(), centres.copy()
    placed = np.zeros(len(centres), bool)
    is_dot = half_axes.max(axis=1) < 0.01  # a label would hide it altogether
    through_middle = half_axes * np.sqrt(1 - slants**2)[:, None]  # half the chords along x and y
    areas = half_axes[:, 0] * through_middle[:, 1]
    order = np.argsort(areas, kind="stable")  # the small have the least choice
    for row in [*order, *order]:  # the second round can improve, since it sees every label
        placed[row] = False
        others = np.arange(len(centres)) != row
        half = half_sizes[row] + 0.12 * half_sizes[row, 1]
        options, ends, cost = _options(centres[row], half_axes[row], slants[row], half)
        # The middle belongs to an ellipse only if the label fits and no smaller one is there too.
        smaller = others & (areas <= areas[row])
        is_shared = np.any(
            np.all(np.abs(centres - centres[row]) < half_axes[row], axis=1) & smaller
        )
        fits = half[0] <= 1.25 * through_middle[row, 0] and half[1] <= through_middle[row, 1]
        cost[0] += 50 * (is_shared or not fits)
        outlines = centres[others], half_axes[others], slants[others]
        cost += 1.5 * _outlines_crossed(options, half, *outlines)
        cost += 1.0 * _outlines_crossed(ends, half[1] / 3, *outlines)
        cost += 1000 * _boxes_met(options, half, spots[placed], half_sizes[placed])
        cost += 30 * _boxes_met(options, half, centres[is_dot], DOT)
        cost += 2000 * np.any((options - half < frame[0]) | (options + half > frame[1]), axis=1)
        for share in np.linspace(0, 1, 7):  # lines should keep clear of labels, and labels of lines
            on_line = ends + share * (options - ends)
            cost += 3 * _boxes_met(on_line, 0, spots[placed], half_sizes[placed])
            on_lines = (anchors + share * (spots - anchors))[placed]
            cost += 3 * _boxes_met(options, half, on_lines, 0 * on_lines)
        best = np.argmin(cost)
        spots[row], anchors[row], placed[row] = options[best], ends[best], True
    return spots, anchors


def _options(
    centre: Floats, half_axes: Floats, slant: float, half: Floats
) -> tuple[Floats, Floats, Floats]:
    """Places for a label, the point that each belongs to, and how much each is disliked."""
    from_ring = half_axes[:, None] * [[np.sqrt(1 - slant**2), slant], [0, 1]]
    outline, outwards = centre + RING @ from_ring.T, RING @ np.linalg.inv(from_ring)
    outwards /= np.linalg.norm(outwards, axis=1, keepdims=True)
    from_top = 0.5 * (1 - RING[:, 1])
    hides_it = 10 * (half[0] > 1.2 * from_ring[0, 0] and half[1] > 0.4 * half_axes[1])
    options, costs = [centre[None], outline], [np.zeros(1), 0.5 + from_top + hides_it]
    for heights in STAND_OFFS:
        options.append(outline + outwards * (half + (heights - 0.7) * 2 * half[1]))
        costs.append(2.5 + 0.45 * heights + 0.2 * from_top)
    ends = [centre[None], *[outline] * (len(options) - 1)]
    return np.concatenate(options), np.concatenate(ends), np.concatenate(costs)


def _outlines_crossed(
    spots: Floats, half: Floats, centres: Floats, half_axes: Floats, slants: Floats
) -> Floats:
    """How many outlines pass through the box at each spot."""
    away = spots[:, None] - centres
    (left, bottom), (right, top) = (
        np.moveaxis((away + side) / half_axes, -1, 0) for side in (-half, half)
    )

    def level(x: Floats, y: Floats) -> Floats:  # 1 on the outline
        return (x * x - 2 * slants * x * y + y * y) / (1 - slants**2)

    x, y = np.clip(0, left, right), np.clip(0, bottom, top)  # the sides that face the centre
    nearest = np.minimum(
        level(x, np.clip(slants * x, bottom, top)), level(np.clip(slants * y, left, right), y)
    )
    farthest = np.max([level(x, y) for x in (left, right) for y in (bottom, top)], axis=0)
    return np.sum((nearest < 1) & (farthest > 1), axis=1)


def _boxes_met(spots: Floats, half: Floats | int, centres: Floats, halves: Floats) -> Floats:
    """How many boxes overlap the box at each spot."""
    return np.sum(np.all(np.abs(spots[:, None] - centres) < half + halves, axis=-1), axis=1)
