"""What is a parent's density? It and its children are a family, and we fit Gaussians to families.

In each view, a new child of "dog" should lie inside two round Gaussians. One is that of dog's own
family. The other is that of the family above, mammal's, since what is a dog is a mammal too.

A family's mean is the sum of its members' vectors, scaled to length 1 as the paper's means are.
Between unit vectors a squared distance is 2 - 2 cos. So for a name x, and a family of m members,

    distance = 2 - 2 (x . sum) / |sum|          from x to the mean
    scatter  = 2 m - 2 |sum|                    the same from each member, added up

To train, we hide a concept and ask for its parent. It must then be taken out of its family's sum,
or the family would give it away. That is one subtraction, so any concept can be hidden, in turn.

Read next: scores.py, which takes the logs of these Gaussians.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from doe_np.graph.hierarchy import Hierarchy
from doe_np.placing.views import Texts, Vectors, View, products, squared_lengths
from doe_np.support.arrays import Floats, Ints

NOT_HIDDEN = -1


class Seen(NamedTuple):
    """Some names that are to be placed."""

    texts: Texts
    vectors: list[Vectors]  # in each view
    hidden: Ints  # the concept that each is, or NOT_HIDDEN for a new one

    def only(self, part: slice) -> "Seen":
        texts = Texts(self.texts.names[part], self.texts.definitions[part])
        return Seen(texts, [each[part] for each in self.vectors], self.hidden[part])


class Evidence(NamedTuple):
    """Each is (names, candidates, gaussians), but for the last: (names, candidates, facts)."""

    distance: Floats
    scatter: Floats
    members: Floats
    facts: Floats

    def only(self, names: Ints) -> "Evidence":
        return Evidence(*(table[names] for table in self))


class Comparison(NamedTuple):
    """Some names beside every concept, in one view. Each array is (concepts, names)."""

    to_name: Floats  # the cosine with the concept itself, or the view's clue to order
    to_mean: Floats  # the cosine with the mean of its family
    length: Floats  # of its family's sum


class Families:
    """The family of each concept of a hierarchy, in some views."""

    def __init__(self, hierarchy: Hierarchy, texts: Texts, views: Sequence[View]) -> None:
        self.hierarchy, self.texts, self.views = hierarchy, texts, views
        count, (children, parents) = len(hierarchy), hierarchy.edges.T
        ones = np.ones(len(children), np.float32)
        self.is_child = csr_array((ones, (parents, children)), (count, count))  # [parent, child]
        self.child_counts = self.is_child.sum(axis=1)
        self.leaf_counts = self.is_child @ (self.child_counts == 0)
        self.above = np.arange(count)  # one parent for each concept. A root stands for its own
        self.above[children] = parents
        self.squared_sums = [squared_lengths(self._summed(view.vectors)) for view in views]

    def _summed(self, rows: Vectors) -> Vectors:
        """For each concept, its own row and its children's, added up."""
        return rows + self.is_child @ rows

    def has_lost(self, hidden: Ints) -> np.ndarray:
        """(concepts, names): whether that name is a child of that concept, and is now hidden."""
        return self._lost(hidden).toarray()

    def _lost(self, hidden: Ints) -> csr_array:
        return self.is_child[:, hidden] * (hidden != NOT_HIDDEN) > 0

    def own(self, concepts: Ints) -> Seen:
        """Some of the hierarchy's concepts, each to be hidden in its turn."""
        vectors = [view.vectors[concepts] for view in self.views]
        return Seen(self.texts.only(concepts), vectors, concepts)

    def new(self, texts: Texts) -> Seen:
        vectors = [view.encode(texts) for view in self.views]
        return Seen(texts, vectors, np.full(len(texts.names), NOT_HIDDEN))

    def compare(self, seen: Seen) -> list[Comparison]:
        texts, vectors, hidden = seen
        comparisons, is_hidden = [], hidden != NOT_HIDDEN
        family, name = self._lost(hidden).nonzero()
        for view, squared_sums, x in zip(self.views, self.squared_sums, vectors, strict=True):
            cosines = products(view.vectors, x)
            cosines[hidden[is_hidden], is_hidden] = 0
            with_sum = self._summed(cosines)
            length = np.repeat(_root(squared_sums)[:, None], len(hidden), axis=1)
            # The sum was rest + x, so its square was |rest|^2 + 2 x . rest + |x|^2.
            squared = squared_sums[family] - 2 * with_sum[family, name] - squared_lengths(x)[name]
            length[family, name] = _root(squared)
            to_name = cosines if view.order is None else view.order.clue(*texts)
            comparisons.append(Comparison(to_name, with_sum / length, length))
        return comparisons

    def evidence(
        self, comparisons: list[Comparison], hidden: Ints, has_lost: np.ndarray, candidates: Ints
    ) -> Evidence:
        """All that the scores need to know about `candidates`, which is (names, candidates)."""
        name = np.arange(len(hidden))[:, None]
        gaussians = []
        for _, to_mean, length in comparisons:
            for family in (candidates, self.above[candidates]):
                members = 1 + self.child_counts[family] - has_lost[family, name]
                scatter = 2 * (members - length[family, name])
                gaussians.append([2 - 2 * to_mean[family, name], scatter, members])
        children = self.child_counts[candidates] - has_lost[candidates, name]
        lost_a_leaf = has_lost[candidates, name] & (self.child_counts[hidden] == 0)[name]
        leaves = self.leaf_counts[candidates] - lost_a_leaf
        facts = [np.log1p(children), np.log1p(leaves), children == 0]
        facts += [comparison.to_name[candidates, name] for comparison in comparisons]
        distance, scatter, members = np.moveaxis(np.array(gaussians), 0, -1)
        return Evidence(distance, scatter, members, np.stack(facts, axis=-1))


def _root(squared: Floats) -> Floats:
    return np.sqrt(np.maximum(squared, 1e-4))  # a family of unknown words sums to 0
