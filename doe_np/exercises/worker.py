"""The process in which a student's code runs. It writes each verdict as soon as it has it."""

import faulthandler
import json
import os
import sys
import threading
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from doe_np.exercises.answers import Answers
from doe_np.exercises.catalogue import EXERCISES
from doe_np.exercises.verdicts import Brief, Mistake, Skipped
from doe_np.support.errors import InputError


def _no_debugger(*args: object, **kwargs: object) -> None:
    raise BdbQuit  # with no terminal, what pdb does differs between versions of Python


def main(job: dict[str, Any]) -> None:
    exercise, path, scratch = EXERCISES[job["number"] - 1], Path(job["path"]), Path(job["scratch"])
    parts = exercise.checks.PARTS[job["first_part"] :]
    os.chdir(path.parent)
    sys.path.append(str(path.parent))  # last, so that a student's random.py hides nothing
    sys.dont_write_bytecode = True
    if job["seconds"]:
        sys.stdout = sys.stderr = Brief(lambda text: os.write(1, text.encode("utf-8", "replace")))
        sys.breakpointhook = _no_debugger
    with (scratch / "stack").open("w") as stack, (scratch / "reports").open("w") as reports:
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

        def report(kind: str, value: object) -> None:
            print(json.dumps([kind, value]), file=reports, flush=True)

        answers = Answers.awaiting(path, job["seed"], job["rerun"])
        for place, statement in enumerate(answers.script.statements(exercise)):
            if place not in job["fatal"]:
                report("statement", place)
                with limited(1):
                    answers.execute(statement)
        report("left out", answers.left_out)
        for part in parts:
            with limited(part.patience):
                report("verdict", answers.judge(part))
        if job["picture"] and hasattr(exercise.checks, "draw"):
            from doe_np.plots.pages import save_figure

            # A fault in the answer has been reported already. The first picture finds the fonts.
            with suppress(Mistake, NotImplementedError, Skipped, InputError), limited(12):
                save_figure(exercise.checks.draw(answers), job["picture"])
                (scratch / "drawn").touch()
