import numpy as np
import pytest

from doe_np.experiments.reconstruction import rank_ancestors
from doe_np.graph.pair_set import PairSet


def test_ranks_by_hand():
    # Concept 0 has the ancestors 1 and 2. It sees, in order: itself, 1, 3, 4, 2, 5.
    table, ancestors = np.array([[0.0, 1, 4, 2, 3, 5]]), PairSet(np.array([[0, 1], [0, 2]]), 6)
    found = rank_ancestors(table.__getitem__, ancestors, np.array([0]))
    assert found == pytest.approx(((1 + 3) / 2, (1 / 1 + 2 / 4) / 2))


def test_a_model_that_tells_nothing_apart_gains_nothing_from_ties():
    table, ancestors = np.zeros((1, 10)), PairSet(np.array([[0, 1]]), 10)
    assert rank_ancestors(table.__getitem__, ancestors, np.array([0])) == (9, 1 / 9)


def test_precision_agrees_with_walking_down_each_ranking(wordnet, rng):
    tree = wordnet.subtree("feline.n.01")
    table, ancestors = rng.random((len(tree), len(tree))), PairSet(tree.closure, len(tree))
    concepts, precisions = np.unique(tree.closure[:, 0]), []
    for concept in concepts:
        is_true = [g in ancestors.of(concept) for g in np.argsort(table[concept]) if g != concept]
        hits = [np.mean(is_true[: at + 1]) for at, true in enumerate(is_true) if true]
        precisions.append(np.mean(hits))
    assert rank_ancestors(table.__getitem__, ancestors, concepts)[1] == pytest.approx(
        np.mean(precisions)
    )
