"""Both sources together: hide words from WordNet, and see whether their text puts them back."""

from collections import Counter

import numpy as np

from doe_np.experiments.report import Report, percent
from doe_np.experiments.sweep import Sweep
from doe_np.experiments.word_models import word_models
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.pair_set import PairSet
from doe_np.model.model import Model
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError
from doe_np.text.matching import shared_words
from doe_np.text.placing import placements

VOTERS, AT_ONCE = 10, 200


def text_placement(sweep: Sweep) -> Report:
    (models,), nouns = word_models(sweep, [{"phrases": True}]), sweep.hierarchy
    words, nodes = shared_words(models[0], nouns)
    # A tenth of the leaves are set aside for choosing settings, and another tenth are the test.
    lot = np.random.default_rng(0).random(len(nouns))[nodes]
    lot[np.isin(nodes, nouns.edges[:, 1])] = 1
    is_test, is_known = (lot >= 0.1) & (lot < 0.2), (lot >= 0.2) & (nodes != nouns.parents_first[0])
    if not is_test.any() or is_known.sum() < VOTERS:
        raise InputError("the corpus has too few of WordNet's nouns; it needs general English text")
    blocks = np.array_split(words[is_test], is_test.sum() // AT_ONCE + 1)
    known = words[is_known], nodes[is_known]
    without = np.unique(nodes[lot < 0.2]).tolist()
    guesses = [[_guesses(model, nouns, *known, new, without) for new in blocks] for model in models]
    above, rows = PairSet(nouns.closure, len(nouns)), []
    for method in guesses[0][0]:
        chosen = [np.concatenate([block[method] for block in seed]) for seed in guesses]
        pairs = [np.column_stack([nodes[is_test], concepts]) for concepts in chosen]
        rows.append(
            {
                "the word goes under": method,
                "right parent": percent([float(nouns.parents.contains(p).mean()) for p in pairs]),
                "F1 of ancestors": percent([_ancestor_f1(above, each) for each in pairs]),
            }
        )
    note = (
        f"{is_test.sum():,} words are hidden, with their synonyms, and {is_known.sum():,} are "
        "known. A word stands for its commonest noun sense. F1 compares the chosen concept and all "
        "above it with the word's true ancestors."
    )
    return Report("Placing words that WordNet lacks, in %", rows, [note])


def _guesses(
    model: Model, nouns: Hierarchy, words: Ints, nodes: Ints, new: Ints, without: list[int]
) -> dict[str, Ints]:
    parents = nouns.parents.seconds[nouns.parents.starts[nodes]]
    cosines = model.means[new] @ model.means[words].T / np.linalg.norm(model.means[words], axis=1)
    nearest = parents[np.argsort(-cosines, axis=1)[:, :VOTERS]]
    placed = placements(model, nouns, new.tolist(), without, top=1)
    return {
        "text alone: the known word with the least KL": nodes[
            model.scorer.as_specific(new)[:, words].argmin(axis=1)
        ],
        "the parent of the nearest word by cosine": nearest[:, 0],
        f"the commonest parent of the nearest {VOTERS}": np.array(
            [Counter(each).most_common(1)[0][0] for each in nearest]
        ),
        "both sources: doe.text.place": np.array([nouns.concept(*each) for each in placed]),
    }


def _ancestor_f1(above: PairSet, pairs: Ints) -> float:
    sets = [({*above.of(node)}, {concept, *above.of(concept)}) for node, concept in pairs]
    return float(np.mean([2 * len(true & said) / (len(true) + len(said)) for true, said in sets]))
