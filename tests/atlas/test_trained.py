"""Trees of 40 take seconds, so test_catalogue.py and test_plots.py judge the ones they train."""

import numpy as np
import pytest

import doe_np as doe
from doe_np.experiments.claims import random_tree, wrong_pairs


@pytest.mark.parametrize("depth", [4, 6])
def test_a_random_tree_has_its_size_and_depth(depth):
    tree = random_tree(40, depth, seed=depth)
    assert (len(tree), tree.depths.max()) == (40, depth)


def test_is_a_is_containment_even_before_it_is_right(pets):
    model = doe.train(pets, preset="nested", epochs=25, progress=False)
    mu, log_var = model.means, model.log_variances
    inside = doe.encapsulates(mu[:, None], log_var[:, None], mu, log_var, model.log_eta)
    assert wrong_pairs(model) > 0
    np.testing.assert_array_equal([model.is_a(name, model.names) for name in model.names], inside)


@pytest.mark.parametrize("edges", [["ab"], ["ab", "ac", "bd", "cd"], ["ab", "cd"]], ids=str)
def test_a_pair_a_diamond_and_a_forest_nest(edges):
    hierarchy = doe.Hierarchy.from_edges(map(tuple, edges))
    assert wrong_pairs(doe.train(hierarchy, preset="nested", progress=False)) == 0
