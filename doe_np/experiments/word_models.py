"""Models of a corpus for the text experiments, each kept as it ends so that they can share it."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from doe_np.data.downloads import locate
from doe_np.experiments.kept import keep, recall
from doe_np.experiments.sweep import Sweep
from doe_np.experiments.text_sources import WIKIPEDIA
from doe_np.model.model import Model
from doe_np.support.arrays import Ints
from doe_np.support.errors import InputError
from doe_np.text.api import choose_settings, open_corpus, train_on_corpus
from doe_np.text.tokens import files_in


def corpus_files(sweep: Sweep) -> list[Path]:
    return files_in(sweep.corpus) if sweep.corpus else [locate(source) for source in WIKIPEDIA]


def word_models(
    sweep: Sweep, grid: list[dict[str, Any]], true_pairs: Sequence[tuple[str, str]] | None = None
) -> Iterator[list[Model]]:
    """For each of the settings, a model for each seed. They must all read the text alike.

    `true_pairs` are of the corpus's words, and are put in order as a hierarchy's would be.
    """
    files, corpus = corpus_files(sweep), None
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime) for path in files]
    with contextlib.ExitStack() as stack:
        for overrides in grid:
            models = []
            for seed in range(sweep.seeds):
                key = json.dumps([overrides, seed, stamps, true_pairs], sort_keys=True)
                if (kept := recall(key, sweep.fresh)) is not None:
                    models.append(kept)
                    continue
                corpus = corpus or stack.enter_context(
                    open_corpus(files, choose_settings(overrides))
                )
                settings = choose_settings(overrides, length=int(corpus.counts.sum()))
                pairs = None if true_pairs is None else _numbered(true_pairs, corpus.words)
                models.append(train_on_corpus(corpus, settings, seed, sweep.jobs, True, pairs))
                keep(key, models[-1])
            yield models


def _numbered(pairs: Sequence[tuple[str, str]], words: Sequence[str]) -> Ints:
    if not pairs:
        raise InputError("no true pair is left to train on; this needs general English text")
    numbers = {word: number for number, word in enumerate(words)}
    return np.array([(numbers[specific], numbers[general]) for specific, general in pairs])
