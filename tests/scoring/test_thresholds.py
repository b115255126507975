import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doe_np.scoring.thresholds import accuracy, best_threshold, f1

values = st.lists(st.integers(-5, 5).map(float), min_size=1, max_size=12)


@given(values, values | st.just([np.inf]), st.sampled_from([accuracy, f1]))
def test_no_threshold_that_accepts_a_true_pair_is_better(true, false, merit):
    true, false = np.array(true), np.array(false)

    def merit_at(threshold):
        return merit(np.sum(true <= threshold), np.sum(false <= threshold), len(true), len(false))

    threshold, best = best_threshold(true, false, merit)
    assert merit_at(threshold) == pytest.approx(best)
    assert best == pytest.approx(max(map(merit_at, np.arange(true.min(), 6))))
    assert np.abs(np.append(true, false) - threshold).min() >= 0.5
