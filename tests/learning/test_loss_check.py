import numpy as np
import pytest

import doe_np as doe
from doe_np.model.hierarchy_settings import LOSSES


def logistic(divergences, source, true_sign=1.0, false_sign=1.0):
    sign = np.where(np.arange(len(divergences)) < len(divergences) - len(source), 1.0, -1.0)
    z = sign * (divergences - 250) / 40
    upstream = sign / 40 * np.exp(z - np.logaddexp(0, z))
    return np.logaddexp(0, z).sum(), upstream * np.where(sign > 0, true_sign, false_sign)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", LOSSES)
def test_our_losses_pass_kinks_and_all(name, seed):
    findings = doe.check_gradients(lambda *batch: LOSSES[name](*batch, 150.0, 200.0), seed=seed)
    assert [(block, value) for block, _, value in findings] == [
        ("true pairs", 1),
        ("false pairs", 1),
    ]


@pytest.mark.parametrize(
    ("slip", "blamed"), [({"true_sign": 1.01}, "true pairs"), ({"false_sign": -1}, "false pairs")]
)
def test_a_wrong_upstream_is_caught_and_only_its_pairs_are_blamed(slip, blamed):
    assert doe.check_gradients(logistic)
    with pytest.raises(AssertionError) as failure:
        doe.check_gradients(lambda *batch: logistic(*batch, **slip))
    assert [line.split(":")[0].strip() for line in str(failure.value).splitlines()[1:]] == [blamed]


@pytest.mark.parametrize(
    "loss",
    [
        lambda values, source: (0.0, 0 * values),
        lambda values, source: (np.nan, 0 * values),
        lambda values, source: (values.sum(), np.nan * values),
        lambda values, source: (values.mean(), np.ones_like(values)),
    ],
    ids=["flat", "no value", "no upstream", "a mean's value and a sum's gradient"],
)
def test_nothing_passes_for_want_of_evidence(loss):
    with pytest.raises(AssertionError, match="is wrong"):
        doe.check_gradients(loss)


@pytest.mark.parametrize("slip", [(147.0, 203.0), (150.0, 193.0), (150.0, 207.0)])
def test_a_hinge_in_the_wrong_place_is_caught(slip):
    hinge = LOSSES["two-sided"]
    with pytest.raises(AssertionError, match="upstream is wrong"):
        doe.check_gradients(lambda *at: (hinge(*at, 150.0, 200.0)[0], hinge(*at, *slip)[1]))


def test_what_is_no_loss_is_refused():
    with pytest.raises(doe.InputError, match="Divergence or a loss"):
        doe.check_gradients("order")
    with pytest.raises(doe.InputError, match="the loss 'dot' must return 2 things"):
        doe.check_gradients(type("dot", (), {"__call__": lambda *_: 1.0})())
