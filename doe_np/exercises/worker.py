"""The process in which a student's code runs. It writes each verdict as soon as it has it."""

import faulthandler
import io
import json
import os
import sys
import threading
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doe_np.exercises.answers import Answers, Mistake, Part, Skipped
from doe_np.exercises.catalogue import EXERCISES
from doe_np.support.errors import InputError

PASSED, WRONG, NOT_STARTED, SKIPPED = "passed", "wrong", "not started", "skipped"
MOST_PRINTED = 1000


class Verdict(NamedTuple):
    status: str
    message: str = ""


def judge(part: Part, answers: Answers) -> Verdict:
    answers.rng = np.random.default_rng(answers.seed)  # so that no part's cases hang on another's
    try:
        return Verdict(PASSED, part.check(answers) or "")
    except NotImplementedError:
        return Verdict(NOT_STARTED)
    except Skipped as reason:
        return Verdict(SKIPPED, str(reason))
    except Mistake as mistake:
        return Verdict(WRONG, str(mistake))
    except Exception as error:  # an answer of a kind that the check did not foresee
        return Verdict(WRONG, f"The checker could not use your answer: {error!r:.200}")


class _Brief(io.StringIO):
    """Passes on only the start of what is printed: a function may be called thousands of times."""

    left = MOST_PRINTED

    def write(self, text: str) -> int:
        if self.left > 0:
            os.write(1, text[: self.left].encode("utf-8", "replace"))
        self.left -= len(text)
        return len(text)


def _no_debugger(*args: object, **kwargs: object) -> None:
    raise BdbQuit  # with no terminal, what pdb does differs between versions of Python


def main(job: dict[str, Any]) -> None:
    exercise, folder, scratch = (
        EXERCISES[job["number"] - 1],
        Path(job["folder"]),
        Path(job["scratch"]),
    )
    parts = exercise.checks.PARTS[job["first_part"] :]
    os.chdir(folder)
    sys.path.append(str(folder))  # last, so that a student's random.py hides nothing of Python's
    sys.dont_write_bytecode = True
    if job["seconds"]:
        sys.stdout = sys.stderr = _Brief()
        sys.breakpointhook = _no_debugger
    with (scratch / "stack").open("w") as stack, (scratch / "verdicts").open("w") as verdicts:
        faulthandler.enable(stack)

        def time_out() -> None:
            print("Timeout", file=stack, flush=True)
            faulthandler.dump_traceback(stack)
            os._exit(1)

        @contextmanager
        def limited(patience: int) -> Iterator[None]:
            timer = threading.Timer(seconds := patience * (job["seconds"] or 0), time_out)
            if seconds:
                timer.daemon = True
                timer.start()
                # This one needs no help from Python, so it ends even a compiled loop. It comes
                # second because it reads a running stack, and so can miss the student's line.
                faulthandler.dump_traceback_later(seconds + 0.5, file=stack, exit=True)
            try:
                yield
            finally:
                timer.cancel()
                faulthandler.cancel_dump_traceback_later()

        def report(value: object) -> None:
            print(json.dumps(value), file=verdicts, flush=True)

        try:
            with limited(1):
                answers = Answers(folder / exercise.file, job["seed"], job["rerun"])
        except (Mistake, NotImplementedError, Skipped) as mistake:
            report(str(mistake) or "The file calls a function that is not written yet.")
            return
        report(None)
        for part in parts:
            with limited(part.patience):
                report(judge(part, answers))
        if job["picture"] and hasattr(exercise.checks, "draw"):
            from doe_np.plots.pages import save_figure

            # A fault in the answer has been reported already. The first picture finds the fonts.
            with suppress(Mistake, NotImplementedError, Skipped, InputError), limited(12):
                save_figure(exercise.checks.draw(answers), job["picture"])
                (scratch / "drawn").touch()
