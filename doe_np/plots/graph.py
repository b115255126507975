"""The hierarchy itself, as boxes and arrows."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes

from doe_np.hierarchy import Hierarchy
from doe_np.model import Model
from doe_np.plots import style


def draw_graph(ax: Axes, model: Model, names: Iterable[str] | None = None) -> str:
    """Draw these concepts, each indented under a parent, and return a caption."""
    part = style.shown_part(model.hierarchy, names)
    order, depth, colours = outline_order(part), style.depths(part), style.colours(part)
    line = np.argsort(order)
    size = 11 if len(part) <= 12 else 8
    for row, text in enumerate(style.labels(part)):
        box = {"boxstyle": "round,pad=0.4", "fc": style.tint(colours[row]), "ec": colours[row]}
        ax.text(depth[row], line[row], text, size=size, color=style.INK, va="center", bbox=box)
    direct = {tuple(model.names[row] for row in edge) for edge in _edges_from(model, part)}
    skips = False
    for child, parent in part.edges:
        is_direct = (part.names[child], part.names[parent]) in direct
        skips |= not is_direct
        stem, dashes = depth[parent] + 0.35, "-" if is_direct else (0, (2, 2))
        xs, ys = [depth[child], stem, stem], [line[child], line[child], line[parent]]
        ax.plot(xs, ys, color=style.INK, lw=1.1, ls=dashes, zorder=1)
    longest = max(len(text) for text in style.labels(part))
    width = (depth.max() + 1) / max(0.2, 1 - 0.03 * longest)
    ax.set(xlim=(-0.3, max(width, 6)), ylim=(max(len(part), 4) - 0.4, -0.6))
    ax.set_axis_off()
    caption = "Each concept hangs from its parents."
    return caption + " A dashed line passes through concepts that are not shown." * skips


def outline_order(part: Hierarchy) -> list[int]:
    """Rows in the order of a table of contents: each follows the last of its parents."""
    order: dict[int, None] = {}
    waiting = [row for row in reversed(range(len(part))) if len(part.parents.of(row)) == 0]
    while waiting:
        row = waiting.pop()
        order[row] = None
        children = part.edges[part.edges[:, 1] == row, 0].tolist()
        waiting += [c for c in reversed(children) if all(p in order for p in part.parents.of(c))]
    return list(order)


def _edges_from(model: Model, part: Hierarchy) -> np.ndarray:
    edges = model.hierarchy.edges
    return edges[np.isin(edges[:, 0], [model.hierarchy.row(name) for name in part.names])]
