"""How much of WordNet's order holds exactly, when all its nouns are ellipses in one plane?"""

import time

from doe_np.api.training import train
from doe_np.experiments.report import Measured, Report, percent
from doe_np.experiments.sweep import Sweep
from doe_np.graph.hierarchy import Hierarchy


def atlas(sweep: Sweep) -> Report:
    nouns = sweep.hierarchy
    train(nouns, preset="nested", progress=False)  # so that no time below is the compiler's
    seconds, reports = [], []
    for seed in range(sweep.seeds):
        unwalked, start = Hierarchy(nouns.names, nouns.edges), time.perf_counter()
        model = train(unwalked, preset="nested", seed=seed, progress=False)
        seconds.append(time.perf_counter() - start)
        reports.append(model.report(progress=sweep.progress))
    true = len(nouns.closure)
    false = len(nouns) * (len(nouns) - 1) - true
    cells = {
        f"of {true:,} true pairs, those that nest, %": percent([each.recall for each in reports]),
        "the most that could with one parent each, %": percent([nouns.depths.sum() / true]),
        f"of {false:,} false pairs, those that nest": Measured(
            [each.wrongly_accepted for each in reports], 0
        ),
        "seconds to nest them": Measured(seconds, 1),
    }
    rows = [{"measure": name, "ours": cell} for name, cell in cells.items()]
    return Report(f"The atlas of {len(nouns):,} nouns", rows)
