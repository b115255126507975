"""From settings to a running loop with a progress bar, for `doe.train` and the experiments."""

import math
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from doe_np import nested
from doe_np.adam import RowAdam
from doe_np.checks import InputError, whole_number
from doe_np.compiler import Floats, Ints
from doe_np.minibatch import Objective
from doe_np.negatives import Sampler
from doe_np.presets import LOSSES, Settings
from doe_np.threads import Pacer, available
from doe_np.training import train_epochs
from doe_np.transforms import RowTransform

# Below these, waking threads for a step, or compiling for them, costs more than they save.
FEWEST_NUMBERS_PER_BATCH, FEWEST_PAIRS = 4_000, 20_000


class Epoch(NamedTuple):
    """Where training stands. Call `gaussians` before asking for the next epoch."""

    number: int
    loss: float
    gaussians: Callable[[], tuple[Floats, Floats]]  # (mu, log_var) of every concept


def run_epochs(
    settings: Settings,
    true_pairs: Ints,
    concepts: int,
    *,
    seed: int,
    threads: int | None = None,
    label: str | None = None,
) -> Iterator[Epoch]:
    """Train, and yield after each epoch. With a `label`, show a bar on standard error."""
    seed = whole_number("seed", seed, least=0)
    threads = available() if threads is None else whole_number("threads", threads, least=1)
    transform = RowTransform(settings.dim, settings.unit_means, settings.variances)
    weights = transform.initial_weights(concepts, settings.beta, np.random.default_rng([seed, 0]))
    if settings.log_eta is not None:
        rates = _rates(settings, steps_per_epoch=1)
        losses = nested.train_nested(settings, transform, weights, true_pairs, rates)
        read_weights = weights.copy
    else:
        adam = RowAdam(weights, _rates(settings, math.ceil(len(true_pairs) / settings.batch_size)))
        losses = _minibatch_losses(settings, transform, adam, true_pairs, seed, threads)
        read_weights = partial(adam.read, np.arange(concepts))
    del weights  # Adam has its own copy

    def gaussians() -> tuple[Floats, Floats]:
        mu, log_var = transform.forward(read_weights())
        if not (np.isfinite(mu).all() and np.all(np.abs(log_var) < 87)):  # exp(87) fills a float32
            raise _diverged(settings)
        return mu, log_var

    with progress_bar(label, settings.epochs, "epoch") as bar:
        bar.set_postfix_str("compiling, if this is the first run")
        for number, loss in enumerate(losses, 1):
            if math.isnan(loss):
                raise _diverged(settings)
            bar.set_postfix_str(f"loss {loss:.4g}", refresh=False)
            bar.update()
            yield Epoch(number, loss, gaussians)


class _Bar(tqdm):
    _lock = threading.RLock()  # tqdm's own is a semaphore, which a stopped worker would leak


def progress_bar(label: str | None, total: int, unit: str) -> tqdm:
    """A bar on standard error, or a silent one with no label. A log file gets few updates."""
    on_screen = sys.stderr is not None and sys.stderr.isatty()
    interval = 0.1 if on_screen else 5
    return _Bar(
        total=total, desc=label, unit=unit, disable=label is None, mininterval=interval, ascii=True
    )


def _minibatch_losses(
    settings: Settings,
    transform: RowTransform,
    adam: RowAdam,
    true_pairs: Ints,
    seed: int,
    threads: int,
) -> Iterator[float]:
    loss = partial(LOSSES[settings.loss], gamma=settings.gamma, margin=settings.margin)
    # Threaded kernels may round differently from plain ones. So the size of the work alone decides
    # which are used, and one thread runs the same machine code as many.
    is_large = (
        settings.batch_size * settings.dim >= FEWEST_NUMBERS_PER_BATCH
        and len(true_pairs) >= FEWEST_PAIRS
    )
    return train_epochs(
        Objective(transform, settings.make_divergence(), loss),
        adam,
        true_pairs,
        Sampler(true_pairs, len(adam.state), settings.negatives, settings.filter_negatives),
        epochs=settings.epochs,
        batch_size=settings.batch_size,
        seed=seed,
        pacer=Pacer(min(threads, available())) if is_large else None,
    )


def _rates(settings: Settings, steps_per_epoch: int) -> Floats:
    last = 0.0 if settings.decay else settings.learning_rate
    steps = settings.epochs * steps_per_epoch
    return np.linspace(settings.learning_rate, last, steps, endpoint=False)


def _diverged(settings: Settings) -> InputError:
    return InputError(
        f"training overflowed; try a learning_rate below {settings.learning_rate:g} "
        f"or a beta nearer to 1 than {settings.beta:g}"
    )
