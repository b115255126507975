"""The field's tests, and the paper's tables and figures. `doe-np reproduce list` names those."""

from doe_np.experiments.benchmarks import benchmark
from doe_np.experiments.held_out import train_and_test

__all__ = ["benchmark", "train_and_test"]
