"""Threads for jobs that take microseconds, where waking a sleeping thread would cost as much.

A relay is a list of jobs, each in the same number of parts. The parts of one job may run side by
side, and a job starts when the one before has ended. Threads stay in compiled code, and watch a
few counters. Each takes the same parts of every job if it can, since their data is in its cache.

No part waits for a particular thread. If a helper is busy, or has lost its core to another program,
the leader does its share. Who does a part changes nothing, since all run the same machine code.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from doe_np.machine.compiler import kernel, specialised
from doe_np.machine.instructions import give_way, load, swap_if
from doe_np.support.arrays import Ints

# The counters: parts done, jobs allowed, whether to stop, and how often each part has been taken.
APART = 16  # so that each is on cache lines of its own
DONE, ALLOWED, STOPPED, TAKEN = (APART * place for place in range(4))
SPINS_BEFORE_GIVING_WAY = 2000  # a microsecond or two


class Relay:
    """Runs `part_kernel(job, part, arguments)`. Use it in a `with` statement.

    `arguments` has a tuple for each thread, the leader's first. `pool` lends the others.
    """

    def __init__(
        self,
        part_kernel: Callable[..., None],
        parts: int,
        arguments: Sequence[tuple[Any, ...]],
        pool: Executor,
    ) -> None:
        self._work = specialised(_take_parts, do_part=part_kernel)
        self._counters = np.zeros(TAKEN + APART * parts, np.int64)
        arguments = arguments[:parts]  # any further thread would only spin
        self._own, *others = [
            (_preference(thread, len(arguments), parts), theirs)
            for thread, theirs in enumerate(arguments)
        ]
        self.finish(0)  # compiles, where Ctrl-C can reach it
        self._helpers = [pool.submit(self._help, *theirs) for theirs in others]

    def finish(self, jobs: int) -> None:
        """Let the first `jobs` run, take part in them, and return when they have ended."""
        if not self._work(self._counters, jobs, *self._own):
            for helper in self._helpers:
                helper.result()  # raises what stopped it

    def _help(self, order: Ints, arguments: tuple[Any, ...]) -> None:
        try:
            self._work(self._counters, -1, order, arguments)
        finally:
            self._counters[STOPPED] = 1  # or, after an error, the leader would wait for ever

    def __enter__(self) -> "Relay":
        return self

    def __exit__(self, *exception: object) -> None:
        self._counters[STOPPED] = 1
        for helper in self._helpers:
            helper.cancel()


def _preference(thread: int, threads: int, parts: int) -> Ints:
    """A thread's own parts, and then the others', from the end that they will reach last."""
    others = [part for part in reversed(range(parts)) if part % threads != thread]
    return np.array([*range(thread, parts, threads), *others], np.int64)


def do_part(job: int, part: int, arguments: tuple[Any, ...]) -> None:
    """Stands for the kernel that a relay is given."""


@kernel
def _take_parts(counters: Ints, jobs: int, order: Ints, arguments: tuple[Any, ...]) -> bool:
    """Work until `jobs` have ended, or for a helper, which has -1, until it is stopped."""
    if jobs >= 0:
        swap_if(counters, ALLOWED, load(counters, ALLOWED), jobs)
    spins, last_job = 0, -1
    while not load(counters, STOPPED):
        job = load(counters, DONE) // len(order)
        if job == jobs:
            return True
        if job == last_job or job >= load(counters, ALLOWED):
            spins += 1
            if spins % SPINS_BEFORE_GIVING_WAY == 0:
                give_way()
            continue
        for part in order:
            taken = TAKEN + APART * part
            if load(counters, taken) == job and swap_if(counters, taken, job, job + 1):
                do_part(job, part, arguments)
                done = load(counters, DONE)
                while not swap_if(counters, DONE, done, done + 1):
                    done = load(counters, DONE)
        spins, last_job = 0, job
    return False
