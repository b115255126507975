"""Where does an epoch's time go, and how little could this machine take? Run it when idle.

It trains paper-kl on one thread, with a clock round each job of a step, and counts the concepts
that go by. The limit is what their bytes would cost if nothing else took any time.
It reaches into the package, so unlike the other examples it is no model for a program of your own.
"""

import argparse
import time
from collections import Counter

import numpy as np

import doe_np as doe
from doe_np.learning.parallel import ParallelOrdering
from doe_np.learning.sparse_adam import SETTLED
from doe_np.machine.team import Team

JOBS = ("read, forward, loss and backward", "add up, and Adam's step")
CONCEPT_BYTES = 400
# How many times each of these crosses to or from memory. A step reads one table more than a read
# did, and writes three.
CROSSINGS = {"concepts read": 1, "still coasting": 1, "stepped": 5}


def watch(seconds: Counter, work: Counter) -> None:
    """Run the jobs of each chunk one at a time."""
    learn, finish = ParallelOrdering.learn, Team.finish

    def watched(task, batch, adam):
        def job_by_job(team, jobs):
            for job, (here, _) in zip(range(0, jobs, len(JOBS)), batch[0].batches(), strict=False):
                start, t = time.perf_counter(), adam.t + job // len(JOBS)
                concepts = np.unique(batch[0].pairs[here])
                work["concepts read"] += len(concepts)
                work["still coasting"] += np.sum(t - adam.stored_at[concepts] < SETTLED)
                seconds["counting"] += time.perf_counter() - start
                for done, name in enumerate(JOBS, job + 1):
                    start = time.perf_counter()
                    finish(team, done)
                    seconds[name] += time.perf_counter() - start
                work.update(steps=1, stepped=np.sum(adam.stored_at[concepts] == t + 1))
            finish(team, jobs)

        Team.finish = job_by_job
        return learn(task, batch, adam)

    ParallelOrdering.learn = watched


def memory_rate() -> float:
    """Bytes a second, on one core and in order. A limit is the best that it does in five tries."""
    table, times = np.ones(100_000_000, np.int32), []
    for _ in range(5):
        start = time.perf_counter()
        table.max()
        times.append(time.perf_counter() - start)
    return table.nbytes / min(times)


def main(subtree: str | None, epochs: int) -> None:
    nouns, seconds, work = doe.load_wordnet(subtree), Counter(), Counter()
    options = {"preset": "paper-kl", "threads": 1, "progress": False}
    doe.train(nouns, epochs=1, **options)  # warm up
    watch(seconds, work)
    start = time.perf_counter()
    doe.train(nouns, epochs=epochs, **options)
    whole = time.perf_counter() - start - seconds.pop("counting", 0)
    print(f"An epoch takes {whole / epochs:.2f} s on one thread.")
    if not work:
        print("So small a hierarchy trains in the plain loop, which has no jobs to time.")
        return
    seconds["the rest: false pairs, set-up, threshold"] = whole - sum(seconds.values())
    for stage, spent in seconds.items():
        print(f"  {stage:42} {spent / whole:4.0%}")
    print("A step has " + ", ".join(f"{work[k] / work['steps']:,.0f} {k}" for k in CROSSINGS))
    moved = sum(work[kind] * CROSSINGS[kind] for kind in CROSSINGS) * CONCEPT_BYTES / epochs
    rate = memory_rate()
    print(f"An epoch moves {moved / 1e9:.2f} GB, and one core can read {rate / 1e9:.0f} a second:")
    print(f"that is {moved / rate:.3f} s, or {moved / rate / (whole / epochs):.0%} of an epoch.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--subtree", metavar="ROOT", help="Such as animal.n.01.")
    parser.add_argument("--epochs", type=int, default=20)
    try:
        main(**vars(parser.parse_args()))
    except doe.InputError as error:
        parser.error(str(error))
