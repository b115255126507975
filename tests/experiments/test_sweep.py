import sys
from dataclasses import replace
from unittest import mock

import pytest

import doe_np as doe
from doe_np.api.presets import PAPER_KL
from doe_np.experiments import kept, sweep
from doe_np.experiments import sweep as module
from doe_np.experiments.baselines import VECTOR_ORDER
from doe_np.experiments.sweep import Sweep
from doe_np.support.files import cache_folder

SMALL = Sweep(seeds=2, jobs=1, root="canine.n.02")
GRID = [PAPER_KL.but(epochs=3), VECTOR_ORDER.but(epochs=3)]


@pytest.fixture
def trained(monkeypatch):
    """The runs that were really trained."""
    runs, score = [], module._score
    monkeypatch.setattr(module, "_score", lambda *task: runs.append(task[1]) or score(*task))
    return runs


def test_an_interrupted_sweep_resumes(trained, monkeypatch):
    score = module._score

    def stop_at_the_third(*task):
        if len(trained) == 2:
            raise KeyboardInterrupt
        return score(*task)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(module, "_score", stop_at_the_third)
        SMALL.scores(GRID)
    resumed = SMALL.scores(GRID)
    assert len(trained) == 4
    assert replace(SMALL, fresh=True).scores(GRID) == resumed and len(trained) == 8


def test_a_kept_run_is_not_trusted_if_damaged_or_made_by_other_code(trained, monkeypatch):
    first = SMALL.scores(GRID)
    next((cache_folder() / "runs").iterdir()).write_text('{"accuracy": ')
    assert SMALL.scores(GRID) == first and len(trained) == 5
    monkeypatch.setattr(kept, "code_digest", lambda package: "edited")
    assert SMALL.scores(GRID) == first and len(trained) == 9


def test_a_change_to_any_file_that_trains_makes_other_code(tmp_path):
    digests = [kept.code_digest.__wrapped__(tmp_path)]
    for name in ("learning/adam.py", "a/new/folder/file.py", "data/nouns.xz", "plots/style.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(name)
        digests.append(kept.code_digest.__wrapped__(tmp_path))
    assert len(set(digests)) == 4 and digests[-1] == digests[-2]


def test_processes_and_a_cluster_that_shares_no_folder_give_the_same_scores(tmp_path):
    distributed = pytest.importorskip("distributed")
    expected = SMALL.scores(GRID)
    assert replace(SMALL, jobs=2, fresh=True).scores(GRID) == expected
    (elsewhere := tmp_path / "worker").mkdir()
    own = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "DOE_NP_DATA"), str(elsewhere))
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None, "env": own}
    sent, score = [], sweep.joblib.delayed

    def noted(function):
        return lambda *arguments: sent.append(repr(arguments)) or score(function)(*arguments)

    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        mock.patch.object(sweep.joblib, "delayed", noted),
    ):
        far = replace(SMALL, cluster=cluster.scheduler_address, fresh=True)
        assert far.scores(GRID) == expected and cluster.scheduler.n_tasks >= 4
    assert sent and str(tmp_path) not in "".join(sent) and not list(elsewhere.rglob("*.json"))


def test_a_cluster_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(doe.InputError, match=r"\[cluster\]"):
        replace(SMALL, cluster="unused").scores(GRID)
