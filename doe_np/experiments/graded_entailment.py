"""HyperLex from all of WordNet: the paper's settings, our defaults, and the preset tuned for it."""

from functools import partial

import numpy as np

from doe_np.api.presets import choose_settings
from doe_np.experiments import hyperlex
from doe_np.experiments.report import Measured, Report
from doe_np.experiments.sweep import Run, Scores, Sweep
from doe_np.model.decisions import Undecided
from doe_np.model.model import Model

PRESETS = ("paper-hyperlex", None, "entailment")
# What a rare sense of a word costs, in margins. People rate the sense that comes to mind.
SCORINGS = {"all senses alike": 0.0, "common senses first": 0.2}


def load_parts() -> dict[str, list[hyperlex.Rating]]:
    ratings, tested = hyperlex.load_ratings(), hyperlex.load_test_pairs()
    return {
        "all pairs": ratings,
        "training and development": [rating for rating in ratings if rating[:2] not in tested],
        "test": [rating for rating in ratings if rating[:2] in tested],
    }


def graded_entailment(sweep: Sweep) -> Report:
    nouns, parts = sweep.hierarchy, load_parts()
    grid = [choose_settings(preset, len(nouns.closure), {}, len(nouns)) for preset in PRESETS]
    wanted = [f"{part}, {scoring}" for part in parts for scoring in SCORINGS]
    results = sweep.each(partial(judge, parts=parts), grid, "hyperlex", wanted)
    rows = [
        {"preset": preset or "none", "numbers for a concept": 2 * settings.dim, "scoring": scoring}
        | {part: Measured([run[f"{part}, {scoring}"] for run in runs]) for part in parts}
        for scoring in SCORINGS
        for preset, settings, runs in zip(PRESETS, grid, results, strict=True)
    ]
    notes = [
        "HyperLex is by Vulic, Gerz, Kiela, Hill and Korhonen (2017), and the parts are their "
        f"random split. Settings were chosen without the test part's {len(parts['test'])} pairs.",
        "Training sees WordNet alone, and a word is found by every lemma. The paper, which gets "
        "0.590 (quoted) by head words, treats all senses alike.",
    ]
    return Report("HyperLex nouns: Spearman's rho", rows, notes)


def judge(run: Run, parts: dict[str, list[hyperlex.Rating]]) -> Scores:
    nouns = run.hierarchy
    densities = run.scorer(nouns.closure, len(nouns)).densities
    model = Model(nouns, run.settings, densities, Undecided(), np.empty(0))
    synsets = hyperlex.lookups(nouns.names)["lemma"]
    return {
        f"{part}, {scoring}": hyperlex.correlation(
            model.divergence, ratings, synsets, rarity=cost * run.settings.margin
        )
        for part, ratings in parts.items()
        for scoring, cost in SCORINGS.items()
    }
