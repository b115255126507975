"""Many training runs on WordNet, side by side, each kept as it ends so that a sweep can resume.

Runs go through joblib: in processes on this machine, or on a Dask cluster. Only the process that
asks reads and writes files, so a cluster's workers need nothing but this package.
"""

import contextlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import joblib

from doe_np.api.runs import trained_scorer
from doe_np.data.wordnet import load_wordnet
from doe_np.experiments import hyperlex
from doe_np.experiments.held_out import train_on_split
from doe_np.experiments.kept import place_for, recall
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.splits import PROTOCOLS, make_split
from doe_np.model.file import plain_settings
from doe_np.model.settings import Settings
from doe_np.scoring.scorer import Scorer
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError
from doe_np.support.files import written_atomically
from doe_np.support.progress import progress_bar

Scores = dict[str, float]


class Run(NamedTuple):
    """One training run. Its `task` names what is measured, and on which pairs."""

    settings: Settings
    task: str
    seed: int
    root: str | None
    threads: int = 1  # in a sweep, runs side by side beat threads within one
    label: str | None = None  # for a progress bar

    @property
    def hierarchy(self) -> Hierarchy:
        return _wordnet(self.root)

    @property
    def options(self) -> dict[str, Any]:
        return {"seed": self.seed, "threads": self.threads, "label": self.label}

    def scorer(self, pairs: Ints, concept_count: int) -> Scorer:
        """Train on `pairs` to the last epoch."""
        return trained_scorer(self.settings, pairs, concept_count, **self.options)


@dataclass(frozen=True)
class Sweep:
    """Where, and how many times, to run each of an experiment's settings."""

    seeds: int = 1
    jobs: int | None = None  # runs at once on this machine; by default, one for each core
    cluster: str | None = None  # the address of a Dask scheduler
    fresh: bool = False  # whether to ignore kept runs
    root: str | None = None  # a subtree to stand in for WordNet
    corpus: tuple[str, ...] = ()  # files to stand in for Wikipedia
    progress: bool = True

    @property
    def hierarchy(self) -> Hierarchy:
        return _wordnet(self.root)

    def scores(
        self, grid: Sequence[Settings], *, protocol: str = "paper", rated: bool = False
    ) -> list[list[Scores]]:
        """For each of the settings, each seed's held-out scores. `rated` adds HyperLex's."""
        ratings = hyperlex.load_ratings() if rated else None
        wanted = ("accuracy", "validation", "epoch", *(["head", "lemma"] if rated else []))
        return self.each(partial(held_out_scores, ratings=ratings), grid, protocol, wanted)

    def each(
        self,
        judge: Callable[[Run], Scores],
        grid: Sequence[Settings],
        task: str,
        wanted: Sequence[str],
    ) -> list[list[Scores]]:
        """For each of the settings, what `judge` makes of each seed: at least `wanted`."""
        runs = [Run(s, task, seed, self.root) for s in grid for seed in range(self.seeds)]
        paths = [place_for([plain_settings(run.settings), *run[1:4]], ".json") for run in runs]
        found = {path: recall(path, partial(_read, wanted), self.fresh) for path in paths}
        waiting = {path: run for path, run in zip(paths, runs, strict=True) if not found[path]}
        if waiting:
            places = list(waiting)
            label = f"training ({len(found) - len(waiting)} runs were kept from before)"
            tasks = [joblib.delayed(_score)(*item, judge) for item in enumerate(waiting.values())]
            with (
                self._parallel(len(tasks)) as parallel,
                progress_bar(label if self.progress else None, len(tasks), "run") as bar,
            ):
                for number, scores in parallel(tasks):
                    with written_atomically(path := places[number]) as file:
                        file.write(json.dumps(scores).encode())
                    found[path] = scores
                    bar.update()
        ordered = [found[path] or {} for path in paths]
        return [ordered[start : start + self.seeds] for start in range(0, len(runs), self.seeds)]

    @contextlib.contextmanager
    def _parallel(self, tasks: int) -> Iterator[joblib.Parallel]:
        options = {"return_as": "generator_unordered", "batch_size": 1}
        if self.cluster is None:
            yield joblib.Parallel(min(self.jobs or joblib.cpu_count(), tasks), **options)
            return
        with _dask_client(self.cluster), joblib.parallel_config(backend="dask"):
            yield joblib.Parallel(-1, **options)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: pip install '.[cluster]' in doe-np") from None
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _score(number: int, run: Run, judge: Callable[[Run], Scores]) -> tuple[int, Scores]:
    return number, judge(run)  # results come back in any order


def held_out_scores(run: Run, ratings: list[hyperlex.Rating] | None) -> Scores:
    hierarchy = run.hierarchy
    split = make_split(hierarchy, PROTOCOLS[run.task], run.seed)
    tested = train_on_split(hierarchy, split, run.settings, **run.options)
    scores: Scores = {
        "accuracy": tested.accuracy,
        "validation": tested.validation_accuracy,
        "epoch": tested.epoch,
    }
    if ratings is not None:
        by_kl = replace(tested.model, settings=run.settings.but(divergence="kl", alpha=None))
        for name, synsets in hyperlex.lookups(hierarchy.names).items():
            scores[name] = hyperlex.correlation(tested.model.divergence, ratings, synsets)
            scores[f"{name} by kl"] = hyperlex.correlation(by_kl.divergence, ratings, synsets)
    return scores


def _read(wanted: Sequence[str], path: Path) -> Scores | None:
    """An earlier run's scores, if it has all that are wanted."""
    scores = json.loads(path.read_bytes())
    return scores if all(isinstance(scores[name], int | float) for name in wanted) else None


_wordnet = cache(load_wordnet)
