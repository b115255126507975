"""ELK and Renyi are one calculation. Each blends the two covariances into a third,

    mixed = weight_f * covariance_f + weight_g * covariance_g

and then adds up the same terms, in amounts of its own:

    log_det       of_mixed * log det mixed + of_f * log_volume_f + of_g * log_volume_g
    mahalanobis   of_offset * offset . mixed^-1 offset
    constant      per_dimension * d

So a family needs one pair of kernels for both. They work in float64, because Renyi's three log dets
nearly cancel when alpha is near 0 or 1.
"""

from typing import NamedTuple

import numpy as np

from doe_np.densities.divergence import Terms
from doe_np.densities.gaussians import LOG_2PI
from doe_np.support.arrays import Floats

AT_THE_LIMIT = 1e-8  # nearer than this to 0 or 1, KL is closer to Renyi than float64 can get


class Blend(NamedTuple):
    weight_f: float
    weight_g: float
    of_mixed: float
    of_f: float
    of_g: float
    of_offset: float
    per_dimension: float


ELK_BLEND = Blend(1.0, 1.0, of_mixed=1.0, of_f=0.0, of_g=0.0, of_offset=1.0, per_dimension=LOG_2PI)


def renyi_blend(alpha: float) -> Blend:
    """Eq. 5. Outside 0 <= alpha <= 1 a weight is negative, and mixed may be no covariance."""
    weight_f, weight_g = 1 - float(alpha), float(alpha)
    share = 0.5 / (weight_f * weight_g)
    return Blend(weight_f, weight_g, share, -share * weight_f, -share * weight_g, 0.5, 0.0)


def blend_terms(
    blend: Blend, log_dets: tuple[Floats, Floats, Floats], squared_distance: Floats, d: int
) -> Terms:
    """The terms, from log det of mixed, f and g. The first is inf if the integral diverges."""
    of_mixed, of_f, of_g = log_dets
    diverges = np.isinf(of_mixed)
    log_det = blend.of_mixed * of_mixed + blend.of_f * of_f + blend.of_g * of_g
    terms = {
        "log_det": np.where(diverges, np.inf, log_det),
        "mahalanobis": np.where(diverges, np.inf, blend.of_offset * squared_distance),
    }
    if blend.per_dimension:
        terms["constant"] = np.full(np.shape(log_det), blend.per_dimension * d)
    return terms
