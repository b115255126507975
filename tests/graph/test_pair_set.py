import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from doe_np.graph.pair_set import PairSet


@settings(deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.floats(0, 1))
def test_contains_agrees_with_a_table_for_short_lists_and_long(seed, density):
    table = np.random.default_rng(seed).random((70, 70)) < density
    every_pair = np.argwhere(np.ones_like(table))
    assert np.array_equal(PairSet(np.argwhere(table), 70).contains(every_pair), table.ravel())
