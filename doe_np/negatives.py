"""Where do false pairs come from? We make them, by spoiling true ones (Section 3.5).

Without them, the best model would make every concept the same Gaussian. The choice of false pairs
decides what the model learns to tell apart.

Read next: transforms.py, on how weights become Gaussians.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from doe_np.compiler import Ints
from doe_np.hierarchy import PairSet


class Sampler:
    """Makes false pairs from batches of true ones. It knows no truth but `true_pairs`.

    `mix` says how many of each kind to make for each true pair, such as {"s1": 2, "s2": 1}.
    A made pair can happen to be true. The paper keeps those, and `filtered` drops them.
    """

    KINDS = ("s1", "s2")

    def __init__(
        self, true_pairs: Ints, concepts: int, mix: Mapping[str, int], filtered: bool = False
    ) -> None:
        self.true_pairs, self.concepts = true_pairs, concepts
        self.mix, self.filtered = mix, filtered

    def __call__(self, positives: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """The false pairs, and for each the position in `positives` of the pair it came from."""
        made, sources = [], []
        for kind, count in self.mix.items():
            sources.append(np.arange(count * len(positives)) % len(positives))
            made.append(getattr(self, kind)(positives.take(sources[-1], axis=0), rng))
        negatives, source = np.concatenate(made), np.concatenate(sources)
        if self.filtered:
            keep = ~self.known.contains(negatives) & (negatives[:, 0] != negatives[:, 1])
            return negatives[keep], source[keep]
        return negatives, source

    def s1(self, positives: Ints, rng: np.random.Generator) -> Ints:
        """Replace one side, chosen by a coin, with any concept. Teaches what is unrelated."""
        concept, side = np.divmod(rng.integers(2 * self.concepts, size=len(positives)), 2)
        negatives = positives.copy()
        negatives[np.arange(len(positives)), side] = concept
        return negatives

    def s2(self, positives: Ints, rng: np.random.Generator) -> Ints:
        """Turn the pair round: a mammal is not a dog. Teaches direction."""
        return positives[:, ::-1]

    @cached_property
    def known(self) -> PairSet:
        return PairSet(self.true_pairs, self.concepts)
