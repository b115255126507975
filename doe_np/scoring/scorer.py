"""The divergences of listed pairs, or of some concepts against many, quickly.

KL(f || g) is a dot product of numbers that depend on f alone with numbers that depend on g alone:

    (var_f + mu_f^2) . 1 / (2 var_g)  -  mu_f . mu_g / var_g  -  log_volume_f / 2  +  g's own part

So all pairs are one matrix product. Its terms are large and nearly cancel, which needs float64.
Any other divergence is left to its kernel.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from doe_np.densities.divergence import Densities, Divergence, Terms
from doe_np.densities.family import Family, chosen
from doe_np.densities.kl import KL
from doe_np.support.arrays import Floats, Ints

# These bound the memory that a long list of questions takes.
PAIRS_AT_ONCE, CONCEPTS_AT_ONCE = 20_000, 4096
# How many pairs a sampled survey scores. A kernel is some ten times slower than the product.
MOST_BY_PRODUCT, MOST_BY_KERNEL, FEWEST_SAMPLED = 100_000_000, 36_000_000, 300


class Scorer:
    def __init__(self, family: Family, divergence: Divergence, densities: Densities) -> None:
        self.family, self.divergence, self.densities = family, divergence, densities
        self.everyone = np.arange(len(densities[0]))

    def terms(self, f: Ints, g: Ints) -> Terms:
        """The NumPy form needs no compiling, so a first answer comes at once."""
        return self.divergence.terms(*chosen(self.densities, f), *chosen(self.densities, g))

    def of_pairs(self, pairs: Ints) -> Floats:
        """D for each pair. The last axis of `pairs` is (specific, general)."""
        listed = pairs.reshape(-1, 2)
        out = np.empty(len(listed))
        for start in range(0, len(listed), PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            out[part] = sum(self.terms(*listed[part].T).values())
        return out.reshape(pairs.shape[:-1])

    def as_specific(self, concepts: Ints) -> Floats:
        """D(concept || g) for every g. Shape (concepts, everyone)."""
        if self.divergence is KL:
            return self._table(_specific_side, concepts) @ self._generals.T
        return self._by_kernel(concepts, self.everyone)

    def as_general(self, concepts: Ints) -> Floats:
        """D(f || concept) for every f. Shape (concepts, everyone)."""
        if self.divergence is KL:
            return self._table(_general_side, concepts) @ self._specifics.T
        return self._by_kernel(self.everyone, concepts).T

    def against(self, specifics: Ints) -> Callable[[Ints], Floats]:
        """A function from some generals to D, (specifics, generals). It keeps no large table."""
        if self.divergence is KL:
            table = self._table(_specific_side, specifics)
            return lambda generals: table @ self._table(_general_side, generals).T
        return lambda generals: self._by_kernel(specifics, generals)

    def sample(self, true_pairs: Ints, rng: np.random.Generator) -> Ints:
        """Every concept if that is affordable, and otherwise some, of which one has a true pair."""
        most = MOST_BY_PRODUCT if self.divergence is KL else MOST_BY_KERNEL
        some = rng.permutation(self.everyone)[: max(FEWEST_SAMPLED, most // len(self.everyone))]
        return np.union1d(some, true_pairs[rng.integers(len(true_pairs)), :1])

    @cached_property
    def _generals(self) -> Floats:
        return self._table(_general_side, self.everyone)

    @cached_property
    def _specifics(self) -> Floats:
        return self._table(_specific_side, self.everyone)

    def _table(self, side: Callable[[Floats, Floats], list[Floats]], concepts: Ints) -> Floats:
        table = np.empty((len(concepts), 2 * self.family.dim + 2))
        for start in range(0, len(concepts), CONCEPTS_AT_ONCE):
            part = slice(start, start + CONCEPTS_AT_ONCE)
            table[part] = np.column_stack(side(*chosen(self.densities, concepts[part])))
        return table

    def _by_kernel(self, specifics: Ints, generals: Ints) -> Floats:
        both = np.concatenate([specifics, generals])
        batch = self.family.batch(both[:0], tuple(table[both] for table in self.densities))
        values = np.empty(len(specifics) * len(generals))
        for start in range(0, len(values), PAIRS_AT_ONCE):
            places = np.arange(start, min(start + PAIRS_AT_ONCE, len(values)))
            f, g = np.divmod(places, len(generals))
            pairs = np.column_stack([f, len(specifics) + g])
            values[places] = self.divergence.values(batch._replace(pairs=pairs))
        return values.reshape(len(specifics), len(generals))


def _specific_side(mu: Floats, log_var: Floats) -> list[Floats]:
    return [np.exp(log_var) + mu**2, -mu, -0.5 * log_var.sum(axis=1), np.ones(len(mu))]


def _general_side(mu: Floats, log_var: Floats) -> list[Floats]:
    precision = np.exp(-log_var)
    own_part = 0.5 * np.sum(mu**2 * precision + log_var - 1, axis=1)
    return [0.5 * precision, mu * precision, np.ones(len(mu)), own_part]
