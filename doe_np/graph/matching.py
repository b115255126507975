"""Which concept of an old hierarchy is each concept of a new source?

An id or a path decides, where both have one. But people mix their files: they train on a table of
ids, add `pug,dog` by name, and later give pug an id. So a concept may also be found by its label.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import tidy
from doe_np.graph.walks import path_to
from doe_np.support.arrays import Ints

NEW = -1
IDENTITIES = ("id", "path")  # the aliases that no two concepts share, the surest first


def match_concepts(old: Hierarchy, source: Hierarchy, may_move: bool) -> Ints:
    """Return, for each concept of `source`, its number in `old` or NEW.

    With `may_move`, a label that each has only once is one concept, though its path has changed.
    """
    matches = _match_exactly(old, source)
    _match_by_label(old, source, matches, may_move)
    return matches


def with_whole_paths(old: Hierarchy, source: Hierarchy) -> Hierarchy:
    """Return `source`, with the rest of the path above each root that is a branch of `old`."""
    old_paths, paths = old.naming.aliases_of("path"), source.naming.aliases_of("path")
    uses, known = Counter(old.naming.labels), {*old_paths} & {*paths}
    if any(known) or not any(paths):  # then its paths start where the old ones do
        return source
    starts = {
        label: path
        for label, path in zip(old.naming.labels, old_paths, strict=True)
        if path and uses[label] == 1
    }
    parts = (path.partition(" > ") for path in paths)
    whole = [starts.get(root, root) + mark + rest for root, mark, rest in parts]
    aliases = source.naming.aliases | {"path": whole}
    return Hierarchy(source.names, source.edges, aliases, source.definitions)


def _match_exactly(old: Hierarchy, source: Hierarchy) -> Ints:
    old_ids = old.naming.aliases_of("id")
    by_id, by_path = _index(old_ids), _index(old.naming.aliases_of("path"))
    by_any = by_path | by_id | _index(old.names)
    ids, paths = map(source.naming.aliases_of, IDENTITIES)
    matches = np.full(len(source), NEW)
    for concept, (name, id_, path) in enumerate(zip(source.names, ids, paths, strict=True)):
        if not (id_ or path):  # a plain list of edges may write a name, an id or a path
            matches[concept] = by_any.get(_key(name), NEW)
        elif _key(id_) in by_id:
            matches[concept] = by_id[_key(id_)]
        elif (found := by_path.get(_key(path))) is not None and not (id_ and old_ids[found]):
            matches[concept] = found
    return matches


def _match_by_label(old: Hierarchy, source: Hierarchy, matches: Ints, may_move: bool) -> None:
    """Fill in `matches` where two concepts have one label, and no id or path tells them apart."""
    old_labels, labels = old.naming.labels, source.naming.labels
    wanted = {_key(part) for label in labels for part in (label, label.rpartition(" > ")[2])}
    by_label = defaultdict(list)
    for concept, key in enumerate(map(_key, old_labels)):
        if key in wanted:
            by_label[key].append(concept)
    uses, taken = Counter(labels), set(matches.tolist())
    identities = [(old.naming.aliases_of(k), source.naming.aliases_of(k)) for k in IDENTITIES]
    identities = identities[:1] if may_move else identities
    ids, paths = map(source.naming.aliases_of, IDENTITIES)
    for concept in source.parents_first:  # so that its parents are matched already
        if matches[concept] != NEW:
            continue
        label, parents = labels[concept], matches[source.parents.of(concept)]
        namesakes = by_label.get(_key(label), [])
        free = [
            other
            for other in namesakes
            if other not in taken and not any(a[other] and b[concept] for a, b in identities)
        ]
        found = [other for other in free if np.isin(old.parents.of(other), parents).any()]
        # A path says where its concept stands, so one under another parent is another concept.
        may_be_anywhere = (may_move or not len(parents)) if paths[concept] else bool(ids[concept])
        if not found and may_be_anywhere and uses[label] == len(namesakes) == 1:
            found = free
        if not (found or ids[concept] or paths[concept]) and " > " in label:
            leaves = by_label.get(_key(label.rpartition(" > ")[2]), [])
            found = [each for each in leaves if path_to(old.naming, old.parents, each) == label]
        if len(found) == 1:
            matches[concept] = found[0]
            taken.add(found[0])


def _index(texts: Sequence[str]) -> dict[str, int]:
    return {_key(text): concept for concept, text in enumerate(texts) if text}


def _key(text: str) -> str:
    """As it would be read from a file, in which every line break is a line feed."""
    return tidy(text).replace("\r\n", "\n").replace("\r", "\n")
