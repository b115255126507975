"""The four experiments in the slides of Vilnis and McCallum's Gaussian word embeddings."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from doe_np import text
from doe_np.api.training import train
from doe_np.experiments import word_pairs
from doe_np.experiments.claims import wrong_pairs
from doe_np.experiments.report import QUOTED, Measured, Report, percent
from doe_np.experiments.sweep import Sweep
from doe_np.experiments.word_models import word_models
from doe_np.graph.hierarchy import Hierarchy
from doe_np.model.model import Model
from doe_np.plots.ellipses import draw_ellipses
from doe_np.plots.pages import add_caption, add_title, phrase_figure
from doe_np.text.generated import TOPICAL
from doe_np.text.questions import MEASURES, cosine

FOUR_MODELS = [
    {"energy": energy, "variances": variances}
    for energy in ("kl", "elk")
    for variances in ("diagonal", "spherical")
]
CONTEXT = "The slides trained on about four billion tokens, so theirs are context and not a match."


def synthetic(sweep: Sweep) -> Report:
    leaves = [branch + digit for branch in "ABC" for digit in "123"]
    tree = Hierarchy.from_edges([(name, name[:-1] or "root") for name in [*"ABC", *leaves]])
    ways: dict[str, dict[str, Any]] = {"KL": {"dim": 2}, "KL, then Eq. 2": {"preset": "nested"}}
    figure, rows, captions = Figure(figsize=(12, 6.4), layout="constrained"), [], []
    for ax, (name, options) in zip(figure.subplots(1, 2), ways.items(), strict=True):
        models = [train(tree, seed=seed, progress=False, **options) for seed in range(sweep.seeds)]
        pairs = np.array(tree.names)[tree.closure.T]
        rows.append(
            {
                "trained on": name,
                "inside means": "level sets nest" if models[0].log_eta else "KL is small",
                f"learnt, of {len(tree.closure)}": Measured(
                    [int(m.is_a(*pairs).sum()) for m in models], 1
                ),
                "wrong, of all pairs": Measured([wrong_pairs(model) for model in models], 1),
            }
        )
        captions.append(draw_ellipses(ax, models[0], tree.names))
        add_title(ax, f"Trained on {name}")
    add_caption(figure, f"Left. {captions[0]}", f"Right. {captions[1]}")
    note = (
        "The slides show only KL(child || parent), which is least when all nodes are the same. So "
        "both rows also train on false pairs. Seed 0 is drawn."
    )
    return Report(
        "A synthetic hierarchy: a root, three branches and nine leaves", rows, [note], figure
    )


def entailment(sweep: Sweep) -> Report:
    labelled = word_pairs.load_baroni()
    rows: list[dict[str, Any]] = []

    def add_row(name: str, distances: list[Any], quoted: str | None = None) -> None:
        """For each seed, `distances` has those of the pairs and those of their reverses."""
        scores = [
            word_pairs.detection(pairs, there)
            | {"direction": word_pairs.direction(pairs, there, back)}
            for there, back in distances
        ]
        figures = {key: percent([score[key] for score in scores]) for key in scores[0]}
        rows.append({"scored by": name, **figures, f"{QUOTED}: F1, AP": quoted})

    quoted = {"diagonal": "79.01, 80", "spherical": "79.34, 78"}
    for settings, models in zip(FOUR_MODELS, word_models(sweep, FOUR_MODELS), strict=True):
        pairs = word_pairs.covered(labelled, models[0].names)
        both_ways = [(pairs.f, pairs.g), (pairs.g, pairs.f)]
        if not rows:
            counts = np.log(np.asarray(models[0].counts))
            add_row("always yes", [[np.zeros(len(pairs.f))] * 2])
            add_row(
                "the commoner word is the general one",
                [[counts[f] - counts[g] for f, g in both_ways]],
            )
            add_row(
                "cosine of means",
                [[-cosine(m.means[pairs.f], m.means[pairs.g])] * 2 for m in models],
            )
        add_row(
            f"KL; {settings['variances']}, trained on {settings['energy'].upper()}",
            [
                [model.scorer.of_pairs(np.column_stack(way)) for way in both_ways]
                for model in models
            ],
            quoted[settings["variances"]] if settings["energy"] == "kl" else None,
        )
    notes = [
        f"{len(pairs.f):,} of the {len(labelled):,} pairs are in the vocabulary. Best F1 "
        "is at the best threshold for these very pairs, as in the slides. Held-out F1 takes each "
        "half's threshold from the other half. Direction is the share of entailing pairs that are "
        "put the right way round.",
        f"{CONTEXT} They do not say which energy they trained on. "
        "Their baseline, from sparse vectors, has an F1 of 75.1.",
    ]
    return Report("Entailment on the pairs of Baroni and others (2012), in %", rows, notes)


def similarity(sweep: Sweep) -> Report:
    sets, columns = word_pairs.load_similarity(), {}
    for settings, models in zip(FOUR_MODELS[:2], word_models(sweep, FOUR_MODELS[:2]), strict=True):
        known = [word_pairs.covered(pairs, models[0].names) for pairs in sets.values()]
        for by in MEASURES:
            scores = word_pairs.similarity_scores(models, sets, by)
            columns[f"{settings['variances']}, {by}"] = list(scores.values())
    coverage = [*(f"{pairs.share:.0%}" for pairs in known), None, None]
    rows = [
        {"set": name, "covered": coverage[at]}
        | {key: percent(each[at]) for key, each in columns.items()}
        for at, name in enumerate([*sets, "mean", "mean without MEN"])
    ]
    notes = [
        "Settings were chosen on MEN. A pair with a word outside the vocabulary is left out.",
        "Quoted, the slides' means for these four columns are 57.72, 58.46, 60.09 and 58.60, and "
        f"56.57 for skip-gram. {CONTEXT}",
    ]
    return Report("Word similarity: Spearman's rho, in %", rows, notes)


def phrases(sweep: Sweep) -> Report:
    (models,) = word_models(sweep, [{"phrases": True}])
    ranked = text.key_phrases(models[0])
    rows = [
        {
            "rank": rank,
            "phrase": each.phrase,
            "occurrences": each.occurrences,
            "variance": f"{each.variance:.3f}",
        }
        for rank, each in enumerate(ranked, 1)
        if rank <= 15 or rank > len(ranked) - 5
    ]
    planted = {common for common, _ in TOPICAL.values()}
    best = [text.key_phrases(_toy_model(seed), len(planted)) for seed in range(sweep.seeds)]
    found = Measured([sum(each.phrase in planted for each in some) for some in best], 1)
    notes = [
        "Seed 0's best and worst. Nobody has labelled these, and the slides give no score either.",
        f"As a check, {len(planted)} frequent, topical phrases were planted in a generated corpus, "
        f"among 12 that are rare, generic or both. Found in the top {len(planted)}: {found}.",
    ]
    return Report("Key phrases: frequent, and narrow", rows, notes, phrase_figure(models[0]))


def _toy_model(seed: int) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        text.write_toy_corpus(path := Path(folder) / "toy.txt", seed=seed)
        return text.train(path, phrases=True, seed=seed, threads=1, progress=False)
