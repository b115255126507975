"""How does an encoder's folder want a text turned into one vector? Its small JSON files say.

The network gives a vector for each token, and pooling makes one vector of those. An encoder was
trained with one way of pooling, and any other gives poor vectors, with no sign of it. The files
are those that Sentence Transformers writes, and where they are silent its defaults hold.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doe_np.support.arrays import Floats
from doe_np.support.errors import InputError

MOST_TOKENS = 96


def _weighted_mean(tokens: Floats) -> Floats:
    """Weigh the first token by 1, the second by 2, and so on."""
    return np.average(tokens, axis=1, weights=np.arange(1, tokens.shape[1] + 1))


# Each is from (texts, tokens, d) to (texts, d). There is never any padding to leave out.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": _weighted_mean,
    "lasttoken": lambda tokens: tokens[:, -1],
}
# A file lists those names under "pooling_mode", or has a switch for each.
SWITCHES = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


class UnusableEncoderError(InputError):
    """The folder's encoder cannot be run as its makers meant."""


class Recipe(NamedTuple):
    """What a folder asks for. The defaults average the tokens of the network's first output."""

    output: str | None = None
    poolings: tuple[str, ...] = ("mean",)  # the results of several are put end to end
    prompt: str = ""  # goes before each text
    lower_case: bool = False
    most_tokens: int | None = None  # for this and the next, None leaves it to tokenizer.json
    cut_from: str | None = None  # "left" or "right", for a text that has too many
    dimensions: int | None = None  # how many to keep, if not all

    def pooled(self, output: Floats) -> Floats:
        """Return (texts, d). An output of that shape was pooled by the network itself."""
        if output.ndim != 2:
            output = np.hstack([POOLINGS[name](output) for name in self.poolings])
        return output[:, : self.dimensions].astype(np.float32)


def read_recipe(folder: Path, outputs: dict[str, int]) -> Recipe:
    """Read a folder's settings. `outputs` has the number of axes of each output of its network."""
    general = _settings(folder / "config_sentence_transformers.json")
    network = _settings(folder / "sentence_bert_config.json")
    tokenizer = _settings(folder / "tokenizer_config.json")
    prompt_name = general.get("default_prompt_name")
    limit = network.get("max_seq_length") or tokenizer.get("model_max_length")
    output = _chosen_output(outputs)
    recipe = Recipe(
        output=output,
        prompt=general["prompts"][prompt_name] if prompt_name else "",
        lower_case=bool(network.get("do_lower_case")),
        most_tokens=int(min(limit, MOST_TOKENS)) if limit else None,
        cut_from=tokenizer.get("truncation_side"),
        dimensions=general.get("truncate_dim"),
    )
    is_pooled = outputs[output] == 2
    pooling = _pooling_settings(folder, is_pooled)
    if recipe.prompt and not pooling.get("include_prompt", True):
        raise ValueError("it leaves its prompt out of the pooling, which doe-np cannot do")
    return recipe if is_pooled else recipe._replace(poolings=_poolings(folder, pooling))


def _chosen_output(outputs: dict[str, int]) -> str:
    """Choose the finished vector if there is one, and otherwise the tokens' vectors."""
    for name in ("sentence_embedding", "last_hidden_state", "token_embeddings"):
        if name in outputs:
            return name
    # Logits are a classifier's or a language model's scores, and are not vectors of meaning.
    others = [name for name, axes in outputs.items() if axes in (2, 3) and "logits" not in name]
    if len(others) != 1:
        raise ValueError(
            f"its outputs are {', '.join(outputs)}, and it needs one that is called "
            "sentence_embedding or last_hidden_state"
        )
    return others[0]


def _pooling_settings(folder: Path, is_pooled: bool) -> dict[str, Any]:
    """Find the pooling's file among the steps in modules.json, and refuse any that we lack."""
    path = folder / "1_Pooling" / "config.json"
    for module in _settings(folder / "modules.json"):
        step = module["type"].rpartition(".")[2]
        if step == "Pooling":
            path = folder / module["path"] / "config.json"
            if not (is_pooled or path.is_file()):
                raise ValueError(f"it lacks {module['path']}/config.json, which says how to pool")
        # Normalize only scales a vector to length 1, as every view does anyway.
        elif step not in ("Transformer", "Normalize") and not is_pooled:
            raise ValueError(f"its modules.json has a {step} step, which its ONNX file leaves out")
    return _settings(path)


def _poolings(folder: Path, pooling: dict[str, Any]) -> tuple[str, ...]:
    if not pooling:
        # In a network that reads only from left to right, only the last token has seen them all.
        network = _settings(folder / "config.json")
        kinds = network.get("architectures") or [""]
        is_causal = kinds[0].endswith("ForCausalLM") and network.get("is_causal", True)
        return ("lasttoken" if is_causal else "mean",)
    switched_on = [key for key, on in pooling.items() if on and key.startswith("pooling_mode_")]
    unknown = [key for key in switched_on if key not in SWITCHES]
    names = pooling.get("pooling_mode") or [SWITCHES[key] for key in SWITCHES if key in switched_on]
    names = [names] if isinstance(names, str) else names
    if unknown := unknown + [name for name in names if name not in POOLINGS]:
        raise ValueError(f"it pools by {unknown[0]}, and doe-np knows {', '.join(POOLINGS)}")
    return tuple(names or ["mean"])


def _settings(path: Path) -> Any:
    """Read a JSON file, which a folder need not have."""
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
