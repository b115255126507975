"""Which concepts of a hierarchy does a word of a corpus stand for, and which words does it relate?

A word stands for the concepts that have it as their label, or in WordNet for its senses. But it has
one Gaussian, and text shapes that mostly by its commoner senses. So the rarer ones are left out.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.pair_set import PairSet
from doe_np.graph.vocabulary import as_word
from doe_np.model.model import Model
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError

LEAST_COUNT = 30  # a rarer word's Gaussian is too unsure to shape a concept's
MOST_SENSES = 3  # of a word, that give it true pairs


def senses_by_word(hierarchy: Hierarchy) -> dict[str, list[int]]:
    """Return the concepts of each word, the commonest first. Words are spelt as in a corpus.

    A corpus has one word for both "Turkey" and "turkey". If it stood for both concepts, a gobbler
    would lie inside a country. So it stands for the one that is spelt as it is, or for neither.
    """
    by_label, labels_of = _senses_by_label(hierarchy), defaultdict(list)
    for label in by_label:
        labels_of[as_word(label)].append(label)
    senses = {}
    for word, labels in labels_of.items():
        label = labels[0] if len(labels) == 1 else word
        if label in by_label:
            senses[word] = by_label[label]
    return senses


def _senses_by_label(hierarchy: Hierarchy) -> dict[str, list[int]]:
    naming = hierarchy.naming
    if naming.senses:
        return {
            word.replace("_", " "): [concept for _, concept in sorted(senses)]
            for word, senses in naming.senses.items()
        }
    concepts: dict[str, list[int]] = {}
    for concept, label in enumerate(naming.aliases.get("label", naming.names)):
        concepts.setdefault(label, []).insert(0, concept)  # the last counts as commonest
    return concepts


def shared_words(model: Model, hierarchy: Hierarchy) -> tuple[Ints, Ints]:
    """The words that both have, as each one numbers them. A WordNet word is its commonest sense."""
    nodes = {word: senses[0] for word, senses in senses_by_word(hierarchy).items()}
    common = np.flatnonzero(np.asarray(model.counts) >= LEAST_COUNT)
    pairs = [(word, nodes[model.names[word]]) for word in common if model.names[word] in nodes]
    words, nodes_of_words = np.reshape(np.array(pairs, np.int64), (-1, 2)).T
    return words, nodes_of_words


def related_words(words: Sequence[str], hierarchy: Hierarchy) -> Ints:
    """Every true pair of two `words`, as positions: a sense of one is a kind of one of the other.

    Everything is itself, so two words for one concept make a true pair in both directions.
    """
    senses, words_of = senses_by_word(hierarchy), defaultdict(list)
    for position, word in enumerate(words):
        for concept in senses.get(word, [])[:MOST_SENSES]:
            words_of[concept].append(position)
    ancestors = PairSet(hierarchy.closure, len(hierarchy))
    pairs = {
        (specific, general)
        for concept, specifics in words_of.items()
        for above in [concept, *ancestors.of(concept).tolist()]
        for general in words_of.get(above, [])
        for specific in specifics
        if specific != general
    }
    if not pairs:
        raise InputError(
            f"the hierarchy relates no two words of the text, which has {len(words_of):,} of its "
            f"{len(hierarchy):,} concepts. A concept's name must occur min_count times "
            "(--min-count), and a name of several words needs phrases (--phrases)"
        )
    return np.array(sorted(pairs))
