"""Checkpoints, adding to a model, and exports."""

import csv

import numpy as np
import pytest

import doe_np as doe
from doe_np.data import checkpoints

pytestmark = pytest.mark.filterwarnings("ignore::doe_np.InputWarning")
AWKWARD = [
    "null",
    "007",
    "1e3",
    "a,b",
    "C#",
    "$5 & $10",
    "$5_&_$10",
    "_x",
    "=1+1",
    "'x",
    "caf\xe9",
    "a\nb",
]


def stopped_at(epoch, hierarchy, **options):
    def stop(number, model):
        if number == epoch:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        doe.train(hierarchy, on_epoch=stop, **options)


@pytest.fixture
def options(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "WORK_FOR_EACH_SAVE", 0)
    return {"epochs": 6, "progress": False, "checkpoint": tmp_path / "run"}


@pytest.mark.parametrize("root", ["feline.n.01", "animal.n.01"], ids=["plain", "threaded"])
def test_a_resumed_run_equals_an_unbroken_one(wordnet, root, options):
    hierarchy, seen = wordnet.subtree(root), []
    whole = doe.train(hierarchy, **options | {"checkpoint": None})
    stopped_at(2, hierarchy, **options)
    stopped_at(4, hierarchy, resume=True, **options)
    resumed = doe.train(
        hierarchy, resume=True, threads=1, on_epoch=lambda n, _: seen.append(n), **options
    )
    assert seen == [5, 6]
    for field in ("means", "log_variances", "losses", "threshold"):
        np.testing.assert_array_equal(getattr(resumed, field), getattr(whole, field))


def test_only_the_same_run_is_resumed(pets, options):
    with pytest.raises(doe.InputError, match="nothing to resume"):
        doe.train(pets, resume=True, **options)
    stopped_at(2, pets, **options)
    for hierarchy, change, cause in [
        (pets, {"seed": 1}, "seed was 0, and is now 1"),
        (pets, {"epochs": 7}, "epochs was 6"),
        (pets.subtree("mammal"), {}, "the hierarchy differs"),
    ]:
        with pytest.raises(doe.InputError, match=cause):
            doe.train(hierarchy, resume=True, **options | change)
    with pytest.raises(doe.InputError, match="it is a checkpoint"):
        doe.load(options["checkpoint"])
    options["checkpoint"].write_bytes(options["checkpoint"].read_bytes()[:-50])
    with pytest.raises(doe.InputError, match="damaged"):
        doe.train(pets, resume=True, **options)


def test_a_checkpoint_replaces_no_other_file_and_a_full_disk_does_not_stop_training(
    pets, pet_model, options, monkeypatch
):
    pet_model.save(options["checkpoint"])
    with pytest.raises(doe.InputError, match="not a doe-np checkpoint"):
        doe.train(pets, **options)
    options["checkpoint"].unlink()

    def full(*args, **kwargs):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    with pytest.warns(doe.InputWarning, match="without checkpoints"):
        assert len(doe.train(pets, **options).losses) == 6


def test_new_concepts_fit_in_and_the_old_stay_exactly_where_they_were(wordnet):
    whole = wordnet.subtree("feline.n.01")
    new = [
        "lion.n.01",
        "lioness.n.01",
        "tabby.n.01",
        "wildcat.n.03",
    ]  # leaves, and two with children
    old = doe.train(
        whole.among([n for n in whole.names if n not in new]), epochs=800, progress=False
    )
    grown = doe.train(whole, init_from=old, epochs=1500, progress=False)
    rows = [whole.row(name) for name in old.names]
    np.testing.assert_array_equal(grown.means[rows], old.means)
    np.testing.assert_array_equal(grown.log_variances[rows], old.log_variances)
    assert grown.report().f1 > 0.98 and grown.is_a("lioness.n.01", "lion.n.01")


def test_a_list_of_additions_keeps_everything_and_a_new_edge_moves_only_what_it_must(pet_model):
    with pytest.warns(doe.InputWarning, match="read as additions"):
        more = doe.Hierarchy.from_edges([("pug", "dog"), ("cat", "dog")])
        grown = doe.train(more, init_from=pet_model, progress=False)
    assert grown.names == (*pet_model.names, "pug") and grown.report().f1 == 1
    moved = np.any(grown.means[:-1] != pet_model.means, axis=1)
    assert {name for name, has in zip(pet_model.names, moved, strict=True) if has} == {"cat", "dog"}


def test_a_concept_with_an_id_is_followed_through_a_change_of_label(tmp_path):
    path = tmp_path / "ids.csv"
    path.write_text("id,name,parent\n1,top,\n2,Other,1\n")
    old = doe.train(doe.read_hierarchy(path), epochs=50, progress=False)
    path.write_text("id,name,parent\n3,Other,2\n2,Other,1\n1,summit,\n")
    grown = doe.train(doe.read_hierarchy(path), init_from=old, epochs=50, progress=False)
    assert grown.divergence("2", "summit") == old.divergence("Other", "top")


def test_what_cannot_be_added_to_is_refused(pets, pet_model, nested_model):
    for hierarchy, options, cause in [
        (pets, {"init_from": pet_model, "dim": 9}, "dim must stay 2"),
        (pets, {"init_from": pet_model, "preset": "paper-kl"}, "leave out the preset"),
        (pets, {"init_from": nested_model}, "nested"),
        (pets, {"init_from": "pets.npz"}, "doe.load"),
        (doe.Hierarchy.from_edges([("x", "y")]), {"init_from": pet_model}, "no concept in common"),
    ]:
        with pytest.raises(doe.InputError, match=cause):
            doe.train(hierarchy, **options)


@pytest.fixture(scope="module")
def awkward():
    return doe.train(
        doe.Hierarchy.from_edges((n, "top") for n in AWKWARD), dim=3, epochs=5, progress=False
    )


def test_csv_has_every_digit_and_no_formula(awkward, tmp_path):
    awkward.export(tmp_path / "model.csv")
    with (tmp_path / "model.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:2] == ["name", "mean_1"] and not any(row[0].startswith("=") for row in rows)
    assert tuple(row[0].removeprefix("'") for row in rows) == awkward.names
    numbers = np.array([row[1:] for row in rows], np.float32)
    np.testing.assert_array_equal(numbers, np.hstack([awkward.means, awkward.log_variances]))


def test_word2vec_text_has_one_distinct_word_on_each_line(awkward, tmp_path):
    with pytest.warns(doe.InputWarning, match="2 names are respelt"):
        awkward.export(tmp_path / "model.txt")
    first, *rows = (
        line.split() for line in (tmp_path / "model.txt").read_text("utf-8").splitlines()
    )
    assert first == ["13", "3"] and len({row[0] for row in rows}) == 13
    assert {"=1+1", "007", "$5_&_$10", "$5_&_$10_"} < {row[0] for row in rows}
    np.testing.assert_array_equal(np.array([row[1:] for row in rows], np.float32), awkward.means)
    with pytest.raises(doe.InputError, match="another tool's vectors"):
        doe.load(tmp_path / "model.txt")
