"""When a source for growing a hierarchy could be meant in two ways, and what growing changed."""

import difflib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.matching import NEW
from doe_np.graph.pair_set import PairSet
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError

MOST_SEARCHED = 20  # finding near misses is slow, so later names are only looked up


def refuse_if_unrelated(old: Hierarchy, source: Hierarchy, matches: Ints) -> None:
    if (matches == NEW).all():
        mistyped = _mistyped_parents(old, source, matches == NEW)
        raise InputError(
            "the hierarchy and the old model have no concept in common"
            + (mistyped or ". If its paths have all changed, pass --replace")
        )


def refuse_if_unclear(old: Hierarchy, source: Hierarchy, matches: Ints, lacking: Ints) -> None:
    """`matches` has the old number of each concept of `source`. `lacking` are old edges."""
    refuse_if_unrelated(old, source, matches)
    is_new, shared = matches == NEW, len(set(matches.tolist()) - {NEW})
    # Additions to a small model may name each of its concepts, but they do so only as parents.
    restates = not is_new[source.edges[:, 0]].all()
    if len(lacking) and restates and shared > len(old) / 2:
        child, parent = (old.names[concept] for concept in lacking[0])
        raise InputError(
            f"the source has most of the old model's concepts, but lacks {len(lacking):,} of its "
            f"edges, such as {child!r} -> {parent!r}. If it is the whole hierarchy now, pass "
            "--replace. To keep every old edge, pass --add. In Python, replace=True or False"
        )
    if (len(lacking) or shared < len(old)) and (mistyped := _mistyped_parents(old, source, is_new)):
        raise InputError(
            "some parents are not in the old model, and are like ones that are. Correct them, or "
            f"pass --add (in Python, replace=False) to make them new roots{mistyped}"
        )


def _mistyped_parents(old: Hierarchy, source: Hierarchy, is_new: np.ndarray) -> str:
    """Return a line for each new root that may stand for an old concept."""
    children, parents = source.edges.T
    roots = [source.names[root] for root in np.setdiff1d(parents, children) if is_new[root]]
    if not roots:
        return ""
    by_label = defaultdict(list)
    for name, label in zip(old.names, old.naming.labels, strict=True):
        by_label[label.casefold()].append(name)
    lines = []
    for number, name in enumerate(roots):
        label = name.rpartition(" > ")[2].casefold()
        senses = sorted(old.naming.senses.get(label.replace(" ", "_"), []))
        meant = by_label.get(label) or [old.names[concept] for _, concept in senses]
        if not meant and number < MOST_SEARCHED:
            near = difflib.get_close_matches(label, by_label, cutoff=0.8)
            meant = [each for other in near for each in by_label[other]]
        if meant:
            lines.append(f"\n  {name!r}: did you mean {' or '.join(map(repr, meant[:5]))}?")
    return "".join(lines[:MOST_SEARCHED])


def notes_on_growth(old: Hierarchy, whole: Hierarchy, old_concepts: Ints) -> Iterator[str]:
    """Yield a line for each change but the usual one, which is a new concept under a parent."""
    is_new, edges = old_concepts == NEW, whole.edges
    among_old = old_concepts[edges[~is_new[edges].any(axis=1)]]
    gained = among_old[~old.parents.contains(among_old)]
    lost = old.edges[~PairSet(among_old, len(old)).contains(old.edges)]
    old_labels, labels = old.naming.labels, whole.naming.labels
    spellings = {name.casefold(): name for name in old.names}
    new_names = [whole.names[concept] for concept in np.flatnonzero(is_new)]
    changes = {
        "New concepts with no parent, each added as a root": [
            repr(whole.names[root]) for root in np.setdiff1d(np.flatnonzero(is_new), edges[:, 0])
        ],
        "New names that differ only in case from old ones, kept apart": [
            repr(name) for name in new_names if spellings.get(name.casefold(), name) != name
        ],
        "Old concepts with a new label": [
            f"{labels[concept]!r}, which was {old_labels[was]!r}"
            for concept, was in enumerate(old_concepts.tolist())
            if was != NEW and labels[concept] != old_labels[was]
        ],
        "New edges between old concepts": _edge_names(old, gained),
        "Old edges that are removed": _edge_names(old, lost),
        "Old concepts that are removed": [
            repr(old.names[gone]) for gone in np.setdiff1d(np.arange(len(old)), old_concepts)
        ],
    }
    for change, examples in changes.items():
        if examples:
            yield f"{change}: {len(examples):,}, such as {examples[0]}"


def _edge_names(hierarchy: Hierarchy, edges: Ints) -> list[str]:
    return [f"{hierarchy.names[f]!r} -> {hierarchy.names[g]!r}" for f, g in edges.tolist()]
