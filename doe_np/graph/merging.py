"""One hierarchy from an old one and a new source, which adds to it or replaces it."""

import warnings

import numpy as np

from doe_np.graph.additions import notes_on_growth, refuse_if_unclear, refuse_if_unrelated
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.matching import NEW, match_concepts, with_whole_paths
from doe_np.graph.naming import distinct_names
from doe_np.graph.ordering import numbered_order, reordered
from doe_np.graph.pair_set import PairSet
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputWarning

ABSENT = -1


def merged(old: Hierarchy, source: Hierarchy, replace: bool | None) -> tuple[Hierarchy, Ints]:
    """Return the new hierarchy, and for each of its concepts the number in `old`, or NEW.

    With `replace`, it has only the concepts and edges of `source`. Otherwise it has both's.
    """
    source = source if replace else with_whole_paths(old, source)
    matches = match_concepts(old, source, may_move=bool(replace))
    if replace is None:
        has_paths = "path" in source.naming.aliases  # without them, nothing can seem to move
        moved = match_concepts(old, source, may_move=True) if has_paths else matches
        refuse_if_unclear(old, source, moved, _lacking(old, source, moved))
    refuse_if_unrelated(old, source, matches)
    lacking = _lacking(old, source, matches)

    # Number every concept of either: the old ones as they are, and the new ones after them.
    is_new = matches == NEW
    in_union = np.where(is_new, len(old) + np.cumsum(is_new) - 1, matches)
    union_size = len(old) + int(is_new.sum())
    kept = np.array([*dict.fromkeys(in_union.tolist())])  # in the source's order
    edges = in_union[source.edges]
    if not replace and (len(lacking) or len(kept) < union_size):
        kept, edges = np.arange(union_size), np.concatenate([old.edges, edges])

    in_source = np.full(union_size, ABSENT)
    in_source[in_union] = np.arange(len(source))
    names, aliases, definitions = _described(old, source, kept, in_source[kept])
    places = np.full(union_size, ABSENT)
    places[kept] = np.arange(len(kept))
    whole = Hierarchy(names, places[edges], aliases, definitions)
    old_concepts = np.where(kept < len(old), kept, NEW)
    if (order := numbered_order(whole)) is not None:
        whole, old_concepts = reordered(whole, order), old_concepts[order]
    for note in notes_on_growth(old, whole.acyclic(), old_concepts):
        warnings.warn(note, InputWarning, stacklevel=4)
    return whole, old_concepts


def _lacking(old: Hierarchy, source: Hierarchy, matches: Ints) -> Ints:
    """Return the old edges that `source` does not have."""
    among_old = matches[source.edges[(matches[source.edges] != NEW).all(axis=1)]]
    return old.edges[~PairSet(among_old, len(old)).contains(old.edges)]


def _described(
    old: Hierarchy, source: Hierarchy, in_old: Ints, in_source: Ints
) -> tuple[list[str], dict[str, list[str]], dict[str, str]]:
    """Return names, aliases and definitions: the source's where it has them, or else the old."""
    count = len(old)

    def combined(old_texts: list[str], new_texts: list[str]) -> list[str]:
        return [
            (new_texts[new] if new != ABSENT else "") or (old_texts[was] if was < count else "")
            for was, new in zip(in_old.tolist(), in_source.tolist(), strict=True)
        ]

    # Only a label that stands beside an id can rename. Any other is how the concept was found.
    has_old_label = np.zeros(len(source), bool)
    has_old_label[in_source[(in_source != ABSENT) & (in_old < len(old))]] = True
    new_labels = [
        "" if is_old and id_ in ("", label) else label
        for label, id_, is_old in zip(
            source.naming.labels, source.naming.aliases_of("id"), has_old_label, strict=True
        )
    ]
    labels = combined(old.naming.labels, new_labels)
    aliases = {
        kind: combined(old.naming.aliases_of(kind), source.naming.aliases_of(kind))
        for kind in old.naming.aliases | source.naming.aliases
    }
    if aliases.keys() - {"senses"}:
        aliases["label"] = labels
    names = distinct_names(aliases) if "label" in aliases else labels
    texts = combined(*([h.definitions.get(name, "") for name in h.names] for h in (old, source)))
    return names, aliases, {name: text for name, text in zip(names, texts, strict=True) if text}
