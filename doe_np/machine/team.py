"""Threads for jobs that take microseconds, where waking a sleeping thread would cost as much.

A team works through a list of jobs, each in the same number of parts. The parts of one job may run
side by side, and a job starts when the one before has ended. Threads stay in compiled code, and
watch a few counters. Each takes the same parts of every job if it can, since their data is in its
cache. Every thread runs a kernel of this shape:

    @sharing_kernel
    def work(shift, *arguments):
        while True:
            job, part = take_part(shift)
            if part == NO_PART:
                return
            ...
            mark_done(shift)

No part waits for a particular thread. If a helper is busy, or has lost its core to another program,
the leader does its share. Who does a part changes nothing, since all run the same machine code.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

import numpy as np

from doe_np.machine.compiler import sharing_kernel
from doe_np.machine.instructions import give_way, load, swap_if
from doe_np.support.arrays import Ints

# The counters: parts done, jobs allowed, whether to stop, and how often each part has been taken.
APART = 16  # so that each is on cache lines of its own
DONE, ALLOWED, STOPPED, TAKEN = (APART * place for place in range(4))
SPINS_BEFORE_GIVING_WAY = 2000  # a microsecond or two
NO_PART = UNTIL_STOPPED = -1


class Shift(NamedTuple):
    """What one thread needs in order to find its work."""

    counters: Ints  # shared by the team
    preference: Ints  # every part, in the order in which this thread tries them
    jobs: int  # the leader returns when this many have ended; a helper has UNTIL_STOPPED


class Team:
    """Threads that run `work(shift, *arguments)`. Use it in a `with` statement.

    `arguments` has a tuple for each thread, the leader's first. `pool` lends the others.
    """

    def __init__(
        self,
        work: Callable[..., None],
        parts: int,
        arguments: Sequence[tuple[Any, ...]],
        pool: Executor,
    ) -> None:
        self._work, self._counters = work, np.zeros(TAKEN + APART * parts, np.int64)
        self._arguments = arguments[:parts]  # any further thread would only spin
        threads = len(self._arguments)
        self._preferences = [_preference(thread, threads, parts) for thread in range(threads)]
        self.finish(0)  # compiles, where Ctrl-C can reach it
        self._helpers = [pool.submit(self._help, thread) for thread in range(1, threads)]

    def finish(self, jobs: int) -> None:
        """Let the first `jobs` run, take part in them, and return when they have ended."""
        self._work(Shift(self._counters, self._preferences[0], jobs), *self._arguments[0])
        if self._counters[STOPPED]:
            for helper in self._helpers:
                helper.result()  # raises what stopped it

    def _help(self, thread: int) -> None:
        shift = Shift(self._counters, self._preferences[thread], UNTIL_STOPPED)
        try:
            self._work(shift, *self._arguments[thread])
        finally:
            self._counters[STOPPED] = 1  # or, after an error, the leader would wait for ever

    def __enter__(self) -> "Team":
        return self

    def __exit__(self, *exception: object) -> None:
        self._counters[STOPPED] = 1
        for helper in self._helpers:
            helper.cancel()


def _preference(thread: int, threads: int, parts: int) -> Ints:
    """List a thread's own parts, and then the others', from the end that they will reach last."""
    others = [part for part in reversed(range(parts)) if part % threads != thread]
    return np.array([*range(thread, parts, threads), *others], np.int64)


@sharing_kernel
def take_part(shift: Shift) -> tuple[int, int]:
    """Wait for a part that no thread has taken, and return its job and its number, or NO_PART."""
    counters, preference, jobs = shift
    allowed = load(counters, ALLOWED)
    if jobs > allowed:
        swap_if(counters, ALLOWED, allowed, jobs)
    spins, job_all_taken = 0, -1
    while not load(counters, STOPPED):
        job = load(counters, DONE) // len(preference)
        if job == jobs:
            break
        if job == job_all_taken or job >= load(counters, ALLOWED):
            spins += 1
            if spins % SPINS_BEFORE_GIVING_WAY == 0:
                give_way()
            continue
        for part in preference:
            taken = TAKEN + APART * part
            if load(counters, taken) == job and swap_if(counters, taken, job, job + 1):
                return job, part
        job_all_taken = job
    return NO_PART, NO_PART


@sharing_kernel
def mark_done(shift: Shift) -> None:
    """Count one more part as done. All that it wrote can then be seen by the other threads."""
    done = load(shift.counters, DONE)
    while not swap_if(shift.counters, DONE, done, done + 1):
        done = load(shift.counters, DONE)
