import numpy as np

from doe_np.machine import fast_exp


def exp(x):
    fast_exp.exp(x, out := np.empty_like(x))
    return out


def test_fast_exp_is_exp():
    x = np.linspace(-85, 85, 100_001, dtype=np.float32)[None]
    np.testing.assert_allclose(exp(x), np.exp(x.astype(float)), rtol=1e-5)
    np.testing.assert_array_equal(exp(np.float32([[-200, 200, np.nan]])), [[0, np.inf, np.nan]])
