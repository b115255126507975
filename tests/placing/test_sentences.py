"""Encoders in ONNX: what a folder asks for, and what the libraries may send."""

import importlib.util
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import doe_np as doe

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "green", "tea", "cake", "query"]
PAD, UNK, CLS, SEP, GREEN, TEA, CAKE, QUERY = np.eye(len(WORDS))
MEAN = (CLS + GREEN + TEA + SEP) / 4
POOLING = "1_Pooling/config.json"


def modules(*steps):
    paths = ["", *(f"{number}_{step}" for number, step in enumerate(steps, 1))]
    steps = [f"sentence_transformers.models.{step}" for step in ("Transformer", *steps)]
    return [{"path": path, "type": step} for path, step in zip(paths, steps, strict=True)]


def tokenizer(**changes):
    """The contents of a tokenizer.json that knows WORDS, and puts [CLS] and [SEP] round a text."""
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    return {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    } | changes


def padded(side):
    padding = {"strategy": {"Fixed": 9}, "direction": side, "pad_id": 0, "pad_type_id": 0}
    return {"tokenizer.json": tokenizer(padding=padding | {"pad_token": "[PAD]"})}


class Network:
    """Stands in for ONNX Runtime's session. Its file lists its outputs, and a token is one-hot."""

    def __init__(self, path):
        self.outputs = json.loads(path.read_text())

    def get_inputs(self):
        return [SimpleNamespace(name=name) for name in ("input_ids", "attention_mask")]

    def get_outputs(self):
        return [SimpleNamespace(name=name) for name in self.outputs]

    def run(self, _, inputs):
        tokens = np.eye(len(WORDS), dtype=np.float32)[inputs["input_ids"]]
        pooled = {"sentence_embedding": tokens[:, 1], "pooler_output": -tokens[:, 0]}
        return [pooled.get(name, tokens) for name in self.outputs]


@pytest.fixture
def sentences():
    # These are not imported here, since only our module turns their telemetry off first.
    for library in ("huggingface_hub", "onnxruntime", "tokenizers"):
        if not importlib.util.find_spec(library):
            pytest.skip(f"needs {library}")
    return importlib.import_module("doe_np.placing.sentences")


@pytest.fixture
def folder_with(sentences, tmp_path, monkeypatch):
    monkeypatch.setattr(sentences.onnxruntime, "InferenceSession", Network)

    def write(files):
        usual = {"tokenizer.json": tokenizer(), "model.onnx": ["last_hidden_state"]}
        for name, contents in (usual | files).items():
            (path := tmp_path / "encoder" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(contents))
        return tmp_path / "encoder"

    return write


PROMPTED = {"prompts": {"q": "query "}, "default_prompt_name": "q"}
FOLDERS = {
    "silent": ({}, MEAN),
    "padded on the right": (padded("Right"), MEAN),
    "padded on the left": (padded("Left"), MEAN),
    "first token": ({POOLING: {"pooling_mode_cls_token": True}} | padded("Left"), CLS),
    "last token": ({POOLING: {"pooling_mode": "lasttoken"}} | padded("Right"), SEP),
    "weighted": (
        {POOLING: {"pooling_mode": "weightedmean"}},
        (CLS + 2 * GREEN + 3 * TEA + 4 * SEP) / 10,
    ),
    "two poolings": (
        {POOLING: {"pooling_mode_mean_sqrt_len_tokens": True, "pooling_mode_max_tokens": True}},
        np.concatenate([4 * MEAN, 2 * MEAN]),
    ),
    "pooling in another folder": (
        {
            "modules.json": modules("Normalize", "Pooling"),
            "2_Pooling/config.json": {"pooling_mode": "cls"},
        },
        CLS,
    ),
    "causal": ({"config.json": {"architectures": ["TinyForCausalLM"]}}, SEP),
    "pooled by the network": (
        {
            "model.onnx": ["token_embeddings", "sentence_embedding"],
            "modules.json": modules("Pooling", "Dense"),
        },
        GREEN,
    ),
    "a classifier's pooler": ({"model.onnx": ["pooler_output", "last_hidden_state"]}, MEAN),
    "prompt": ({"config_sentence_transformers.json": PROMPTED}, (4 * MEAN + QUERY) / 5),
    "fewer dimensions": ({"config_sentence_transformers.json": {"truncate_dim": 5}}, MEAN[:5]),
    "short": ({"sentence_bert_config.json": {"max_seq_length": 3}}, (CLS + GREEN + SEP) / 3),
    "cut from the left": (
        {"tokenizer_config.json": {"model_max_length": 3, "truncation_side": "left"}},
        (CLS + TEA + SEP) / 3,
    ),
}


@pytest.mark.parametrize("kind", FOLDERS)
def test_a_text_gets_the_vector_that_the_folder_asks_for(kind, folder_with, sentences):
    files, expected = FOLDERS[kind]
    vectors = sentences.Sentences(folder_with(files), False)(["cake", "green tea", "tea cake"])
    assert vectors[1] == pytest.approx(expected)


def test_a_folder_may_ask_for_lower_case(folder_with, sentences):
    folder = folder_with({"sentence_bert_config.json": {"do_lower_case": True}})
    assert sentences.Sentences(folder, False)(["Green TEA"])[0] == pytest.approx(MEAN)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({POOLING: {"pooling_mode": "median"}}, "pools by median"),
        ({POOLING: {"pooling_mode_median": True}}, "pools by pooling_mode_median"),
        ({"modules.json": modules("Pooling")}, "lacks 1_Pooling/config.json"),
        ({"modules.json": modules("Pooling", "Dense"), POOLING: {}}, "a Dense step"),
        ({"model.onnx": ["logits"]}, "its outputs are logits"),
        (
            {"config_sentence_transformers.json": PROMPTED, POOLING: {"include_prompt": False}},
            "leaves its prompt out",
        ),
    ],
)
def test_a_folder_that_cannot_be_followed_is_refused(files, cause, folder_with, menu):
    with pytest.raises(doe.InputError, match=f"{cause}.*--encoder"):
        doe.train_placer(menu, encoder=folder_with(files))


def test_a_placer_that_was_saved_with_averages_goes_on_averaging(folder_with, menu, tmp_path):
    placer = doe.train_placer(menu, encoder=folder_with({}), progress=False)
    placer.save(path := tmp_path / "placer.npz")
    for files in ({POOLING: {"pooling_mode": "cls"}}, {"modules.json": modules("Dense")}):
        opened = doe.load_placer(path, encoder=folder_with(files))
        assert opened.place("green tea") == placer.place("green tea")


def test_the_libraries_are_silenced_before_they_load(tmp_path):
    """Stand-ins for them say what they found as they loaded."""
    (tmp_path / "huggingface_hub").mkdir()
    (tmp_path / "tokenizers.py").touch()
    (tmp_path / "huggingface_hub" / "constants.py").touch()
    for file, prefix in (("onnxruntime.py", "ORT"), ("huggingface_hub/__init__.py", "HF_HUB")):
        (tmp_path / file).write_text(
            f"import os\nprint('{prefix}', os.getenv('{prefix}_DISABLE_TELEMETRY'))\n"
            "def disable_telemetry_events(): pass"
        )
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import doe_np.placing.sentences"
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    command = [sys.executable, "-c", program]
    said = subprocess.check_output(command, env=environment, text=True)
    assert sorted(said.splitlines()) == ["HF_HUB 1", "ORT 1"]


def test_libraries_that_were_loaded_first_are_silenced_too(sentences, monkeypatch):
    calls, constants = [], sentences.huggingface_hub.constants
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(sentences.onnxruntime, "disable_telemetry_events", lambda: calls.append(1))
    importlib.reload(sentences)
    assert calls and constants.HF_HUB_DISABLE_TELEMETRY


def test_the_hub_is_asked_only_for_what_the_cache_lacks(sentences, monkeypatch, tmp_path):
    folder = tmp_path / "models--Xenova--all-MiniLM-L6-v2" / "snapshots" / sentences.COMMIT
    (folder / "onnx").mkdir(parents=True)
    (folder / "onnx" / "model.onnx").touch()
    asked = []

    def download(repository, name, revision, token=None):
        asked.append((name, token))
        (folder / name).touch()
        return str(folder / name)

    monkeypatch.setattr(sentences.huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(sentences.huggingface_hub, "hf_hub_download", download)
    assert sentences.downloaded() == sentences.downloaded() == folder
    assert asked == [("tokenizer.json", False)]


def test_sentences_says_what_to_do_without_its_extra(menu, monkeypatch):
    monkeypatch.delitem(sys.modules, "doe_np.placing.sentences", raising=False)
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(doe.InputError, match=r"\[encoder\]"):
        doe.train_placer(menu, encoder="sentences")


def test_sentences_says_what_to_do_with_no_network(sentences, menu, monkeypatch, tmp_path):
    def offline(*arguments, **options):
        raise OSError

    monkeypatch.setattr(sentences.huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(sentences.huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(doe.InputError, match="give that folder as the encoder"):
        doe.train_placer(menu, encoder="sentences")
    with pytest.raises(doe.InputError, match=r"needs tokenizer\.json"):
        doe.train_placer(menu, encoder=tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(doe.InputError, match="cannot use the encoder"):
        doe.train_placer(menu, encoder=tmp_path)


@pytest.mark.skipif("DOE_NP_HUB" not in os.environ, reason="downloads 90 MB from the model hub")
def test_sentences_knows_meanings_from_the_hub_or_a_folder(sentences, tmp_path):
    kinds = {"fish": "trout cod herring", "instrument": "tuba violin flute", "tree": "oak elm pine"}
    edges = [(name, kind) for kind, names in kinds.items() for name in names.split()]
    placer = doe.train_placer(doe.Hierarchy.from_edges(edges), encoder="sentences", progress=False)
    found = placer.place(["salmon", "trombone", "maple"], top=1)
    assert [next(iter(each)) for each in found] == list(kinds)
    assert min(max(each.values()) for each in found) > 0.5
    nonsense = placer.place(["slrblhf", "asdfgh", "7f3a9c", "?!?"])
    assert max(max(each.values()) for each in nonsense) <= 0.2
    placer.save(path := tmp_path / "placer.npz")
    from_folder = doe.load_placer(path, encoder=sentences.downloaded())
    assert from_folder.place("chai") == placer.place("chai")
    encode, texts = sentences.Sentences(sentences.downloaded(), False), ["a b c", "d", "e " * 9000]
    assert encode(texts) == pytest.approx(np.vstack([encode([text]) for text in texts]), abs=1e-4)
