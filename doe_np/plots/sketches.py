"""Pictures of a few Gaussians that are not part of a model, for the exercises and the tutorial."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from doe_np.densities.formulas import kl
from doe_np.densities.gaussians import half_axes, log_density
from doe_np.plots import style
from doe_np.support.arrays import Floats


def add_ellipse(ax: Axes, centre: Any, axes: Floats, colour: str, **look: Any) -> Ellipse:
    """An outline with a clear wash. `axes` are half-axes, where matplotlib wants whole ones."""
    ellipse = Ellipse(centre, 2 * axes[0], 2 * axes[1], ec=colour, fc=(colour, 0.12), lw=2)
    ellipse.set(**look)
    ax.add_patch(ellipse)
    ax.autoscale_view()
    return ellipse


def add_density(ax: Axes, x: Floats, mu: float, var: float, colour: str, **look: Any) -> None:
    """The curve of N(mu, var) over x."""
    density = np.exp(log_density(x[:, None], np.array([mu]), np.log([var])))
    ax.plot(x, density, color=colour, lw=2, **look)


def level_set_attempt(log_var: Floats, eta: float, attempt: Floats) -> Figure:
    """A level set, and over it the ellipse with the half-axes `attempt`."""
    figure = Figure(figsize=(6.4, 3.8))
    ax = figure.subplots(gridspec_kw={"left": 0.08, "right": 0.98, "top": 0.9})
    add_ellipse(ax, (0, 0), half_axes(log_var, np.log(eta)), style.PALETTE[0], label="true")
    add_ellipse(ax, (0, 0), attempt, style.PALETTE[1], fc="none", ls="--", lw=3, label="yours")
    var_x, var_y = np.exp(log_var)
    ax.set_title(f"Where f is above {eta:g}, for variances of {var_x:g} and {var_y:g}")
    ax.set_aspect("equal", "datalim")
    ax.legend(frameon=False, loc="upper right")
    style.quieten(ax)
    return figure


def counterexamples(examples: Mapping[str, Floats], eta: float) -> Figure:
    """A panel for each title. An example is (Gaussians, 2, d): mu and log_var, in 1-D or 2-D."""
    figure = Figure(figsize=(8.4, 6))
    grid = figure.add_gridspec(2, 2, left=0.07, right=0.98, top=0.9, bottom=0.1, hspace=0.5)
    for place, (title, example) in enumerate(examples.items()):
        ax, axes = figure.add_subplot(grid[place]), half_axes(example[:, 1], np.log(eta))
        for lane, (mu, _) in enumerate(example):
            name, colour = "fgh"[lane], style.PALETTE[lane]
            if len(mu) == 2:
                add_ellipse(ax, mu, axes[lane], colour)
                ax.text(mu[0], mu[1], name, color=colour, size=12, ha="center", va="center")
                ax.set_aspect("equal", "datalim")
            else:
                ax.plot(mu + axes[lane] * [-1, 1], [lane, lane], "|-", color=colour, lw=3, ms=14)
                ax.set_yticks(range(len(example)), "fgh"[: len(example)])
                ax.set_ylim(len(example) - 0.5, -0.5)
        pairs = [(0, 1), (1, 2), (0, 2)] if len(example) == 3 else [(0, 1)]
        values = (f"{'fgh'[a]} to {'fgh'[b]} {kl(*example[a], *example[b]):.3g}" for a, b in pairs)
        ax.set_title(style.wrapped(f"{title}\nKL: {', '.join(values)}", ax, 11), size=11)
        style.quieten(ax)
    figure.text(0.02, 0.02, f"Each bar or ellipse is where a density is above {eta:g}.", size=11)
    return figure
