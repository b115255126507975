"""Every family of density, by the name that the `variances` setting takes."""

from collections.abc import Callable

from doe_np.densities import diagonal, spherical
from doe_np.densities.family import Family
from doe_np.densities.tilted import full, low_rank

# Each takes dim and unit_means, and "low-rank" takes rank too.
FAMILIES: dict[str, Callable[..., Family]] = {
    "diagonal": diagonal.Diagonal,
    "spherical": spherical.Spherical,
    "none": spherical.Vectors,
    "full": full.Full,
    "low-rank": low_rank.LowRank,
}
