"""Train on a million concepts, beside WordNet, and time the answers to questions."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import doe_np as doe


def random_tree(size: int) -> doe.Hierarchy:
    """Each concept goes under an earlier one, which makes a tree about as deep as WordNet."""
    children = np.arange(1, size)
    parents = (np.random.default_rng(0).random(size - 1) * children * 0.6).astype(int)
    return doe.Hierarchy.from_edges(zip(children.tolist(), parents.tolist(), strict=True))


def timed(work, repeats: int = 1):
    """The last result of work(), and the median of its times."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, float(np.median(seconds))


def train(name: str, hierarchy: doe.Hierarchy, epochs: int | None) -> tuple[doe.Model, float]:
    settings = {"epochs": epochs} if epochs else {}
    pairs = len(hierarchy.closure)
    model, seconds = timed(lambda: doe.train(hierarchy, report=False, **settings))
    each = seconds / (pairs * len(model.losses))
    print(f"{name}: {len(hierarchy):,} concepts and {pairs:,} true pairs")
    print(
        f"  {len(model.losses)} epochs in {seconds:.0f} s, or {each * 1e6:.2f} us for a true pair"
    )
    print(f"  {model.report().figures()}", flush=True)
    return model, each


def time_questions(model: doe.Model) -> None:
    _, later = timed(lambda: model.ancestors("dog.n.01", top=10), repeats=50)
    print(f"  ranking every candidate ancestor: {later * 1e3:.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder) / "wordnet.npz")
        command = [sys.executable, "-m", "doe_np", "is-a", path, "dog", "animal"]
        _, seconds = timed(lambda: subprocess.run(command, capture_output=True, check=True), 5)
    print(f"  doe-np is-a, from start to finish: {seconds:.2f} s", flush=True)


def time_growing(model: doe.Model) -> None:
    """Training afresh has the default epochs, and includes listing the true pairs."""
    parents = np.random.default_rng(0).choice(model.names, 10)
    edges = [(f"new {number}", parent) for number, parent in enumerate(parents)]
    more = doe.Hierarchy.from_edges(edges, parent_first=False)
    _, growing = timed(lambda: doe.train(more, init_from=model, progress=False), 3)
    names, edges = model.names, model.hierarchy.edges
    _, afresh = timed(lambda: doe.train(doe.Hierarchy(names, edges), progress=False))
    print(f"  ten new names: {growing:.2f} s, or {growing / afresh:.0%} of training afresh")


def main(concepts: int, subtree: str | None, epochs: int | None) -> None:
    nouns = doe.load_wordnet(subtree)
    doe.train(nouns, epochs=1, progress=False)  # so that compiling is not timed
    model, wordnet = train("WordNet", nouns, epochs)
    time_questions(model)
    time_growing(model)
    del nouns, model

    _, tree = train("A random tree", random_tree(concepts), epochs)
    print(f"  {tree / wordnet:.2f} times WordNet's time for a pair")
    if sys.platform != "win32":
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"Peak memory: {peak * (1 if sys.platform == 'darwin' else 1024) / 1e9:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concepts", type=int, default=1_000_000)
    parser.add_argument("--subtree", help="a part of WordNet that holds dog and animal")
    parser.add_argument("--epochs", type=int, help="default: as doe.train chooses")
    main(**vars(parser.parse_args()))
