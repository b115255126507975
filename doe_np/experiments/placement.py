"""Placing new terms in four published splits, and keeping up Google's product taxonomy."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from doe_np.experiments import placement_sources as sources
from doe_np.experiments.placement_sources import Split
from doe_np.experiments.report import Measured, Report, percent
from doe_np.experiments.sweep import Sweep
from doe_np.graph.hierarchy import Hierarchy
from doe_np.placing.api import train_placer
from doe_np.placing.encoders import encoder_for
from doe_np.placing.judge import SURE
from doe_np.placing.texts import new_texts
from doe_np.support.errors import InputError, InputWarning
from doe_np.support.progress import progress_bar

QUOTED: dict[str, list[float | None]] = {
    "BoxTaxo (quoted)": [38.1, 31.8, None, None, None],
    "LORex, with a large language model (quoted second-hand)": [67.3, 64.7, 55.3, 49.5, 59.2],
}
HIDDEN_SHARE, MOVED, AUDITED = 0.2, 20, 50


class Marked(NamedTuple):
    """Each has an entry for each new term."""

    first: np.ndarray  # whether the first answer is right
    in_five: np.ndarray
    probability: np.ndarray  # of the first answer
    baseline: np.ndarray  # whether the nearest leaf's parent is right


def placement(sweep: Sweep) -> Report:
    splits = {name: sources.load_split(name) for name in sources.HOMES}
    (encoders, notes), rows = _encoders(sweep), []
    columns = [*splits, "mean"]
    for encoder in encoders:
        # For each seed, the marks of each split.
        runs = [
            [_marked(each, encoder, seed) for each in splits.values()] for seed in _seeds(sweep)
        ]
        for method, part in ((f"nearest leaf, {encoder}", "baseline"), (encoder, "first")):
            shares = np.array([[getattr(marks, part).mean() for marks in run] for run in runs])
            cells = map(percent, [*shares.T.tolist(), shares.mean(axis=1).tolist()])
            pooled = [Marked(*map(np.concatenate, zip(*run, strict=True))) for run in runs]
            sure = _sure(pooled) if part == "first" else dict.fromkeys(_sure(pooled))
            rows.append({"method": method, **dict(zip(columns, cells, strict=True)), **sure})
    blank = dict.fromkeys(rows[0])
    for method, quoted in QUOTED.items():
        rows.append(blank | {"method": method} | dict(zip(columns, quoted, strict=False)))
    counts = ", ".join(f"{len(split.terms)} in {name}" for name, split in splits.items())
    notes.insert(0, f"The new terms are {counts}. Each has a definition.")
    return Report("New terms whose right parent comes first, in %", rows, notes)


def upkeep(sweep: Sweep) -> Report:
    (encoders, notes), whole, rows = _encoders(sweep), sources.load_google(), []
    split = with_leaves_hidden(whole)
    for encoder in encoders:
        runs = [_marked(split, encoder, seed) for seed in _seeds(sweep)]
        caught = [_caught(whole, encoder, seed) for seed in _seeds(sweep)]
        rows.append(
            {
                "encoder": encoder,
                "nearest leaf": percent([run.baseline.mean() for run in runs]),
                "top-1": percent([run.first.mean() for run in runs]),
                "top-5": percent([run.in_five.mean() for run in runs]),
                **_sure(runs),
                f"of {MOVED} moved": Measured(caught, decimals=1),
            }
        )
    note = (
        f"{len(split.terms):,} leaves are hidden, the same for every seed, and are placed by their "
        f"names alone. For the last column, each seed moves {MOVED} leaves of the whole taxonomy "
        f"to other departments, and counts those in the audit's top {AUDITED}."
    )
    return Report("Google's product taxonomy, in %", rows, [note, *notes])


def _encoders(sweep: Sweep) -> tuple[list[str], list[str]]:
    """Those that can be had here, and a note on any that cannot."""
    try:
        encoder_for("sentences", progress=False)
    except InputError as error:
        return ["letters"], [f"Only letters was run: {error}"]
    return ["letters", "sentences"], []


def _seeds(sweep: Sweep) -> Iterator[int]:
    with progress_bar("placing" if sweep.progress else None, sweep.seeds, "seed") as bar:
        for seed in range(sweep.seeds):
            yield seed
            bar.update()


def _marked(split: Split, encoder: str, seed: int) -> Marked:
    hierarchy, terms, parents, definitions = split
    placer = train_placer(hierarchy, definitions, encoder, seed, progress=False)
    with warnings.catch_warnings():  # a few terms are spelt as an old concept is
        warnings.simplefilter("ignore", InputWarning)
        placements = placer.place(terms, definitions)
    guesses = placer.baseline_parents(new_texts(terms, definitions)[1])
    return Marked(
        np.array([next(iter(each)) for each in placements]) == parents,
        np.array([parent in each for parent, each in zip(parents, placements, strict=True)]),
        np.array([max(each.values()) for each in placements]),
        np.array(hierarchy.names)[guesses] == parents,
    )


def _sure(runs: list[Marked]) -> dict[str, Measured]:
    sure = [run.first[run.probability >= SURE] for run in runs]
    return {
        f"given {SURE} or more": percent([len(each) / len(runs[0].first) for each in sure]),
        "right, of those": percent([each.mean() if len(each) else np.nan for each in sure]),
    }


def with_leaves_hidden(tree: Hierarchy) -> Split:
    """Always the same leaves, which were kept out of sight while the placer was designed."""
    leaves = np.setdiff1d(*tree.edges.T)
    hidden = leaves[np.random.default_rng(0).random(len(leaves)) <= HIDDEN_SHARE]
    rest = tree.among(tree.names[concept] for concept in np.setdiff1d(range(len(tree)), hidden))
    terms = [tree.naming.aliases.get("label", tree.names)[leaf] for leaf in hidden]
    return Split(rest, terms, [tree.names[tree.parents.of(leaf)[0]] for leaf in hidden], {})


def with_leaves_moved(tree: Hierarchy, seed: int) -> tuple[Hierarchy, set[str]]:
    """Each goes under a random parent in another department. Returns their names too."""
    rng, edges, department = np.random.default_rng(seed), tree.edges.copy(), np.arange(len(tree))
    for concept in tree.parents_first:
        department[concept] = department[next(iter(tree.parents.of(concept)), concept)]
    parents = np.unique(edges[:, 1])
    moved = rng.choice(np.flatnonzero(~np.isin(edges[:, 0], parents)), MOVED, replace=False)
    for edge in moved:
        edges[edge, 1] = rng.choice(parents[department[parents] != department[edges[edge, 0]]])
    names = {tree.names[leaf] for leaf in edges[moved, 0]}
    return Hierarchy(tree.names, edges, tree.naming.aliases), names


def _caught(tree: Hierarchy, encoder: str, seed: int) -> int:
    spoilt, moved = with_leaves_moved(tree, seed)
    doubts = train_placer(spoilt, encoder=encoder, seed=seed, progress=False).audit(AUDITED)
    return len(moved & {doubt.concept for doubt in doubts})
