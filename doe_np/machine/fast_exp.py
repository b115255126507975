"""exp for float32 arrays, in a form that the compiler can vectorise.

You can read `exp(x, out)` as `np.exp(x, out)`. Inside a kernel that takes one number at a time,
and would be the slowest part of a training step.
"""

import numpy as np

from doe_np.machine.compiler import HALF, ONE, kernel
from doe_np.support.arrays import Floats

LOG_2, LOG2_E = np.float32(np.log(2)), np.float32(1 / np.log(2))
C3, C4, C5, C6 = np.float32(1 / 6), np.float32(1 / 24), np.float32(1 / 120), np.float32(1 / 720)
LOWEST, HIGHEST = np.float32(-127), np.float32(128)  # the exponents that spell 0 and inf


@kernel
def exp(x: Floats, out: Floats) -> None:
    """Write e to the x. In float32, good to the precision of x, and 0 or inf once |x| is about 88.

    exp(x) = 2^n exp(r), where n is whole and r is small enough for a short Taylor series.
    """
    xs, outs = x.ravel(), out.ravel()
    if x.itemsize > 4:  # a gradient check needs every digit
        for i in range(len(xs)):
            outs[i] = np.exp(xs[i])
        return
    for i in range(len(xs)):
        n = np.floor(xs[i] * LOG2_E + HALF)
        r = xs[i] - n * LOG_2
        series = ONE + r * (ONE + r * (HALF + r * (C3 + r * (C4 + r * (C5 + r * C6)))))
        n = n if n > LOWEST else LOWEST
        n = n if n < HIGHEST else HIGHEST
        # A float32 keeps its exponent, plus 127, above 23 bits of fraction.
        power_of_two = np.int32((np.int32(n) + 127) << 23).view(np.float32)
        outs[i] = power_of_two * series
