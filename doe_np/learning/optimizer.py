"""What the loop asks of an optimiser, and the two simplest. adam.py has the one that we use."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from doe_np.support.arrays import Floats, Ints


class Optimizer(ABC):
    """Holds every concept's weights, and moves them. `rates` has a learning rate for each step."""

    CHANGING: tuple[str, ...] = ("weights", "t")  # the attributes that a checkpoint must keep

    def __init__(self, weights: Floats, rates: Floats) -> None:
        self.weights, self.rates = weights, rates
        self.t = 0  # steps taken

    def read(self, concepts: Ints) -> Floats:
        """The weights of these concepts now."""
        return self.weights[concepts]

    @abstractmethod
    def step(self, concepts: Ints, gradient: Floats) -> None:
        """Take one step. `concepts` are distinct, and all the others have a gradient of 0."""

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.CHANGING}

    def restore(self, state: Mapping[str, Any]) -> None:
        vars(self).update(state)


class Sgd(Optimizer):
    """Plain descent: step against the gradient, in proportion to it."""

    def step(self, concepts: Ints, gradient: Floats) -> None:
        self.weights[concepts] -= self.rates[self.t] * gradient
        self.t += 1

    def lend(self) -> tuple[Floats, float]:
        """The weights and this step's rate, for a kernel that takes the step itself."""
        self.t += 1
        return self.weights, self.rates[self.t - 1]


class Adagrad(Optimizer):
    """Each weight's steps shrink with the gradients that it has had (Duchi and others, 2011)."""

    CHANGING = ("weights", "t", "squares")

    def __init__(self, weights: Floats, rates: Floats) -> None:
        super().__init__(weights, rates)
        self.squares = np.zeros_like(weights)

    def step(self, concepts: Ints, gradient: Floats) -> None:
        self.squares[concepts] += gradient**2
        scale = np.sqrt(self.squares[concepts]) + 1e-8  # which only prevents 0 / 0
        self.weights[concepts] -= self.rates[self.t] * gradient / scale
        self.t += 1


class Holding(Optimizer):
    """Another optimiser, from which the gradients of some concepts are kept, so that they stay."""

    def __init__(self, inner: Optimizer, is_held: np.ndarray) -> None:
        self.inner, self.is_held = inner, is_held

    def read(self, concepts: Ints) -> Floats:
        return self.inner.read(concepts)

    def step(self, concepts: Ints, gradient: Floats) -> None:
        moves = ~self.is_held[concepts]
        self.inner.step(concepts[moves], gradient[moves])

    def state(self) -> dict[str, Any]:
        return self.inner.state()

    def restore(self, state: Mapping[str, Any]) -> None:
        self.inner.restore(state)
