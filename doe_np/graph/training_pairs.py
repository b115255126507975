"""The pairs that a hierarchy gives to train on, with what a user passed checked."""

from doe_np.graph.hierarchy import Hierarchy
from doe_np.support.arrays import Ints
from doe_np.support.checks import truth_value
from doe_np.support.errors import InputError


def checked_hierarchy(hierarchy: object) -> Hierarchy:
    """`hierarchy`, if it is one."""
    if not isinstance(hierarchy, Hierarchy):
        raise InputError(
            f"expected a Hierarchy, and got {type(hierarchy).__name__}; make one with "
            "doe.read_hierarchy, doe.Hierarchy.from_edges or doe.load_wordnet"
        )
    return hierarchy


def true_pairs(hierarchy: Hierarchy, closure: bool = True) -> Ints:
    """The pairs to learn from. There must be some."""
    if len(checked_hierarchy(hierarchy).edges) == 0:
        raise InputError(f"there is nothing to learn: nothing is below {hierarchy.names[0]!r}")
    return hierarchy.closure if truth_value("closure", closure) else hierarchy.edges
