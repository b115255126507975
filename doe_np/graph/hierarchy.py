"""Where do true pairs come from? From a hierarchy's edges, and all that they imply.

A concept is a number, its position in `names`, and a pair is (specific, general). If a dog is a
mammal and a mammal is an animal, then (dog, animal) is a true pair too. All the true pairs together
are called the closure, and the model trains on those.

Read next: false_pairs.py.
"""

import graphlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from doe_np.graph import walks
from doe_np.graph.cells import is_frame
from doe_np.graph.checks import checked_pairs, cycle, within_limit
from doe_np.graph.digraphs import is_network, to_digraph
from doe_np.graph.edge_lists import numbered_edges, read_like_a_file
from doe_np.graph.naming import Aliases, Naming
from doe_np.graph.pair_set import PairSet
from doe_np.graph.saving import save_table
from doe_np.support.arrays import Ints
from doe_np.support.files import PathLike


class Hierarchy:
    """Named concepts and the direct (child, parent) edges between them. It has no cycles."""

    def __init__(
        self,
        names: Sequence[str],
        edges: ArrayLike,
        aliases: Aliases | None = None,
        definitions: Mapping[str, str] | None = None,  # by name; training does not use them
    ) -> None:
        """Each edge is two positions in `names`. To start from names, use `from_edges`."""
        self.naming = Naming(names, aliases)  # finds a concept by its name, an id or the like
        self.names, self.concept = self.naming.names, self.naming.concept
        # parents.of(concept) lists those of one concept.
        self.parents = PairSet(checked_pairs(edges, len(self)), len(self))
        self.edges = self.parents.pairs()
        self.definitions = walks.definitions_of(self.names, definitions)

    @classmethod
    def from_edges(cls, edges: Any, parent_first: bool | None = None) -> "Hierarchy":
        """Build one from (child, parent) pairs of names, a DataFrame or a NetworkX graph."""
        if is_frame(edges) or is_network(edges):
            return read_like_a_file(edges, parent_first)
        return cls(*numbered_edges(edges, parent_first)).acyclic()

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self):,} concepts and {len(self.edges):,} edges>"

    @cached_property
    def parents_first(self) -> list[int]:
        """The concepts, in an order in which each comes after all its parents."""
        graph = {concept: self.parents.of(concept).tolist() for concept in range(len(self))}
        try:
            return list(graphlib.TopologicalSorter(graph).static_order())
        except graphlib.CycleError as error:
            raise cycle([self.names[concept] for concept in reversed(error.args[1])]) from None

    @cached_property
    def closure(self) -> Ints:
        """Every distinct (descendant, ancestor) pair, sorted. Shape (pairs, 2)."""
        within_limit(int(self.depths.sum()))  # refuse a huge one before building it
        ancestors, total = [np.empty(0, np.int64) for _ in self.names], 0
        for concept in self.parents_first:  # so that it can inherit its parents' finished lists
            parents = self.parents.of(concept)
            inherited = [ancestors[parent] for parent in parents]
            ancestors[concept] = np.unique(np.concatenate([parents, *inherited]))
            total = within_limit(total + len(ancestors[concept]))
        descendants = np.repeat(np.arange(len(self)), [len(above) for above in ancestors])
        return np.column_stack([descendants, np.concatenate(ancestors)])

    @cached_property
    def depths(self) -> Ints:
        """The longest way up from each concept to a root."""
        return walks.depths(self.parents, self.parents_first)

    def acyclic(self) -> "Hierarchy":
        """Itself, unless it has a cycle, in which case no concept of it can come first."""
        if walks.has_cycle(self.parents):
            _ = self.parents_first  # which spells the cycle out
        return self

    def subtree(self, root: str) -> "Hierarchy":
        """`root` and everything below it."""
        return Hierarchy(*walks.subtree(self.naming, self.parents, root), self.definitions)

    def among(self, names: Iterable[str]) -> "Hierarchy":
        """Only these concepts, each joined to the nearest of them that are above it."""
        return Hierarchy(*walks.among(self.naming, self.parents, names), self.definitions)

    def to_networkx(self) -> Any:
        """Return a NetworkX DiGraph of the names, with an edge from each child to its parent."""
        return to_digraph(self.naming, self.edges, self.depths, self.definitions)

    def save(self, path: PathLike) -> None:
        """Write a .csv or .tsv table that a person can edit, and `read_hierarchy` reads back."""
        save_table(self.naming, self.parents, self.definitions, path)
