import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from click.testing import CliRunner

import doe_np as doe
from doe_np.api.presets import PAPER_KL
from doe_np.cli import main
from doe_np.experiments import kept
from doe_np.experiments import sweep as module
from doe_np.experiments.baselines import VECTOR_ORDER
from doe_np.experiments.sweep import Sweep
from doe_np.support.files import cache_folder

SMALL = Sweep(seeds=2, jobs=1, root="canine.n.02")
GRID = [PAPER_KL.but(epochs=3), VECTOR_ORDER.but(epochs=3)]
BARE_SCHEDULER = """
import sys, distributed
sys.modules["doe_np"] = None
with distributed.LocalCluster(
    n_workers=0, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0"
) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""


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
    one = next((cache_folder() / "runs").rglob("output.pkl"))
    one.write_bytes(one.read_bytes()[:-9])
    assert SMALL.scores(GRID) == first and len(trained) == 5
    monkeypatch.setattr(kept, "code_digest", lambda package: "edited")
    assert SMALL.scores(GRID) == first and len(trained) == 9


def test_a_run_is_trained_once_unless_more_is_wanted_of_it():
    seeds = []

    def judge(run):
        seeds.append(run.seed)
        return {"seed": run.seed} if len(seeds) <= 2 else {"seed": run.seed, "more": 1}

    assert SMALL.each(judge, GRID[:1] * 2, "task", ["seed"]) == [[{"seed": 0}, {"seed": 1}]] * 2
    assert SMALL.each(judge, GRID[:1], "task", ["seed"]) and seeds == [0, 1]
    for wanted in (["more"], ["seed"]):
        assert SMALL.each(judge, GRID[:1], "task", wanted)[0][1] == {"seed": 1, "more": 1}
    assert seeds == [0, 1, 0, 1]


def test_a_cache_that_cannot_be_made_is_found_before_any_training(trained):
    cache_folder().parent.touch()
    with pytest.raises(doe.InputError, match="cannot make the folder"):
        replace(SMALL, fresh=True).scores(GRID)
    assert not trained


def test_a_change_to_any_file_that_trains_makes_other_code(tmp_path):
    digests = [kept.code_digest.__wrapped__(tmp_path)]
    for name in ("learning/adam.py", "a/new/folder/file.py", "data/nouns.xz", "plots/style.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(name)
        digests.append(kept.code_digest.__wrapped__(tmp_path))
    assert len(set(digests)) == 4 and digests[-1] == digests[-2]


def local_cluster(workers, **options):
    distributed = pytest.importorskip("distributed")
    options |= {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    return distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **options)


def test_processes_and_a_cluster_of_one_thread_and_no_shared_folder_give_the_same_scores(tmp_path):
    expected = SMALL.scores(GRID)
    assert replace(SMALL, jobs=2, fresh=True).scores(GRID) == expected
    (elsewhere := tmp_path / "worker").mkdir()
    own = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "DOE_NP_DATA"), str(elsewhere))
    with local_cluster(1, env=own) as cluster:
        far = replace(SMALL, cluster=cluster.scheduler_address, fresh=True)
        assert far.scores(GRID) == expected and cluster.scheduler.n_tasks >= 4
    assert not list(elsewhere.rglob("runs"))


def test_a_cluster_with_no_workers_says_how_to_start_one(monkeypatch):
    with local_cluster(0, processes=False) as cluster:
        client = sys.modules["distributed"].Client
        wait = client.wait_for_workers
        monkeypatch.setattr(client, "wait_for_workers", lambda *a, timeout: wait(*a, timeout=0.1))
        with pytest.raises(doe.InputError, match="no workers; start one with: dask worker tcp"):
            replace(SMALL, cluster=cluster.scheduler_address).scores(GRID)


def test_a_worker_without_the_package_is_named():
    with (
        local_cluster(1, preload=['import sys\nsys.modules["doe_np"] = None']) as cluster,
        pytest.raises(doe.InputError, match="a worker of --cluster cannot load doe-np"),
    ):
        replace(SMALL, cluster=cluster.scheduler_address).scores(GRID)


def test_a_worker_with_other_code_is_refused(monkeypatch):
    def digest(package):
        return "ours" if threading.current_thread() is threading.main_thread() else "theirs"

    monkeypatch.setattr(module, "code_digest", digest, raising=False)
    with (
        local_cluster(1, processes=False) as cluster,
        pytest.raises(doe.InputError, match="another version of doe-np"),
    ):
        replace(SMALL, cluster=cluster.scheduler_address).scores(GRID)


def test_a_scheduler_without_the_package_is_named():
    pytest.importorskip("distributed")
    command = [sys.executable, "-c", BARE_SCHEDULER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as scheduler:
        address = scheduler.stdout.readline().decode().strip()
        with pytest.raises(doe.InputError, match="the scheduler of --cluster cannot load doe-np"):
            replace(SMALL, cluster=address).scores(GRID)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("settings --cluster unused", "leave out --cluster"),
        ("placement --corpus unused.txt", "placement reads no text"),
    ],
)
def test_an_option_that_an_experiment_would_ignore_is_refused(line, cause):
    result = CliRunner().invoke(main, f"reproduce {line}")
    assert result.exit_code == 2 and cause in result.stderr


def test_a_cluster_without_dask_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(doe.InputError, match=r"\[cluster\]"):
        replace(SMALL, cluster="unused").scores(GRID)
