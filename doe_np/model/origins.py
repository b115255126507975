"""Where a model's densities came from, which decides what else is known about them."""

from dataclasses import dataclass

from doe_np.support.arrays import Ints


class Origin:
    made: str  # finishes "this model ..."
    counts: Ints | None = None


class FromHierarchy(Origin):
    made = "was trained on a hierarchy"


class FromArrays(Origin):
    """It has no losses, and may have no edges."""

    made = "was made from arrays without one"


@dataclass(frozen=True, eq=False)
class FromText(Origin):
    """Its concepts are words, it has no edges, and its losses are for each word."""

    counts: Ints  # how often each word occurred
    made = "was trained on text"
