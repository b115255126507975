"""Unfinished training: the optimiser's whole state after some epoch. It is not a model."""

import hashlib
import json
import time
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from doe_np.learning.optimizer import Optimizer
from doe_np.model.archive import as_json, read_arrays
from doe_np.support.errors import InputError, InputWarning
from doe_np.support.files import PathLike, check_writable, written_atomically

STATE = "optimizer."  # starts the name of each member that the optimiser gave
WORK_FOR_EACH_SAVE = 20  # so that saving takes at most a twentieth of the time


class Checkpoint:
    """The file at `path`, for the run that `run` describes."""

    def __init__(self, path: PathLike, run: Mapping[str, Any], resume: bool) -> None:
        check_writable(path)
        self.path, self._run, self._resume = Path(path), json.loads(json.dumps(run)), resume
        self._due = 0.0
        if resume and not self.path.exists():
            raise InputError(f"there is nothing to resume: {path} does not exist")
        if not resume and self.path.exists():
            self._arrays()  # it is about to be replaced, so it must not be anything else
            message = f"starting afresh, and replacing {path}; --resume would have gone on from it"
            warnings.warn(message, InputWarning, stacklevel=3)

    def restore(self, optimizer: Optimizer) -> list[float]:
        """Put `optimizer` as it was, if we are resuming. Returns the finished epochs' losses."""
        optimizer.state()  # one that cannot be kept is refused now, and not after an epoch
        if not self._resume:
            return []
        arrays = self._arrays()
        run = json.loads(arrays["run"].tobytes())
        for name, value in self._run.items():
            if run.get(name) != value:
                change = (
                    "differs"
                    if name.startswith("the ")
                    else f"was {run.get(name)}, and is now {value}"
                )
                raise InputError(f"cannot resume from {self.path}: {name} {change}")
        optimizer.restore(
            {
                name.removeprefix(STATE): array if array.ndim else array.item()
                for name, array in arrays.items()
                if name.startswith(STATE)
            }
        )
        return arrays["losses"].tolist()

    def save_if_due(self, optimizer: Optimizer, losses: list[float]) -> None:
        if (start := time.monotonic()) < self._due:
            return
        state: dict[str, Any] = {STATE + name: value for name, value in optimizer.state().items()}
        try:
            with written_atomically(self.path) as file:
                np.savez(file, run=as_json(self._run), losses=losses, **state)
        except InputError as error:  # the model is a third of the size, and may still fit
            warnings.warn(f"{error}; going on without checkpoints", InputWarning, stacklevel=2)
            self._due = np.inf
        else:
            self._due = start + WORK_FOR_EACH_SAVE * (time.monotonic() - start)

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = read_arrays(self.path, "checkpoint")
        if not {"run", "losses"} <= arrays.keys():
            raise InputError(f"{self.path} is not a doe-np checkpoint")
        return arrays


def digest(*arrays: np.ndarray) -> str:
    summary = hashlib.sha256()
    for array in arrays:
        summary.update(np.ascontiguousarray(array).data)
    return summary.hexdigest()
