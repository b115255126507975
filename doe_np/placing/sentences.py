"""A small pretrained encoder, which knows that a trombone is like a tuba. ONNX Runtime runs it.

It is all-MiniLM-L6-v2, by Sentence Transformers, in Xenova's conversion. It reads English. Any
other encoder's folder is run in the same way, with the settings that recipe.py finds there.
"""

import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from doe_np.placing.recipe import MOST_TOKENS, Recipe, UnusableEncoderError, read_recipe
from doe_np.support.arrays import Floats
from doe_np.support.errors import InputError, needs_extra
from doe_np.support.progress import progress_bar

# Both libraries report on their use unless told not to, and they read these as they load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

with needs_extra("encoder", "the sentences encoder"):
    import huggingface_hub
    import huggingface_hub.constants
    import onnxruntime
    import tokenizers

# The user's program may have loaded them first. ONNX Runtime inside Windows heeds only this call.
onnxruntime.disable_telemetry_events()
huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True

REPOSITORY, COMMIT = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, TOKENIZER = "onnx/model.onnx", "tokenizer.json"
MOST_CHARACTERS, TOKENS_AT_ONCE = 2000, 1024


def downloaded() -> Path:
    """Return the encoder's folder in the hub's own cache, and download what it lacks."""
    try:
        for name in (MODEL, TOKENIZER):
            path = huggingface_hub.try_to_load_from_cache(REPOSITORY, name, revision=COMMIT)
            if not isinstance(path, str):
                # The files are public, so the hub need not be told whose account is asking.
                path = huggingface_hub.hf_hub_download(
                    REPOSITORY, name, revision=COMMIT, token=False
                )
    except Exception as error:  # the hub's client raises its own, and those of its HTTP library
        raise InputError(
            f"cannot download the sentences encoder, {REPOSITORY}, from the Hugging Face hub "
            f"({type(error).__name__}). On a machine with a network, fetch its {MODEL} and "
            f"{TOKENIZER} into a folder, and give that folder as the encoder. Or use letters, "
            "which needs no download"
        ) from None
    return Path(path).parent


class Sentences:
    """From texts to vectors, by the model in a folder. A `recipe` overrides the folder's own."""

    def __init__(self, folder: Path, progress: bool, recipe: Recipe | None = None) -> None:
        models = [path for path in (folder / MODEL, folder / "model.onnx") if path.is_file()]
        if not models or not (folder / TOKENIZER).is_file():
            raise InputError(
                f"{folder} is no encoder: it needs {TOKENIZER}, and model.onnx or {MODEL}"
            )
        try:
            self._session = onnxruntime.InferenceSession(models[0])
            trial = self._run(np.zeros((1, 3), np.int64))
            axes = {name: output.ndim for name, output in trial.items()}
            self._recipe = recipe or read_recipe(folder, axes)
            self._output = self._recipe.output or next(iter(trial))
            self._width = self._recipe.pooled(trial[self._output]).shape[1]
            self._tokenizer = _tokenizer(folder / TOKENIZER, self._recipe)
            self._label = None
            self(["a trial"])
        except Exception as error:  # both libraries raise bare Exceptions
            raise UnusableEncoderError(
                f"cannot use the encoder in {folder}: {error!s:.300}. Choose another with "
                "--encoder, or in Python pass a function that runs this one"
            ) from None
        self._label = "encoding" if progress else None

    def __call__(self, texts: list[str]) -> Floats:
        """Texts of one length go together, so that none needs padding."""
        tokens, places_of = list(map(self._tokens, texts)), defaultdict(list)
        vectors = np.zeros((len(texts), self._width), np.float32)
        for place, each in enumerate(tokens):
            if each:  # a text with no tokens keeps its zeros, which mean "unknown"
                places_of[len(each)].append(place)
        with progress_bar(self._label, len(texts), "text", delay=1) as bar:
            for length, places in places_of.items():
                for start in range(0, len(places), at_once := TOKENS_AT_ONCE // length):
                    batch = places[start : start + at_once]
                    outputs = self._run(np.array([tokens[place] for place in batch], np.int64))
                    vectors[batch] = self._recipe.pooled(outputs[self._output])
                    bar.update(len(batch))
        return vectors

    def _tokens(self, text: str) -> list[int]:
        text = self._recipe.prompt + text[:MOST_CHARACTERS]
        return self._tokenizer.encode(text.lower() if self._recipe.lower_case else text).ids

    def _run(self, ids: np.ndarray) -> dict[str, Floats]:
        """Return each of the network's outputs, by name, for tokens of shape (texts, length)."""
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.zeros_like(ids) + np.arange(ids.shape[1]),
        }
        wanted = [each.name for each in self._session.get_inputs()]
        if lacking := [name for name in wanted if name not in given]:
            raise ValueError(f"it needs the input {lacking[0]}, which doe-np cannot give")
        found = self._session.run(None, {name: given[name] for name in wanted})
        return dict(zip((each.name for each in self._session.get_outputs()), found, strict=True))


def _tokenizer(path: Path, recipe: Recipe) -> Any:
    """Load a tokenizer that pads on neither side, and cuts a long text as the recipe says."""
    settings = json.loads(path.read_bytes())
    own = settings.get("truncation") or {}
    settings["padding"] = None
    settings["truncation"] = {
        "direction": (recipe.cut_from or own.get("direction", "right")).capitalize(),
        "max_length": recipe.most_tokens or min(own.get("max_length", MOST_TOKENS), MOST_TOKENS),
        "strategy": "LongestFirst",
        "stride": 0,
    }
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings))
    # Version 1 of tokenizers has this step. Python 3.10 can install only the one before.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
