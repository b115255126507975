import dataclasses
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import doe_np as doe
from doe_np.densities.kl import KL


def assert_same(one, other):
    assert (one.names, one.threshold, one.settings) == (
        other.names,
        other.threshold,
        other.settings,
    )
    np.testing.assert_array_equal(one.hierarchy.edges, other.hierarchy.edges)
    for field in ("means", "log_variances", "losses"):
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field), strict=True)


@pytest.fixture
def saved(pet_model, tmp_path):
    pet_model.save(tmp_path / "pets.npz")
    return tmp_path / "pets.npz"


@pytest.mark.parametrize(
    "settings", [{}, {"preset": "nested"}, {"divergence": "renyi", "alpha": np.float32(2)}], ids=str
)
def test_a_model_comes_back_whole_from_exactly_its_path(settings, tmp_path):
    names = ["", " a\tb\n", "nul\0", "\N{DOG FACE}", "\udc80", "007"]
    hierarchy = doe.Hierarchy.from_edges(zip(names, names[1:], strict=False))  # noqa: RUF007
    model = doe.train(hierarchy, epochs=np.int64(3), progress=False, **settings)
    model.save(tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert_same(doe.load(tmp_path / "model"), model)


def test_format_1_still_opens():
    model = doe.load(Path(__file__).parent / "format-1" / "first.npz")
    assert model.names == ("dog", "mammal", "cat", "animal")
    assert model.is_a(["dog", "animal", "dog"], ["animal", "dog", "cat"]).tolist() == [1, 0, 0]
    assert model.divergence("dog", "mammal") == pytest.approx(64.485165)


def test_a_divergence_of_ones_own_has_to_be_passed_again(pets, saved, tmp_path):
    own = dataclasses.replace(KL, name="kl")  # its name must not be taken for the package's
    model = doe.train(pets, divergence=own, epochs=2, progress=False)
    model.save(tmp_path / "own.npz")
    assert_same(doe.load(tmp_path / "own.npz", divergence=own), model)
    with pytest.raises(doe.InputError, match="divergence named 'kl'"):
        doe.load(tmp_path / "own.npz")
    with pytest.raises(doe.InputError, match="pass no divergence"):
        doe.load(saved, divergence=own)


def test_a_failed_save_leaves_the_earlier_file(pet_model, saved, monkeypatch):
    def disk_fills(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "savez", disk_fills)
    with pytest.raises(doe.InputError, match="No space left"):
        pet_model.save(saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_a_kill_while_saving_leaves_the_earlier_file(saved):
    script = (
        "import os, sys, numpy, doe_np\n"
        "numpy.savez = lambda file, **arrays: (file.write(b'half'), file.flush(), os._exit(9))\n"
        "doe_np.load(sys.argv[1]).save(sys.argv[1])"
    )
    before = saved.read_bytes()
    assert subprocess.run([sys.executable, "-c", script, saved]).returncode == 9
    assert saved.read_bytes() == before


def test_damage_anywhere_is_reported_or_harmless(pet_model, saved):
    whole = saved.read_bytes()
    places = [*range(0, len(whole), 97), *range(len(whole) - 520, len(whole))]
    for place in places:
        flipped = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        for content in (whole[:place], flipped):
            saved.write_bytes(content)
            try:
                assert_same(doe.load(saved), pet_model)
            except doe.InputError as error:
                assert str(saved) in str(error)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"doe_np_format": 4}, "format 4.*upgrade"),
        ({"definitions": np.frombuffer(b'{"dog": 1}', np.uint8)}, "its definitions"),
        ({"doe_np_format": None}, "not a doe-np model"),
        ({"means": None}, "has no means"),
        ({"means": np.zeros((4, 2))}, "means should be floats of shape"),
        ({"log_variances": np.full((5, 2), np.nan)}, "not finite"),
        ({"threshold": np.nan}, "threshold is not a number"),
        ({"edges": np.array([[0, 9]])}, "concept outside"),
        ({"names": np.array([{"a": 1}], object)}, "allow_pickle"),
        ({"names": np.frombuffer(json.dumps(["a"] * 5).encode(), np.uint8)}, "two concepts"),
        ({"settings": np.frombuffer(b"{}", np.uint8)}, "settings have no dim"),
    ],
)
def test_wrong_contents_are_named(saved, change, cause):
    with np.load(saved) as archive:
        arrays = dict(archive) | change
    np.savez(saved, **{name: array for name, array in arrays.items() if array is not None})
    with pytest.raises(doe.InputError, match=cause):
        doe.load(saved)


def test_other_files_are_named(pet_model, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "pickle").write_bytes(pickle.dumps([1]))
    for name, cause in [("empty", "is empty"), ("pickle", "a pickle"), ("none", "No such file")]:
        with pytest.raises(doe.InputError, match=cause):
            doe.load(tmp_path / name)
    for path, cause in [(tmp_path, "a folder"), (tmp_path / "no/model", "does not exist")]:
        with pytest.raises(doe.InputError, match=cause):
            pet_model.save(path)
