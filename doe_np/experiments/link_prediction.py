"""Link prediction on the splits of Ganea, Becigneul and Hofmann (2018), from WordNet's nouns.

Training gets every direct edge, and a share of the pairs that they imply. The test has other
implied pairs, and ten false ones for each. Closing the training edges would find them all, so the
question is how much of that the geometry does unaided: nothing here ever computes a closure.
"""

import io
from functools import partial
from typing import Any

import numpy as np

from doe_np.api.presets import TASKS, choose_settings
from doe_np.data.downloads import Source, fetch
from doe_np.experiments.report import Report, percent
from doe_np.experiments.sweep import Run, Scores, Sweep
from doe_np.graph.splits import Labelled, Split
from doe_np.model.settings import family_of
from doe_np.scoring.reports import tally
from doe_np.scoring.thresholds import answers, f1, validated
from doe_np.support.arrays import Ints

FOLDER = (
    "https://raw.githubusercontent.com/dalab/hyperbolic_cones/"
    "fbf1558e9f455b68f5a0069968341c3ce4b78390/data/maxn/"
)
SHA256 = {
    "train_10percent": "5a20339521fc3d15687bd730d3a6ba6b51acd25369a0a298206441e9e45b44bb",
    "train_25percent": "e5c3f3aed0f8a8886571cf1922bcc2ada5c568d035078518f9f318ede1ee8cbf",
    "valid": "dbafb34bd2ebd73b7f939d2bef0dc36344751d9de70a409c463f734be125f3a7",
    "valid_neg": "30e8a5d4ed5043155687cf7a89ba43c1a64896a2747ef065723b4f72cdd4ef4f",
    "test": "14d37602a2d3133afcd0a284d4cc937a4287085b84984e7137f8f09800916808",
    "test_neg": "223c828f8674987a1e14dae3f95a8915e6321dce6a4a7d3e15c523c85eae931d",
}
SHARES, PRESETS = (10, 25), ("link-prediction", "link-prediction-small")
PUBLISHED = {"hyperbolic cones": (82.9, 91.0), "shadow cones, Yu et al. 2024": (89.4, 95.7)}


def load_pairs(part: str) -> Ints:
    """One file of the split. Its checksum has been tested, so its layout is known."""
    name = f"noun_closure.tsv.{part}"
    content = fetch(Source(f"splits/ganea2018/{name}", FOLDER + name, SHA256[part]))
    return np.loadtxt(io.BytesIO(content), np.int64)[:, ::-1].copy()  # they put the parent first


def load_split(share: int) -> Split:
    held_out = [Labelled(load_pairs(part), load_pairs(f"{part}_neg")) for part in ("valid", "test")]
    return Split(load_pairs(f"train_{share}percent"), *held_out)


def scores_on(
    sweep: Sweep, share: int, split: Split, choices: list[tuple[str, dict[str, Any]]]
) -> list[list[Scores]]:
    """For each preset with some settings on top, each seed's scores."""
    size, count = len(split.train), int(split.train.max()) + 1
    grid = [choose_settings(preset, size, own, count) for preset, own in choices]
    return sweep.each(partial(judge, split=split), grid, f"ganea {share}", ["validation", "f1"])


def link_prediction(sweep: Sweep) -> Report:
    sizes = {preset: family_of(TASKS[preset]) for preset in PRESETS}
    rows = [_row(f"doe-np, {preset}", one.dim, one.width) for preset, one in sizes.items()]
    for share in SHARES:
        results = scores_on(sweep, share, load_split(share), [(preset, {}) for preset in PRESETS])
        for row, runs in zip(rows, results, strict=True):
            row[f"{share}%"] = percent([run["f1"] for run in runs])
    for method, figures in PUBLISHED.items():
        columns = {f"{share}%": figure for share, figure in zip(SHARES, figures, strict=True)}
        rows.append(_row(f"{method} (quoted)", 10, 10) | columns)
    notes = [
        "The splits are by Ganea, Becigneul and Hofmann (2018). A column gives the share of the "
        "implied pairs that is trained on. The threshold is chosen on their validation pairs.",
        "Closing the training edges would score 100. Training, the samplers and their filter see "
        "only the listed pairs.",
    ]
    return Report("Link prediction on WordNet's nouns: test F1, %", rows, notes)


def _row(method: str, dim: int, numbers: int) -> dict[str, Any]:
    return {"method": method, "d": dim, "numbers for a concept": numbers}


def judge(run: Run, split: Split) -> Scores:
    scorer = run.scorer(split.train, int(split.train.max()) + 1)
    threshold, merit = validated(scorer, split.validation, f1)
    return {"validation": merit, "f1": tally(*answers(scorer, split.test, threshold)).f1}
