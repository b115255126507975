"""The paper's Figures 1 to 4, which explain the idea."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from doe_np.api.presets import PRESETS
from doe_np.api.training import train
from doe_np.densities.formulas import encapsulates
from doe_np.densities.gaussians import half_axes, log_density
from doe_np.experiments.baselines import VECTOR_ORDER
from doe_np.experiments.held_out import train_and_test
from doe_np.experiments.report import Measured, Report
from doe_np.experiments.sweep import Sweep
from doe_np.graph.hierarchy import Hierarchy
from doe_np.model.decisions import Containment
from doe_np.model.model import Model
from doe_np.plots import pages, style
from doe_np.plots.ellipses import draw_ellipses
from doe_np.plots.pages import add_caption, add_title
from doe_np.support.arrays import Floats

LIFE = Hierarchy.from_edges(
    [("animal", "organism"), ("plant", "organism"), ("insect", "animal"), ("mammal", "animal")]
)


def figure1(sweep: Sweep) -> Report:
    densities = train(LIFE, preset="nested", progress=False)
    flat = VECTOR_ORDER.but(dim=2, margin=1, learning_rate=0.03, filter_negatives=True, epochs=1500)
    attempts = (train(LIFE, seed=seed, progress=False, **flat) for seed in range(5))
    vectors = min(attempts, key=lambda model: model.losses[-100:].mean())  # the plane has traps
    figure = Figure(figsize=(11, 5.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    caption = draw_ellipses(left, densities)
    _draw_vectors(right, LIFE, np.abs(vectors.means))
    add_title(left, "Density order: inside")
    add_title(right, "Vector order: above and to the right")
    add_caption(
        figure,
        f"Left. {caption}",
        "Right. A concept's descendants belong in the shaded quadrant whose corner it is. Arrows "
        "point to parents. Both were trained; the vectors are the best fit of five starts.",
    )
    return Report("Figure 1: two ways to embed an order", figure=figure)


def figure2(sweep: Sweep) -> Report:
    f, g = (np.zeros(1), np.zeros(1)), (np.ones(1), np.log([4.0]))
    x, etas = np.linspace(-4, 6, 500), [0.03, 0.15, 0.3]
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for (mu, log_var), name, colour, lift in zip(
        (f, g), ("f = N(0, 1)", "g = N(1, 4)"), style.PALETTE, (0.005, -0.005), strict=False
    ):
        density = np.exp(log_density(x[:, None], mu, log_var))
        left.plot(x, density, color=colour, lw=2)
        left.text(mu[0] + 1, density.max(), name, color=colour, size=11)
        reach = np.array([half_axes(log_var, np.log(eta))[0] for eta in etas])
        right.hlines(np.add(etas, lift), mu - reach, mu + reach, color=colour, lw=4)
    rows = []
    for eta in etas:
        inside = [encapsulates(*f, *g, np.log(eta)), encapsulates(*g, *f, np.log(eta))]
        rows.append({"eta": eta, "f inside g": inside[0], "g inside f": inside[1]})
        verdicts = zip(("f is inside g", "g is empty, so it is inside f"), inside, strict=True)
        verdict = ", ".join(text for text, holds in verdicts if holds) or "neither is inside"
        left.axhline(eta, color=style.FAINT, ls="--", lw=1)
        right.text(-3.9, eta + 0.017, f"eta = {eta}: {verdict}", color=style.INK)
    for ax, title in ((left, "Two densities"), (right, "Where each is above eta")):
        ax.set(xlim=(-4, 6), ylim=(0, 0.43), xlabel="x")
        add_title(ax, title)
        style.quieten(ax)
    add_caption(
        figure, "The order of Eq. 2 depends on the level eta. The bars have their curves' colours."
    )
    return Report("Figure 2: the order depends on the level", rows, figure=figure)


def figure3(sweep: Sweep) -> Report:
    named_edges = [[LIFE.names[concept] for concept in edge] for edge in LIFE.edges]
    grown = Hierarchy.from_edges([*named_edges, ("organism", "entity")])
    places = {  # a vector, then a mean and a standard deviation
        "entity": (0, 0, 0.2, 0, 1.45),
        "organism": (0, 0, 0, 0, 1.05),
        "animal": (1.6, 0.3, -1.3, 0, 0.58),
        "plant": (0.3, 2.4, 2.9, 0, 0.23),
        "insect": (2.0, 1.5, -1.3, 1.15, 0.19),
        "mammal": (3.1, 0.6, -1.3, -1.15, 0.19),
    }
    table = np.array([places[name] for name in grown.names])
    before, is_old = table[:, :2], np.array(grown.names) != "entity"
    after, log_var = before + 0.6 * is_old[:, None], np.tile(2 * np.log(table[:, 4:]), 2)
    figure = Figure(figsize=(11, 5.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw_vectors(left, grown, after)
    left.scatter(*before[is_old].T, s=110, fc="none", ec=style.FAINT)
    left.plot(*np.stack([before, after]).transpose(2, 0, 1), color=style.FAINT, ls=":")
    nested = PRESETS["nested"]
    densities = Model(
        grown, nested, (table[:, 2:4], log_var), Containment(nested.log_eta), np.empty(0)
    )
    caption = draw_ellipses(right, densities)
    add_title(left, "Vectors may all have to move")
    add_title(right, "One wider Gaussian is enough")
    add_caption(
        figure,
        "Adding a new root, entity. This is a drawing: the positions are chosen, not learnt.",
        "Left. organism held the origin, so each vector leaves its grey ring to make room.",
        f"Right. {caption}",
    )
    return Report("Figure 3: adding a root", figure=figure)


def figure4(sweep: Sweep) -> Report:
    flat = train_and_test(sweep.hierarchy, preset="paper-2d", unit_means=False).model
    full = [
        train_and_test(sweep.hierarchy, preset="paper-kl", seed=seed).model
        for seed in range(sweep.seeds)
    ]
    rows = [
        {"synset": name, "log det, d = 50": Measured([m.log_volume(name) for m in full], 1)}
        for name in style.shown_part(sweep.hierarchy, None).names
    ]
    notes = [
        "The paper finds physical_entity > object > whole > living_thing. Seed 0 is drawn.",
        "The 2-D model is paper-2d with free means. Held to the unit circle, ancestors can "
        "settle on the far side from their children and reach across as slivers.",
    ]
    return Report("Figure 4: six synsets", rows, notes, pages.figure4(flat, full[0]))


def _draw_vectors(ax: Axes, hierarchy: Hierarchy, points: Floats) -> None:
    colours: Sequence[str] = style.colours(hierarchy)
    edge = 1.25 * points.max()
    for name, (x, y), colour in zip(hierarchy.names, points, colours, strict=True):
        ax.fill_between([x, edge], y, edge, color=colour, alpha=0.07, lw=0)
        ax.plot([x, x, edge], [edge, y, y], color=colour, lw=1)
        ax.plot(x, y, "o", color=colour, zorder=3)
        ax.annotate(name, (x, y), (6, -13), textcoords="offset points", color=colour, size=11)
    for child, parent in hierarchy.edges:
        arrow = {"arrowstyle": "->", "color": style.INK, "shrinkA": 5, "shrinkB": 5}
        ax.annotate("", points[parent], points[child], arrowprops=arrow)
    ax.set(xlim=(-0.04 * edge, edge), ylim=(-0.07 * edge, edge))
    style.quieten(ax)
