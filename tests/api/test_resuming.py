import numpy as np
import pytest

import doe_np as doe
from doe_np.api import checkpoints

pytestmark = pytest.mark.filterwarnings("ignore::doe_np.InputWarning")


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


@pytest.mark.parametrize(
    ("root", "optimizer"),
    [
        *(("feline.n.01", optimizer) for optimizer in ("adam", "sgd", "adagrad")),
        pytest.param("carnivore.n.01", "adam", id="sparse"),
        pytest.param("animal.n.01", "adam", id="threaded"),
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(wordnet, root, optimizer, options):
    options["optimizer"] = optimizer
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


def test_the_same_run_goes_on_unasked_and_another_leaves_its_checkpoint_alone(pets, options):
    stopped_at(2, pets, **options)
    kept, seen = options["checkpoint"].read_bytes(), []
    with pytest.raises(doe.InputError, match=r"seed was 0.*afresh, delete the checkpoint"):
        doe.train(pets, seed=1, **options)
    assert options["checkpoint"].read_bytes() == kept
    model = doe.train(pets, on_epoch=lambda number, _: seen.append(number), **options)
    assert seen == [3, 4, 5, 6]
    np.testing.assert_array_equal(model.means, doe.train(pets, epochs=6, progress=False).means)
    np.testing.assert_array_equal(model.means, doe.train(pets, resume=True, **options).means)
    assert len(doe.train(pets, seed=1, **options).losses) == 6  # that run had finished


def test_a_run_whose_own_code_has_changed_goes_on_only_when_asked(pets, options):
    def loss(divergences, source):
        return divergences.sum(), np.ones_like(divergences)

    stopped_at(2, pets, loss=loss, **options)

    def loss(divergences, source):
        return 2 * divergences.sum(), 2 * np.ones_like(divergences)

    with pytest.raises(doe.InputError, match="your own pieces may have changed"):
        doe.train(pets, loss=loss, **options)
    assert len(doe.train(pets, loss=loss, resume=True, **options).losses) == 6
