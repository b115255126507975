"""Is a loss's `upstream` the gradient of its value? Ask differences, one divergence at a time.

We cannot see a loss's gamma or margin, so we try batches at many scales. A loss may have kinks,
where it has no one gradient. So an upstream is right if it lies between the differences taken from
the left and from the right, which are all but equal wherever the loss is smooth.
"""

import numpy as np

from doe_np.learning.losses import Loss
from doe_np.learning.own_pieces import loss_result, name_of
from doe_np.support.arrays import Floats, Ints
from doe_np.support.checks import check_takes

# The largest divergence of each batch. With this many, a kink that is misplaced by 2% shows.
SCALES = np.geomspace(0.1, 10_000, 200)
TRUE_COUNT, FALSE_COUNT = 12, 24
STEP, TOLERANCE = 1e-5, 1e-4  # as shares of the scale, and of a batch's largest gradient


def examine_loss(loss: Loss, rng: np.random.Generator) -> tuple[dict[str, float], list[str]]:
    """For true pairs and for false ones, upstream as a multiple of the truth. And the faults."""
    check_takes(f"the loss {name_of(loss)!r}", loss, "divergences", "source")
    with np.errstate(all="ignore"):  # a scale at which it overflows is passed over
        batches = [_measured(loss, scale, rng) for scale in SCALES]
    usable = [batch for batch in batches if np.isfinite(batch[2:4]).all()]
    if not any(batch[1:4].any() for batch in usable):
        return {}, [f"it is flat or not finite for divergences up to {SCALES[-1]:,.0f}"]
    coefficients, faults = {}, []
    for kind, part in [("true pairs", np.s_[:TRUE_COUNT]), ("false pairs", np.s_[TRUE_COUNT:])]:
        divergences, upstream, low, high, slack = np.hstack([batch[:, part] for batch in usable])
        is_wrong = ~((low - slack <= upstream) & (upstream <= high + slack))
        truth = np.where(is_wrong, (low + high) / 2, upstream)
        coefficients[kind] = float(upstream @ truth / (truth @ truth)) if truth.any() else 1.0
        if is_wrong.any():
            at = np.argmax(is_wrong)
            faults.append(
                f"{kind}: upstream is wrong for {is_wrong.sum()} of {len(is_wrong)}. At a "
                f"divergence of {divergences[at]:.4g} it is {upstream[at] + 0:.4g}, and "
                f"differences give {truth[at] + 0:.4g}"
            )
    return coefficients, faults


def _measured(loss: Loss, scale: float, rng: np.random.Generator) -> Floats:
    """For each pair: its divergence, upstream, the least and greatest difference, and slack."""
    divergences = rng.uniform(0.01 * scale, scale, TRUE_COUNT + FALSE_COUNT)
    source: Ints = np.sort(rng.integers(TRUE_COUNT, size=FALSE_COUNT))

    def at(point: Floats) -> tuple[float, Floats]:
        return loss_result(f"the loss {name_of(loss)!r}", loss(point.copy(), source), point)

    (value, upstream), step = at(divergences), STEP * scale
    upstream = upstream.copy()  # it may be a buffer that the next call fills again
    low, high = np.sort(
        [
            [(at(divergences + h * nudge)[0] - value) / h for nudge in np.eye(len(divergences))]
            for h in (-step, step)
        ],
        axis=0,
    )
    rounding = 1e-13 * abs(value) / step
    slack = np.full(len(low), TOLERANCE * np.abs([low, high]).max() + rounding)
    return np.array([divergences, upstream, low, high, slack])
