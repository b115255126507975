"""Time one WordNet epoch, sampling included, beside the same model in PyTorch on the same cores.

It needs PyTorch: pip install '.[bench]'. Run it on an idle machine.

Our time is a whole call of doe.train, set-up and threshold included, divided by its epochs.
PyTorch's is the loop alone. Neither includes compiling or warming up.
"""

import argparse
import importlib.util
import math
import multiprocessing
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numba

import doe_np as doe

DIM, BETA, GAMMA, MARGIN, RATE, BATCH = 50, 5e-5, 225, 1000, 0.01, 500  # as in paper-kl


def ours(threads: int, epochs: int = 20) -> tuple[float, float, float]:
    """Seconds for an epoch, the first epoch's loss per true pair, and peak megabytes."""
    nouns = doe.load_wordnet()
    doe.train(nouns, preset="paper-kl", epochs=1, threads=threads, progress=False)  # warm up
    start = time.perf_counter()
    model = doe.train(nouns, preset="paper-kl", epochs=epochs, threads=threads, progress=False)
    return (time.perf_counter() - start) / epochs, model.losses[0], peak_megabytes()


def pytorch(threads: int, sparse: bool) -> tuple[float, float, float]:
    """The same, with autograd. SparseAdam skips the rows outside a batch, so it does less."""
    import torch

    nouns = doe.load_wordnet()
    torch.set_flush_denormal(True)  # as ours drops tiny moments
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    means = torch.nn.functional.normalize(torch.randn(len(nouns), DIM))
    table = torch.cat([means, torch.full_like(means, math.log(BETA))], dim=1).requires_grad_()
    adam = (
        torch.optim.SparseAdam([table], RATE)
        if sparse
        else torch.optim.Adam([table], RATE, fused=True)
    )

    def loss_of(positives):
        negatives, count = positives.clone(), len(positives)
        sides = torch.randint(2, (count,))
        negatives[torch.arange(count), sides] = torch.randint(len(nouns), (count,))
        rows = torch.nn.functional.embedding(
            torch.cat([positives, negatives]), table, sparse=sparse
        )
        weights, log_var = rows.split(DIM, dim=-1)
        mu_f, mu_g = torch.nn.functional.normalize(weights, dim=-1).unbind(1)
        log_var_f, log_var_g = log_var.unbind(1)
        spread = (log_var_f.exp() + (mu_f - mu_g) ** 2) / log_var_g.exp()
        penalty = (0.5 * (log_var_g - log_var_f + spread - 1).sum(-1) - GAMMA).relu()
        return penalty[:count].sum() + (MARGIN - penalty[count:]).relu().sum()

    pairs, total = torch.tensor(nouns.closure), 0.0
    for _ in range(20):  # warm up, without learning
        loss_of(pairs[:BATCH]).backward()
    start = time.perf_counter()
    for positives in pairs[torch.randperm(len(pairs))].split(BATCH):
        adam.zero_grad()
        loss = loss_of(positives)
        loss.backward()
        adam.step()
        total += loss.item()
    return time.perf_counter() - start, total / len(pairs), peak_megabytes()


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main(threads: int, repeats: int) -> None:
    contenders = {
        f"doe-np, {threads} threads": (ours, threads),
        "doe-np, 1 thread": (ours, 1),
        "PyTorch SparseAdam": (pytorch, threads, True),
        "PyTorch fused Adam": (pytorch, threads, False),
    }
    results = {name: [] for name in contenders}
    for repeat in range(repeats):  # in turn, so that a slow spell falls on all of them
        for name, call in contenders.items():
            print(f"Round {repeat + 1} of {repeats}: {name}", file=sys.stderr)
            # Each has a new process. In one that has run Numba's threads, PyTorch is much slower.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                results[name].append(process.submit(*call).result())

    base = statistics.fmean(run[0] for run in next(iter(results.values())))
    print(f"{'':20} {'seconds an epoch':>24} {'ratio':>6} {'first loss':>11} {'peak MB':>8}")
    for name, runs in results.items():
        times, losses, peaks = zip(*runs, strict=True)
        mean = statistics.fmean(times)
        spread = f"{mean:.2f} ({min(times):.2f} to {max(times):.2f})"
        print(f"{name:20} {spread:>24} {mean / base:6.1f} {losses[0]:11.0f} {max(peaks):8.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--threads", type=int, default=numba.config.NUMBA_NUM_THREADS)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if importlib.util.find_spec("torch") is None:
        parser.error("the benchmark needs PyTorch: pip install '.[bench]'")
    if min(options.threads, options.repeats) < 1:
        parser.error("--threads and --repeats must be 1 or more")
    main(options.threads, options.repeats)
