"""Try a new idea from start to finish: write it, check it, train on it, and see if it is any good.

The idea has two parts. Eq. 7 stops caring about a pair as soon as it is on the right side, so we
try a smooth loss that never quite stops. And a false pair that is drawn at random is seldom a hard
one, so we make them by swapping partners among the true pairs.
"""

import argparse

import numpy as np

import doe_np as doe
from doe_np.experiments import benchmark

BOUNDARY, SOFTNESS = 250.0, 40.0  # in nats


def logistic_loss(divergences, source):
    """log(1 + exp(z)), where z is how far a pair is on the wrong side of the boundary."""
    is_true = np.arange(len(divergences)) < len(divergences) - len(source)
    sign = np.where(is_true, 1.0, -1.0)
    z = sign * (divergences - BOUNDARY) / SOFTNESS
    costs = np.logaddexp(0, z)
    return costs.sum(), np.exp(z - costs) * sign / SOFTNESS  # d cost / dz, times dz / dD


def swap_partners(true_pairs, rng):
    """For each (f, g): f under another pair's g, f under another pair's f, and g under f."""
    f, g = true_pairs.T
    kinds = [(f, rng.permutation(g)), (f, rng.permutation(f)), (g, f)]
    false_pairs = np.concatenate([np.column_stack(kind) for kind in kinds])
    return false_pairs, np.tile(np.arange(len(true_pairs)), len(kinds))


IDEA = {"loss": logistic_loss, "negatives": swap_partners}


def main(subtree: str, seeds: int, test: str | None, output: str) -> None:
    for pairs, _, coefficient in doe.check_gradients(logistic_loss):
        print(f"The upstream of {pairs} is {coefficient:.6f} times what differences give")

    hierarchy, options = doe.load_wordnet(subtree), {"epochs": 150, "progress": False}
    print(f"Held-out F1 under {subtree}, as the mean and range of {seeds} seeds:")
    for name, pieces in [("the idea", IDEA), ("the defaults", {})]:
        runs = [doe.evaluate(hierarchy, seed=seed, **options, **pieces) for seed in range(seeds)]
        show(name, [run.f1 for run in runs])
    show("following the graph", [run.baseline_f1 for run in runs])

    doe.train(hierarchy, **options, **IDEA).save(output)
    print(f"Saved {output}. On the pairs that it saw: {doe.load(output).report().figures()}")
    if test:
        print(benchmark(test, seeds, **IDEA))


def show(name: str, scores: list[float]) -> None:
    print(f"  {name:20} {np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--subtree", default="mammal.n.01", metavar="ROOT")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--benchmark", dest="test", metavar="NAME", help="such as hypernyms")
    parser.add_argument("-o", "--output", default="own_idea.npz", help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("--seeds must be 1 or more")
    try:
        main(**vars(arguments))
    except doe.InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "\nStopped.\n")
