"""Every family of density, by the name that the `variances` setting takes."""

from collections.abc import Callable

from doe_np.densities import diagonal, spherical
from doe_np.densities.family import Family

FAMILIES: dict[str, Callable[[int, bool], Family]] = {
    "diagonal": diagonal.Diagonal,
    "spherical": spherical.Spherical,
    "none": spherical.Vectors,
}
