"""What the default settings predict: held-out pairs, and second parents that were hidden."""

import numpy as np

from doe_np.api.evaluation import evaluate
from doe_np.api.training import train
from doe_np.data.wordnet import load_wordnet
from doe_np.experiments.report import Measured, Report
from doe_np.experiments.sweep import Sweep
from doe_np.graph.hierarchy import Hierarchy

HIDDEN_SHARE, LEADS = 0.3, 5


def prediction(sweep: Sweep) -> Report:
    whole, seeds = load_wordnet(sweep.root or "person.n.01"), range(sweep.seeds)
    scores = [evaluate(whole, seed=seed) for seed in seeds]
    measures = {
        "held-out F1, by the model": [each.f1 for each in scores],
        "held-out F1, by following the graph": [each.baseline_f1 or 0 for each in scores],
        f"a hidden parent is among its child's {LEADS} suggestions": [
            _found(whole, seed) for seed in seeds
        ],
    }
    rows = [{"measure": name, "ours": Measured(values)} for name, values in measures.items()]
    note = (
        f"On {len(whole):,} synsets. For the last row, {HIDDEN_SHARE:.0%} of those with several "
        "parents lose one, and a suggestion counts if the whole hierarchy implies it."
    )
    return Report("Prediction with the default settings", rows, [note])


def _found(whole: Hierarchy, seed: int) -> float:
    rng = np.random.default_rng(seed)
    forks = rng.permutation(np.flatnonzero(np.diff(whole.parents.starts) > 1))
    hidden = {(f, rng.choice(whole.parents.of(f))) for f in forks[: int(HIDDEN_SHARE * len(forks))]}
    part = Hierarchy(whole.names, [edge for edge in map(tuple, whole.edges) if edge not in hidden])
    truth, shown = (set(map(tuple, each.closure.tolist())) for each in (whole, part))
    model = train(part, seed=seed, report=False)
    hits = [
        any(
            (f, whole.concept(lead.general)) in truth
            for lead in model.missing_edges(LEADS, among=whole.names[f])
        )
        for f, g in hidden
        if (f, g) not in shown
    ]
    return float(np.mean(hits)) if hits else np.nan
