"""Claims that the paper makes in words, each put to a test. And our own, about `nested`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from doe_np.api.training import train
from doe_np.data.wordnet import load_wordnet
from doe_np.densities.formulas import encapsulates, kl
from doe_np.experiments.report import Measured, Report, percent
from doe_np.experiments.sweep import Sweep
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.walks import truth_table
from doe_np.model.model import Model
from doe_np.support.progress import progress_bar

LIVING_THINGS = """
    organism.n.01 plant.n.02 tree.n.01 oak.n.02 animal.n.01 insect.n.01 ant.n.01 bee.n.01 bird.n.01
    owl.n.01 eagle.n.01 penguin.n.01 mammal.n.01 whale.n.02 ungulate.n.01 horse.n.01 zebra.n.01
    carnivore.n.01 feline.n.01 lion.n.01 tiger.n.02 canine.n.02 dog.n.01 wolf.n.01 fox.n.01
"""


def claims(sweep: Sweep) -> Report:
    mammals = load_wordnet(sweep.root or "mammal.n.01")
    rows = [
        _row("d_gamma is not transitive", *_not_transitive()),
        _row("d_gamma is not antisymmetric", *_not_antisymmetric()),
        _row("Eq. 2 is a partial order", *_partial_order()),
        _row("a large alpha is zero-forcing", *_zero_forcing()),
        _row("general concepts have more volume", *_volumes(mammals, "paper-kl", sweep.seeds)),
        _row("so they do under symmetric ELK", *_volumes(mammals, "paper-elk", sweep.seeds)),
    ]
    note = (
        f"The last two train on {len(mammals):,} synsets for 300 epochs. They hold if the parent "
        "is the larger in over three true pairs in four, on every seed."
    )
    return Report("Claims in the text", rows, [note])


def _row(claim: str, holds: bool, evidence: str) -> dict[str, Any]:
    return {"claim": claim, "holds": "yes" if holds else "no", "evidence": evidence}


def _not_transitive() -> tuple[bool, str]:
    first, second, both = (kl(a, 0, b, 0) for a, b in [(0, 1), (1, 2), (0, 2)])
    evidence = f"unit variances at 0, 1, 2: KL is {first:g} and {second:g}, but {both:g} end to end"
    return max(first, second) <= 1 < both, evidence + "; gamma = 1"


def _not_antisymmetric() -> tuple[bool, str]:
    there, back = kl(0, 0, 1, 0), kl(1, 0, 0, 0)
    return max(there, back) <= 1, f"N(0, 1) and N(1, 1): KL is {there:g} and {back:g}; gamma = 1"


def _partial_order() -> tuple[bool, str]:
    f, g = (0, 0), (1, np.log(4))
    there, back = encapsulates(*f, *g, np.log(0.5)), encapsulates(*g, *f, np.log(0.5))
    evidence = f"N(0, 1) and N(1, 4) at eta = 0.5: f inside g is {there}, g inside f is {back}"
    return not (there and back), evidence


def _zero_forcing() -> tuple[bool, str]:
    """Fit one Gaussian to two humps by Eq. 4. Zero-forcing keeps it out of the gap between them."""
    from scipy import optimize, special, stats  # which take seconds to import

    x, step = np.linspace(-25, 25, 4001, retstep=True)
    log_g = np.logaddexp(stats.norm.logpdf(x, -4), stats.norm.logpdf(x, 4)) - np.log(2)

    def eq4(f: np.ndarray, alpha: float) -> float:
        log_f = stats.norm.logpdf(x, f[0], np.exp(f[1]))
        log_integral = special.logsumexp(alpha * log_f + (1 - alpha) * log_g, b=step)
        return float(log_integral / (alpha * (alpha - 1)))

    def best_width(alpha: float) -> float:
        bounds, starts = [(-8, 8), (-2, 2)], ([0, 1.4], [4, 0])
        fits = [optimize.minimize(eq4, start, (alpha,), bounds=bounds) for start in starts]
        return float(np.exp(min(fits, key=lambda fit: fit.fun).x[1]))

    low, high = best_width(0.1), best_width(2)
    evidence = f"the best fit to humps at -4 and 4 has sd {low:.2f} at alpha 0.1, {high:.2f} at 2"
    return high < low / 2, evidence


def _volumes(hierarchy: Hierarchy, preset: str, seeds: int) -> tuple[bool, str]:
    (f, g), larger, nearer = hierarchy.closure.T, [], []
    for seed in range(seeds):
        model = train(hierarchy, preset=preset, epochs=300, seed=seed, progress=False)
        volumes = model.log_volume(model.names)
        child, parent = ((model.means[side], model.log_variances[side]) for side in (f, g))
        larger.append(np.mean(volumes[g] > volumes[f]))
        nearer.append(np.mean(kl(*child, *parent) < kl(*parent, *child)))
    evidence = f"the parent is larger in {percent(larger)}%; KL points right in {percent(nearer)}%"
    return min(larger) > 0.75, evidence


def nested(sweep: Sweep) -> Report:
    wordnet = load_wordnet().among(LIVING_THINGS.split())
    cases: dict[str, Callable[[int], Hierarchy]] = {
        "a random tree of 40, four to six deep": lambda seed: random_tree(40, 4 + seed % 3, seed),
        "25 WordNet synsets": lambda seed: wordnet,
    }
    rows = []
    with progress_bar("training", len(cases) * sweep.seeds, "run") as bar:
        for name, make in cases.items():
            wrong = []
            for seed in range(sweep.seeds):
                wrong.append(
                    wrong_pairs(train(make(seed), preset="nested", seed=seed, progress=False))
                )
                bar.update()
            exact = f"{wrong.count(0)} of {len(wrong)}"
            rows.append(
                {"hierarchy": name, "exact seeds": exact, "wrong pairs": Measured(wrong, 1)}
            )
    return Report("The nested preset: every true pair nests, and no false one", rows)


def random_tree(size: int, depth: int, seed: int) -> Hierarchy:
    """A chain of `depth` edges, then each new node under any earlier one that is not too deep."""
    rng = np.random.default_rng(seed)
    depths, edges = list(range(depth + 1)), [(node + 1, node) for node in range(depth)]
    while len(depths) < size:
        parent = int(rng.choice(np.flatnonzero(np.array(depths) < depth)))
        edges.append((len(depths), parent))
        depths.append(depths[parent] + 1)
    return Hierarchy([f"node {node}" for node in range(size)], edges)


def wrong_pairs(model: Model) -> int:
    """Of all pairs, how many `is_a` gets wrong."""
    truth = truth_table(model.hierarchy.closure, len(model.names))
    return int(np.sum([model.is_a(name, model.names) for name in model.names] != truth))
