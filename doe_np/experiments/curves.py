"""The paper's Figures 5 to 7: both tasks as one setting varies. The paper shows only trends."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from doe_np.api.presets import PAPER_KL
from doe_np.experiments.report import Report
from doe_np.experiments.sweep import Scores, Sweep
from doe_np.experiments.tables import CHOSEN, LOOKUPS, S1_S2_S4, accuracy, best_on_validation, rho
from doe_np.plots import style
from doe_np.plots.pages import add_caption, add_title

ACCURACY, RHO = "test accuracy, %", "HyperLex rho"
LEAST_SPAN = {ACCURACY: 5, RHO: 0.15}  # a tighter axis would make noise look like a trend


def figure5(sweep: Sweep) -> Report:
    gammas = [0, 25, 100, 225, 500, 1000, 2000]
    results = sweep.scores([PAPER_KL.but(gamma=gamma) for gamma in gammas], rated=True)
    rows = [_row({"gamma, nats": gamma}, runs) for gamma, runs in zip(gammas, results, strict=True)]
    claim = "The paper finds that the best gamma is above 0 on both tasks, and uses 225 nats."
    return _report("Figure 5: the divergence threshold", rows, claim)


def figure6(sweep: Sweep) -> Report:
    log_betas, base = [-14, -12, -10, -7, -4], PAPER_KL.but(negatives=S1_S2_S4)
    choices = [
        [
            base.but(beta=np.exp(log_beta), gamma=k * base.gamma, margin=k * base.margin)
            for k in (0.05, 1, 5)
        ]
        for log_beta in log_betas
    ]
    rows = [
        _row({"ln beta": log_beta, "margin": round(settings.margin)}, runs)
        for log_beta, (settings, runs) in zip(
            log_betas, best_on_validation(sweep, choices), strict=True
        )
    ]
    claim = (
        "The paper finds the best accuracy near ln beta = -10. False pairs are S1 + S2 + S4. "
        "Margin and gamma are scaled together by 0.05, 1 or 5, chosen on validation pairs."
    )
    return _report("Figure 6: the starting variance", rows, claim)


def figure7(sweep: Sweep) -> Report:
    alphas = [0, 0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.5]
    results = sweep.scores([PAPER_KL.but(divergence="renyi", alpha=a) for a in alphas], rated=True)
    rows = [_row({"alpha": alpha}, runs) for alpha, runs in zip(alphas, results, strict=True)]
    claim = "The paper finds alpha = 1, which is KL, best on both tasks. All use KL's settings."
    return _report("Figure 7: the Renyi family", rows, claim)


def _row(setting: dict[str, Any], runs: Sequence[Scores]) -> dict[str, Any]:
    return {**setting, ACCURACY: accuracy(runs), RHO: rho(runs)}


def _report(title: str, rows: list[dict[str, Any]], claim: str) -> Report:
    setting, seeds = next(iter(rows[0])), len(rows[0][RHO].values)
    xs = [row[setting] for row in rows]
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    for ax, task, colour in zip(
        figure.subplots(1, 2), (RHO, ACCURACY), style.PALETTE, strict=False
    ):
        means, lows, highs = np.transpose([list(row[task].summary().values()) for row in rows])
        ax.plot(xs, means, "o-", color=colour)
        ax.vlines(xs, lows, highs, color=colour)
        middle = (lows.min() + highs.max()) / 2
        reach = max(0.55 * (highs.max() - lows.min()), LEAST_SPAN[task] / 2)
        ax.set(xlabel=setting, ylim=(middle - reach, middle + reach))
        add_title(ax, task)
        style.quieten(ax)
    spread = (
        f"Mean and range of {seeds} seeds." if seeds > 1 else "One seed, so small gaps are noise."
    )
    add_caption(figure, f"{title}. {claim} {spread} The vertical axes do not start at 0.")
    return Report(title, rows, [claim, CHOSEN, LOOKUPS], figure)
