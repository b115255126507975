"""The texts that a placer reads: those of a hierarchy's concepts, and of new names."""

import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import SYNSET, printable, tidy
from doe_np.placing.views import Texts
from doe_np.support.errors import InputError, InputWarning

LONGEST_NAME, LONGEST_DEFINITION = 1000, 2000  # in characters. Only a definition is cut short
BARE_ID, SHARE_OF_IDS = re.compile(r"\S*\d\S*"), 0.9


def texts_of(hierarchy: Hierarchy, definitions: Any) -> Texts:
    """`definitions` go over the hierarchy's own. They may be by name, id, label or path."""
    own = {hierarchy.concept(name): text for name, text in hierarchy.definitions.items()}
    labels = hierarchy.naming.aliases.get("label", hierarchy.names)
    names = [_in_words(label or name) for label, name in zip(labels, hierarchy.names, strict=True)]
    given, found = _checked_definitions(definitions), dict[int, str]()
    by_spelling = concepts_by_spelling(hierarchy, names) if given else {}
    for name, text in given.items():
        try:
            found[hierarchy.naming.concepts(name, suggest=False)[0]] = text
        except InputError:  # one mapping may serve the new names too, so a stranger is no fault
            if spelling_of(name) in by_spelling:
                found.setdefault(by_spelling[spelling_of(name)], text)
    _refuse_names_as_definitions(found, by_spelling)
    if given and not (found or own):
        message = f"none of the definitions, such as {min(given)!r}, is of a concept in the source"
        warnings.warn(message, InputWarning, stacklevel=3)
    own |= found
    return Texts(names, [own.get(at, "")[:LONGEST_DEFINITION] for at in range(len(names))])


def _refuse_names_as_definitions(definitions: dict[int, str], by_spelling: dict[str, int]) -> None:
    """A table of edges is two columns too. Its parents would hand the placer every answer."""
    named = [
        text
        for concept, text in definitions.items()
        if by_spelling.get(spelling_of(text), concept) != concept
    ]
    if len(named) > len(definitions) / 2:
        raise InputError(
            f"there are no definitions: most of the texts, such as {named[0]!r:.60}, are only "
            "the names of other concepts. Leave them out, or give a description of each name"
        )


def _in_words(name: str) -> str:
    """As in "hunting dog", for hunting_dog.n.01."""
    synset = SYNSET.fullmatch(name)
    return (synset[1] if synset else name).replace("_", " ")[:LONGEST_NAME]


def refuse_bare_ids(hierarchy: Hierarchy, texts: Texts) -> None:
    ids = [name for name in hierarchy.names if BARE_ID.fullmatch(name) and not SYNSET.match(name)]
    has_labels = sum(not re.search(r"\d", name) for name in texts.names) > len(hierarchy) / 2
    if len(ids) >= SHARE_OF_IDS * len(hierarchy) and not (has_labels or any(texts.definitions)):
        raise InputError(
            f"the concepts have bare ids, such as {ids[0]!r:.60}, and a placer learns from words. "
            "Give their names with --labels (in Python, read_hierarchy(labels=...)), or give "
            "definitions"
        )


def new_texts(names: Any, definitions: Any) -> tuple[list[str], Texts]:
    """The names, tidied, and their texts."""
    if isinstance(names, Mapping):
        raise InputError("names should be a list; for a dict of definitions d, pass list(d), d")
    if isinstance(names, bytes) or not isinstance(names, Iterable):
        raise InputError(f"expected a list of names, and got {names!r:.60}")
    names = [names] if isinstance(names, str) else list(names)
    given = _checked_definitions(definitions)
    for number, name in enumerate(names, 1):
        if not isinstance(name, str):
            raise InputError(f"name {number} should be a string, and is {name!r:.60}")
        if not tidy(name):
            raise InputError(f"name {number} is empty")
        if len(name) > LONGEST_NAME:
            raise InputError(
                f"name {number} has {len(name):,} characters, and the limit is {LONGEST_NAME:,}; "
                "give a description as its definition"
            )
    names = [printable(name) for name in names]
    # "Polish" and "polish" may both be among the names, and then neither lends its definition.
    asked = set(names)
    loosely = {spelling_of(name): text for name, text in given.items() if name not in asked}
    texts = [given.get(name) or loosely.get(spelling_of(name), "") for name in names]
    texts = [text[:LONGEST_DEFINITION] for text in texts]
    return names, Texts([_in_words(name) for name in names], texts)


def _checked_definitions(definitions: Any) -> dict[str, str]:
    if definitions is None:
        return {}
    if not isinstance(definitions, Mapping):
        raise InputError(f"definitions should map names to texts; got {definitions!r:.60}")
    for name, text in definitions.items():
        if not isinstance(text, str | None):
            raise InputError(f"the definition of {name!r} should be a string, and is {text!r:.60}")
    texts = {printable(str(name)): printable(text or "") for name, text in definitions.items()}
    return {name: text for name, text in texts.items() if text}


def concepts_by_spelling(hierarchy: Hierarchy, texts: list[str]) -> dict[str, int]:
    """Index the concepts by each name, id, path and text, and by the `spelling_of` those.

    Exact spellings come first, since "Polish" and "polish" may be two concepts.
    """
    aliases = [each for kind, each in hierarchy.naming.aliases.items() if kind != "senses"]
    concepts: dict[str, int] = {}
    for spelt in (tidy, spelling_of):
        for spellings in (hierarchy.names, *aliases, texts):
            for concept, spelling in enumerate(spellings):
                concepts.setdefault(spelt(spelling), concept)
    return concepts


def spelling_of(name: str) -> str:
    """Case, spacing and a curly apostrophe do not make a new name, but "C++" is not "C"."""
    plain = tidy(name).casefold().replace("_", " ").replace("\u2019", "'")
    return " ".join(plain.split())
