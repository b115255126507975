"""The order of a hierarchy's concepts, which is the order of a model's arrays."""

import numpy as np

from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.naming import numbers_first
from doe_np.support.arrays import Ints


def numbered_order(hierarchy: Hierarchy) -> Ints | None:
    """Return the order in which the concept with the name or id 17 has the position 17, if any."""
    by_name = numbers_first(hierarchy.names)
    return numbers_first(hierarchy.naming.aliases.get("id", ())) if by_name is None else by_name


def reordered(hierarchy: Hierarchy, order: Ints) -> Hierarchy:
    """Return the same hierarchy, with the concept that was at order[0] first, and so on."""
    names, aliases = hierarchy.naming.only(order.tolist())
    return Hierarchy(names, np.argsort(order)[hierarchy.edges], aliases, hierarchy.definitions)
