import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import doe_np as doe
from doe_np.machine.team import NO_PART, Team, mark_done, take_part
from doe_np.machine.threads import available, in_order, usable

FORKING = """
import multiprocessing, numba, doe_np as doe

@numba.njit(parallel=True)
def own_prange():
    total = 0
    for number in numba.prange(100):
        total += number
    return total

def bits():
    model = doe.train(tree, epochs=2, progress=False)
    return model.means.tobytes(), model.threshold

tree = doe.Hierarchy.from_edges((i, i // 3) for i in range(1, 4000))
own_prange()
parents = bits()
child = multiprocessing.get_context("fork").Process(target=lambda: exit(bits() != parents))
child.start(); child.join(); print(len(tree.closure) > 20_000, child.exitcode)
"""


def assert_same_bits(one, other):
    for field in ("means", "log_variances", "losses", "threshold"):
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field))


@pytest.mark.parametrize("preset", [None, "paper-kl"])
def test_any_number_of_threads_gives_the_same_bits(animals, preset, monkeypatch):
    helpers, help_out = set(), Team._help
    monkeypatch.setattr(
        Team, "_help", lambda *a: helpers.add(threading.get_ident()) or help_out(*a)
    )
    monkeypatch.setattr("doe_np.machine.threads.available", lambda: 5)
    alone = doe.train(animals, preset=preset, epochs=2, threads=1, progress=False)
    assert not helpers
    for count in (2, 5):
        shared = doe.train(animals, preset=preset, epochs=2, threads=count, progress=False)
        assert_same_bits(alone, shared)
    assert len(helpers) > 1


def test_a_containers_cpu_quota_limits_the_threads(monkeypatch):
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr("joblib.externals.loky.backend.context._cpu_count_cgroup", lambda cores: 3)
    assert (available(), usable(None), usable(8), usable(2)) == (3, 3, 3, 2)


def test_two_python_threads_can_train_at_once(animals):
    def train(_=None):
        return doe.train(animals, preset="paper-kl", epochs=2, progress=False)

    alone = train()
    with ThreadPoolExecutor(2) as pool:
        for model in pool.map(train, range(2)):
            assert_same_bits(alone, model)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_gives_its_parents_bits_after_the_parents_own_prange(python):
    assert python("-c", FORKING) == "True 0\n"


def test_ctrl_c_in_the_middle_of_an_epoch_leaves_no_thread_running(animals, monkeypatch):
    def loss(divergences, source):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return 0.0, np.ones_like(divergences)

    steps, before = iter(range(40)), set(threading.enumerate())
    monkeypatch.setattr("doe_np.machine.threads.available", lambda: 3)
    with pytest.raises(KeyboardInterrupt):
        doe.train(animals, loss=loss, progress=False)
    for thread in set(threading.enumerate()) - before:
        if not thread.daemon:  # the progress bars have one that is
            thread.join(10)
            assert not thread.is_alive()


@doe.kernel
def add_up_the_job_before(shift, table, fails):
    while True:
        job, part = take_part(shift)
        if part == NO_PART:
            return
        if fails:
            raise ZeroDivisionError
        for other in range(table.shape[1]):
            table[job + 1, part] += table[job, other] % 1009
        mark_done(shift)


def test_a_job_starts_when_the_last_has_ended_and_each_part_runs_once():
    table, expected = np.zeros((2, 20_001, 6), np.int64)
    table[0] = expected[0] = 1
    for job in range(20_000):
        expected[job + 1] = np.sum(expected[job] % 1009)
    with (
        ThreadPoolExecutor(3) as pool,
        Team(add_up_the_job_before, 6, [(table, False)] * 4, pool) as team,
    ):
        team.finish(7)
        assert table[7].all() and not table[8].any()
        team.finish(20_000)
    np.testing.assert_array_equal(table, expected)


def test_an_error_in_a_helper_reaches_the_leader():
    table = np.zeros((100_001, 6), np.int64)
    with ThreadPoolExecutor(1) as pool, pytest.raises(ZeroDivisionError):
        for _ in range(1000):  # until the helper has had a turn
            with Team(add_up_the_job_before, 6, [(table, False), (table, True)], pool) as team:
                team.finish(100_000)


@pytest.mark.parametrize("threads", [1, 3])
def test_work_comes_back_in_order_and_little_is_begun_early(threads):
    begun = []
    for item in in_order(lambda item: begun.append(item) or item, range(50), threads):
        assert len(begun) <= item + 2 * threads
    assert list(in_order(str, range(50), threads)) == list(map(str, range(50)))
