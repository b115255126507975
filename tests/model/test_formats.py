"""Files that earlier versions saved open whole, and give the answers that they gave then."""

import json
import runpy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import doe_np as doe
from doe_np.model import file, formats
from doe_np.model.hierarchy_settings import HierarchySettings
from doe_np.model.settings import setting
from doe_np.support.checks import real_number

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "format-1" / "answers.json").read_text(encoding="utf-8"))


def opened(kind):
    example = HERE.parents[1] / "examples" / "own_divergence.py"
    own = runpy.run_path(str(example))["SPILL"] if kind == "own-divergence" else None
    return doe.load(HERE / "format-1" / f"{kind}.npz", divergence=own)


def members(path):
    with np.load(path) as archive:
        found = {name: archive[name] for name in archive.files}
    return {
        name: json.loads(array.tobytes()) if array.dtype == np.uint8 else array.tolist()
        for name, array in found.items()
    }


@pytest.mark.parametrize("kind", ANSWERS)
def test_format_1_gives_its_old_answers(kind):
    model, old = opened(kind), ANSWERS[kind]
    names = old["asked"]
    assert (model.threshold, model.log_eta) == (old["threshold"], old["log_eta"])
    assert [model.is_a(name, names).tolist() for name in names] == old["is_a"]
    assert [model.senses(name) for name in names] == old["senses"]
    assert [list(model.nearest(name, top=2)) for name in names] == old["nearest"]
    for ask in ("divergence", "entailment"):
        found = [getattr(model, ask)(name, names) for name in names]
        np.testing.assert_allclose(found, old[ask], rtol=1e-9, atol=1e-9)
    assert model.log_volume(names) == pytest.approx(old["log_volume"], rel=1e-12)
    assert model.explain(*names[:2]).terms == pytest.approx(old["terms"], rel=1e-9)
    assert (None if kind == "text" else list(model.report()[:3])) == old["report"]


@pytest.mark.parametrize("kind", ANSWERS)
def test_format_1_is_saved_again_whole_in_the_newest_format(kind, tmp_path):
    opened(kind).save(tmp_path / "again")
    old, new = members(HERE / "format-1" / f"{kind}.npz"), members(tmp_path / "again")
    assert (old.pop("doe_np_format"), new["doe_np_format"]) == (1, formats.NEWEST)
    assert old.pop("settings").items() <= new["settings"].items()
    assert old == {name: new[name] for name in old}


def test_a_new_setting_stops_no_file_from_opening_and_is_saved_once_it_is_used(
    monkeypatch, tmp_path
):
    @dataclass(frozen=True, eq=False, repr=False)
    class Later(HierarchySettings):
        warmth: float = setting(1.0, real_number)

    monkeypatch.setattr(file, "DEFAULTS", Later())
    model = opened("ids")
    assert model.settings.warmth == 1
    parts = (model.hierarchy, model.settings.but(warmth=2), model.densities, 0.0, model.losses)
    file.write(tmp_path / "later", file.Contents(*parts, None))
    assert doe.load(tmp_path / "later").settings.warmth == 2
    monkeypatch.undo()
    with pytest.raises(doe.InputError, match="from a later doe-np: unknown setting 'warmth'"):
        doe.load(tmp_path / "later")


@pytest.mark.parametrize("kind", ["full", "low-rank", "own-family"])
def test_format_2_gives_the_old_answers_of_each_family(kind):
    own = runpy.run_path(str(HERE.parents[1] / "examples" / "mixtures.py"))["Mixture"]
    model = doe.load(HERE / "format-2" / f"{kind}.npz", variances=own if "own" in kind else None)
    old = json.loads((HERE / "format-2" / "answers.json").read_text(encoding="utf-8"))[kind]
    np.testing.assert_allclose(model.divergence("dog", model.names), old["divergence"], atol=1e-7)
    np.testing.assert_allclose(model.covariances, old["covariances"], rtol=1e-9)
    assert model.report().f1 == 1


def test_format_2_still_opens():
    assert {members(path)["doe_np_format"] for path in HERE.glob("format-2/*.npz")} == {2}
    arrays, own = (doe.load(HERE / "format-2" / f"{name}.npz") for name in ("arrays", "own-pieces"))
    assert arrays.threshold is None and arrays.divergence("f", "g") == pytest.approx(0.443147)
    assert own.is_a(["dog", "animal"], ["animal", "dog"]).tolist() == [True, False]
    assert (own.settings.loss.name, own.settings.optimizer) == ("hinge", "adagrad")


def test_the_last_release_of_format_2_opens_with_its_answers():
    answers = json.loads((HERE / "format-2" / "answers.json").read_text(encoding="utf-8"))
    for kind in ("joint-text", "constructed"):
        model, old = doe.load(HERE / "format-2" / f"{kind}.npz"), answers[kind]
        assert model.threshold == old["threshold"]
        assert model.is_a(old["asked"], model.names).tolist() == old["is_a"]


def test_format_3_keeps_definitions(tmp_path):
    model = doe.load(HERE / "format-3" / "definitions.npz")
    model.save(tmp_path / "again")
    for each in (model, doe.load(tmp_path / "again")):
        assert each.hierarchy.definitions == {"dog": "a pet that barks, in a caf\xe9"}
        assert each.is_a(["2", "1"], ["animal", "dog"]).tolist() == [True, False]
