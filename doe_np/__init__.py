"""Density order embeddings: each concept is a Gaussian, inside the Gaussians of its ancestors.

docs/api.md describes the names below, and docs/architecture.md the folders. To read the source as
a tutorial, begin with densities/gaussians.py.
"""

import importlib
from types import ModuleType

from doe_np import text
from doe_np.api.arrays import from_arrays
from doe_np.api.evaluation import evaluate
from doe_np.api.pairs import score_pairs
from doe_np.api.training import train
from doe_np.data.readers import read_hierarchy
from doe_np.data.wordnet import load_wordnet
from doe_np.densities.divergence import Divergence
from doe_np.densities.formulas import elk, encapsulates, kl, renyi
from doe_np.graph.hierarchy import Hierarchy
from doe_np.learning.gradcheck import check_gradients
from doe_np.machine.compiler import kernel
from doe_np.model.loading import load
from doe_np.model.model import Model
from doe_np.support.errors import InputError, InputWarning

__all__ = [
    "Divergence",
    "Hierarchy",
    "InputError",
    "InputWarning",
    "Model",
    "check_gradients",
    "elk",
    "encapsulates",
    "evaluate",
    "from_arrays",
    "kernel",
    "kl",
    "load",
    "load_wordnet",
    "read_hierarchy",
    "renyi",
    "score_pairs",
    "text",
    "train",
]


def __getattr__(name: str) -> ModuleType:
    """`doe_np.exercises` and two more are imported when first used, as they are slow to load."""
    if name in ("exercises", "experiments", "plots"):
        return importlib.import_module(f"doe_np.{name}")
    raise AttributeError(f"module 'doe_np' has no attribute {name!r}")
