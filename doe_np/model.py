"""Trained Gaussians by name, and the questions that they answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from doe_np import gaussians
from doe_np.checks import InputError
from doe_np.compiler import Floats, Ints
from doe_np.data import model_file
from doe_np.data.files import PathLike
from doe_np.divergences.base import Divergence
from doe_np.hierarchy import Hierarchy
from doe_np.presets import Settings

Names = str | Iterable[str]
PAIRS_AT_ONCE = 20_000  # bounds the memory that a long list of questions takes


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A Gaussian for each concept. Get one from `train` or `load`.

    Each question takes names, or sequences of names to get an array of answers. Answers come from
    the Gaussians alone: the hierarchy is kept only for pictures.
    """

    hierarchy: Hierarchy
    means: Floats  # (concepts, d), exactly as they are scored
    log_variances: Floats  # (concepts, d)
    threshold: float  # is_a says yes at or below this divergence
    losses: Floats  # for each epoch, the loss per true pair
    _settings: Settings

    @property
    def names(self) -> tuple[str, ...]:
        """The concepts, in the order of the rows of `means` and `log_variances`."""
        return self.hierarchy.names

    @property
    def log_eta(self) -> float | None:
        """The log of the density at which level sets nest, for the `nested` preset. Else None."""
        return self._settings.log_eta

    def __repr__(self) -> str:
        return f"<Model of {len(self.names):,} concepts in {self.means.shape[1]} dimensions>"

    def is_a(self, specific: Names, general: Names) -> Any:
        """Whether `specific` is a kind of `general`. Everything is itself."""
        f, g = self._pair_rows(specific, general)
        return _plain((self._divergences(f, g) <= self.threshold) | (f == g))

    def divergence(self, specific: Names, general: Names) -> Any:
        """D(specific || general), by the divergence that the model was trained on."""
        return _plain(self._divergences(*self._pair_rows(specific, general)))

    def log_volume(self, name: Names) -> Any:
        """log det of the covariance. General concepts tend to have more."""
        return _plain(gaussians.log_volume(self.log_variances[self._rows(name)].astype(float)))

    def save(self, path: PathLike) -> None:
        """Write the model to exactly this path. An earlier file is replaced only on success."""
        model_file.write(path, model_file.Contents(*vars(self).values()))

    def _rows(self, names: Names) -> Ints:
        if isinstance(names, str) or not isinstance(names, Iterable):
            return np.array(self.hierarchy.row(names))
        return np.array([self.hierarchy.row(name) for name in names], np.int64)

    def _pair_rows(self, specific: Names, general: Names) -> tuple[Ints, ...]:
        f, g = self._rows(specific), self._rows(general)
        if f.ndim == g.ndim == 1 and len(f) != len(g):
            raise InputError(f"the sequences of names differ in length: {len(f)} and {len(g)}")
        return tuple(np.broadcast_arrays(f, g))

    def _divergences(self, f: Ints, g: Ints) -> Floats:
        # The NumPy form needs no compiling, so a first answer comes at once.
        divergence, out = self._settings.make_divergence(), np.empty(f.size)
        for start in range(0, f.size, PAIRS_AT_ONCE):
            part = slice(start, start + PAIRS_AT_ONCE)
            blocks = [
                table[rows.flat[part]].astype(float)
                for rows in (f, g)
                for table in (self.means, self.log_variances)
            ]
            out[part] = sum(divergence.terms(*blocks).values())
        return out.reshape(f.shape)


def _plain(answers: Any) -> Any:
    """One answer as a Python bool or float, and several as the array that they are."""
    return answers.item() if answers.ndim == 0 else answers


def load(path: PathLike, *, divergence: Divergence | None = None) -> Model:
    """Open a saved model. If it was trained on a divergence of your own, pass that again."""
    return Model(*model_file.read(path, divergence))
