"""The paper's Tables 1 to 6. Every result written in this file is quoted from the paper."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from doe_np.api.presets import PAPER_KL, PRESETS, paper_kl
from doe_np.experiments.baselines import SYMMETRIC_VECTORS, VECTOR_ORDER, WORD2GAUSS
from doe_np.experiments.held_out import closure_accuracy, train_and_test
from doe_np.experiments.report import QUOTED, Measured, Report, percent
from doe_np.experiments.sweep import Scores, Sweep
from doe_np.graph.splits import PROTOCOLS, make_split
from doe_np.graph.walks import truth_table
from doe_np.model.settings import Settings

S1, S1_S2_S4 = PAPER_KL.negatives, PRESETS["paper-hyperlex"].negatives
CHOSEN = "Each run's epoch and threshold are chosen on WordNet's validation pairs."
LOOKUPS = (
    "rho is Spearman's on HyperLex's 2,163 noun pairs (Vulic, Gerz, Kiela, Hill and Korhonen "
    "2017). Like the authors, we find a synset by the head word of its name, unless a column says "
    "every lemma."
)


def accuracy(runs: Sequence[Scores]) -> Measured:
    return percent([run["accuracy"] for run in runs])


def rho(runs: Sequence[Scores], lookup: str = "head") -> Measured:
    return Measured([run[lookup] for run in runs])


def best_on_validation(
    sweep: Sweep, choices: Sequence[Sequence[Settings]]
) -> list[tuple[Settings, list[Scores]]]:
    """From each list of candidates, the best by mean validation accuracy, and its runs."""
    results = iter(sweep.scores([one for some in choices for one in some], rated=True))
    tried = [[(one, next(results)) for one in some] for some in choices]
    return [max(some, key=lambda one: fmean(run["validation"] for run in one[1])) for some in tried]


def mix_name(mix: Mapping[str, float]) -> str:
    return " + ".join(f"{w:g} {kind}".removeprefix("1 ").upper() for kind, w in mix.items())


def table1(sweep: Sweep) -> Report:
    methods = [
        ("word2gauss", 88.6, WORD2GAUSS),
        ("vector order, symmetric", 84.2, SYMMETRIC_VECTORS),
        ("vector order", 90.6, VECTOR_ORDER),
        ("ELK", 92.1, PRESETS["paper-elk"]),
        ("KL, reversed", 83.2, PRESETS["paper-reverse-kl"]),
        ("KL", 92.3, PAPER_KL),
        ("KL, d = 2", 89.2, PRESETS["paper-2d"]),
    ]
    results = sweep.scores([settings for _, _, settings in methods])
    splits = (make_split(sweep.hierarchy, PROTOCOLS["paper"], seed) for seed in range(sweep.seeds))
    closure = percent([closure_accuracy(sweep.hierarchy, split) for split in splits])
    rows = [{"method": "transitive closure", QUOTED: 88.2, "ours": closure}]
    for (method, published, _), runs in zip(methods, results, strict=True):
        rows.append({"method": method, QUOTED: published, "ours": accuracy(runs)})
    flat = PRESETS["paper-2d"]
    departures = (
        f"The paper trains for at most 20 epochs in batches of 500. Our d = 2 takes {flat.epochs} "
        f"epochs in batches of {flat.batch_size}, at a rate falling from {flat.learning_rate} to "
        f"0; vector order takes {VECTOR_ORDER.epochs}, at {VECTOR_ORDER.learning_rate}. The paper "
        "gives no settings for its baselines, so ours were chosen on validation pairs. For "
        "word2gauss it gives 88.6 from its own run, and quotes 86.6 from earlier work."
    )
    return Report("Table 1: test accuracy on WordNet hypernyms, %", rows, [CHOSEN, departures])


def table2(sweep: Sweep) -> Report:
    part = sweep.hierarchy.among(
        [
            *("city.n.01", "location.n.01", "living_thing.n.01"),
            *("whole.n.02", "object.n.01", "physical_entity.n.01"),
        ]
    )
    names = [name.partition(".")[0] for name in part.names]
    published = [  # as printed: a row for each general concept
        [0, 1025, 4999, 4673, 23673, 4639],
        [159, 0, 4324, 4122, 26121, 5103],
        [3623, 6798, 0, 1452, 2953, 5936],
        [3033, 6367, 66, 0, 6439, 6682],
        [138, 80, 125, 77, 0, 6618],
        [232, 206, 193, 166, 152, 0],
    ]
    pairs = [(f, g) for g in range(6) for f in range(6) if f != g]
    specific, general = (
        [part.names[concept] for concept in side] for side in zip(*pairs, strict=True)
    )
    truth = truth_table(part.closure, len(part))
    is_true = [truth[pair] for pair in pairs]
    doubled, thresholds, right = [], [], []
    for seed in range(sweep.seeds):
        tested = train_and_test(sweep.hierarchy, preset="paper-kl", seed=seed)
        model = tested.model.with_threshold(tested.threshold)  # the paper's is its test's too
        doubled.append(2 * model.divergence(specific, general))
        thresholds.append(2 * tested.threshold)
        right.append(int(np.sum(model.is_a(specific, general) == is_true)))
    rows = [
        {
            "specific": names[f],
            "general": names[g],
            "true": "yes" if true else "no",
            QUOTED: published[g][f],
            "ours": Measured(values.tolist(), 0),
        }
        for (f, g), true, values in zip(pairs, is_true, np.transpose(doubled), strict=True)
    ]
    verdict = (
        f"Our threshold of {Measured(thresholds, 0)} gets {Measured(right, 1)} of 30 right. "
        "The paper's, 1900, gets 28 (quoted)."
    )
    return Report("Table 2: 2 KL(specific || general), d = 50", rows, [verdict, CHOSEN])


def table3(sweep: Sweep) -> Report:
    elk = PRESETS["paper-elk"]
    methods = [
        ("word2gauss", 0.192, WORD2GAUSS, ""),
        ("vector order", 0.195, VECTOR_ORDER, ""),
        ("ELK", 0.455, elk, ""),
        ("ELK-trained, KL-scored", 0.532, elk, " by kl"),
        ("KL, S1", 0.527, PAPER_KL, ""),
        ("KL, S1 + S2 + S4", 0.590, PAPER_KL.but(negatives=S1_S2_S4), ""),
        ("the same, rate falling to 0 (paper-hyperlex)", 0.590, PRESETS["paper-hyperlex"], ""),
    ]
    results = sweep.scores([settings for _, _, settings, _ in methods], rated=True)
    rows = [
        {
            "method": method,
            QUOTED: published,
            "ours, head word": rho(runs, "head" + scorer),
            "ours, every lemma": rho(runs, "lemma" + scorer),
        }
        for (method, published, _, scorer), runs in zip(methods, results, strict=True)
    ]
    others = (
        "The paper takes its word2gauss and vector order figures from other work. It also quotes "
        "FR 0.283, SLQS 0.229, Vis-ID 0.253, WN-B 0.240, Poincare 0.512 and HyperVec 0.540, which "
        "we do not run."
    )
    return Report("Table 3: HyperLex nouns, rho", rows, [LOOKUPS, CHOSEN, others])


def table4(sweep: Sweep) -> Report:
    published: list[tuple[Mapping[str, float], float]] = [
        *(({"s1": k}, r) for k, r in [(1, 0.527), (2, 0.529), (5, 0.518), (10, 0.517)]),
        *(
            ({"s1": k, "s2": 1}, r)
            for k, r in [(1, 0.567), (2, 0.567), (3, 0.584), (5, 0.561), (10, 0.550)]
        ),
        *(({"s1": k, "s2": 1, "s4": 1}, r) for k, r in [(1, 0.590), (2, 0.580), (5, 0.582)]),
        *(({"s1": k, "s2": 1, "s3": 1}, r) for k, r in [(1, 0.570), (2, 0.581)]),
        *(
            ({"s1": 1, "s2": share, "s3": round(1 - share, 1)}, r)
            for share, r in [(0.1, 0.564), (0.3, 0.574), (0.7, 0.555), (0.9, 0.533)]
        ),
    ]
    results = sweep.scores([PAPER_KL.but(negatives=mix) for mix, _ in published], rated=True)
    rows = [
        {
            "false pairs for each true one": mix_name(mix),
            QUOTED: value,
            "ours, head word": rho(runs),
            "ours, every lemma": rho(runs, "lemma"),
        }
        for (mix, value), runs in zip(published, results, strict=True)
    ]
    return Report("Table 4: HyperLex nouns by mix of false pairs, rho", rows, [LOOKUPS, CHOSEN])


def table5(sweep: Sweep) -> Report:
    published = [
        ("order", S1, 92.3, 0.527),
        ("ranking", S1, 88.6, 0.524),
        ("order", S1_S2_S4, 91.1, 0.590),
        ("ranking", S1_S2_S4, 79.6, 0.489),
    ]
    margins = {"order": [1000], "ranking": [1000, 10_000]}
    choices = [
        [PAPER_KL.but(loss=loss, negatives=mix, margin=margin) for margin in margins[loss]]
        for loss, mix, _, _ in published
    ]
    rows = [
        {"loss": "Eq. 7" if loss == "order" else "Eq. 1", **_both_tasks(*best, *quoted)}
        for (loss, _, *quoted), best in zip(
            published, best_on_validation(sweep, choices), strict=True
        )
    ]
    grid = "For Eq. 1 the margin is 1,000 or 10,000 nats, whichever is better on validation pairs."
    return Report("Table 5: the two losses", rows, [grid, CHOSEN, LOOKUPS])


def table6(sweep: Sweep) -> Report:
    cells = [  # false pairs, d, accuracy, rho
        *((S1, 5, 90.9, 0.437), (S1, 10, 91.9, 0.462), (S1, 20, 92.2, 0.487)),
        *((S1, 50, 92.3, 0.527), (S1, 100, 92.4, 0.526), (S1, 200, 91.8, 0.526)),
        *((S1_S2_S4, 5, 90.1, 0.483), (S1_S2_S4, 10, 90.9, 0.526), (S1_S2_S4, 20, 91.4, 0.545)),
        *((S1_S2_S4, 50, 91.1, 0.590), (S1_S2_S4, 100, 91.3, 0.573), (S1_S2_S4, 200, 91.0, 0.568)),
    ]
    choices = [
        [paper_kl(2000 * k, 5e-5, 500 * k, dim).but(negatives=mix) for k in (1, dim / 50)]
        for mix, dim, _, _ in cells
    ]
    rows = [
        {"d": dim, **_both_tasks(*best, *quoted)}
        for (_, dim, *quoted), best in zip(cells, best_on_validation(sweep, choices), strict=True)
    ]
    grid = (
        "The paper's (m, gamma) = (2000, 500) are tried as they are and scaled by d / 50, and the "
        "better on validation pairs is kept."
    )
    return Report("Table 6: dimensions", rows, [grid, CHOSEN, LOOKUPS])


def _both_tasks(settings: Settings, runs: Sequence[Scores], *quoted: float) -> dict[str, Any]:
    return {
        "false pairs": mix_name(settings.negatives),
        "margin": round(settings.margin),
        f"accuracy, {QUOTED}": quoted[0],
        "accuracy, ours": accuracy(runs),
        f"rho, {QUOTED}": quoted[1],
        "rho, ours": rho(runs),
    }
