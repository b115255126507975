"""What `encoder=` may be, and a function from texts to vectors for each."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from doe_np.graph.vocabulary import as_token, as_word
from doe_np.model.loading import load
from doe_np.model.model import Model
from doe_np.placing.recipe import Recipe
from doe_np.placing.views import Encoder
from doe_np.support.arrays import Floats
from doe_np.support.checks import check_takes, returned_array
from doe_np.support.errors import InputError

BUILT_IN = ("letters", "sentences")


def kind_of(encoder: Any) -> str:
    """For a placer's file, which can name only those that are built in."""
    if isinstance(encoder, str) and encoder in BUILT_IN:
        return encoder
    if isinstance(encoder, str | os.PathLike):
        return f"the one in {Path(encoder).name}"
    return "a model of text" if isinstance(encoder, Model) else "a function"


def encoder_for(encoder: Any, progress: bool, recipe: Recipe | None = None) -> Encoder | None:
    """None for "letters": spelling is always used, and an encoder adds meaning to it.

    For a folder, `recipe` takes the place of the settings that are in it.
    """
    if (kind := kind_of(encoder)) == "letters":
        return None
    is_path = isinstance(encoder, str | os.PathLike) and bool(str(encoder))
    if kind == "sentences" or (is_path and Path(encoder).is_dir()):
        from doe_np.placing.sentences import Sentences, downloaded  # which needs an extra

        return Sentences(downloaded() if kind == "sentences" else Path(encoder), progress, recipe)
    if is_path and Path(encoder).is_file():
        return _by_words(load(encoder))
    if isinstance(encoder, Model):
        return _by_words(encoder)
    if callable(encoder):
        return _checked(encoder)
    raise InputError(
        f"unknown encoder {encoder!r:.200}; choose letters or sentences, or give a folder with an "
        "ONNX encoder, a model of text, or in Python a function from texts to vectors"
    )


def _by_words(model: Model) -> Encoder:
    if model.counts is None:
        raise InputError("a model that is an encoder must come from text, by doe-np text train")
    rows = {word: row for row, word in enumerate(model.names)}

    def encode(texts: list[str]) -> Floats:
        """A text is its own mean if the model has it whole, and else the sum of its words'."""
        vectors = np.zeros((len(texts), model.means.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            words = as_token(text).split()
            if len(words) == 1 or as_word(text) in rows:  # so ".NET" is unknown, and is not "net"
                words = [as_word(text)]
            vector += model.means[[rows[word] for word in words if word in rows]].sum(axis=0)
        return vectors

    return encode


def _checked(function: Any) -> Encoder:
    check_takes("the encoder", function, "texts")
    width = None

    def encode(texts: list[str]) -> Floats:
        nonlocal width
        vectors = returned_array(
            "the encoder", "vectors", function(list(texts)), (len(texts), width)
        )
        if not (is_finite := np.isfinite(vectors).all(axis=1)).all():
            text = texts[is_finite.argmin()]
            raise InputError(f"the encoder returned a vector that is not finite, for {text!r:.80}")
        width = vectors.shape[1]
        return vectors.astype(np.float32)

    return encode
