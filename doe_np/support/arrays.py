"""The two kinds of array that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # float32 in training, float64 in gradient checks; a kernel serves both
Ints = NDArray[np.int64]
