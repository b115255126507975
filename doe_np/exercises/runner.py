"""Checking one exercise. A student's code runs in another process, which may crash or hang."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

from doe_np.exercises.answers import at
from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.worker import NOT_STARTED, SKIPPED, WRONG, Verdict

MISSING = "missing"
SECONDS = 10.0  # a part takes a tenth of a second, but a slow laptop may take this to import Numba
LAUNCH = (
    "import json, sys; sys.path.append(sys.argv[1]); from doe_np.exercises.worker import main; "
    "main(json.loads(sys.argv[2]))"
)


class Options(NamedTuple):
    seed: int = 0
    seconds: float | None = SECONDS  # with None, the student's code also gets the terminal
    jit: bool | None = None
    rerun: bool = False
    draw: bool = False
    persists: bool = False  # whether a part that ends the process leaves the rest to a new one


class Result(NamedTuple):
    exercise: Exercise
    verdicts: list[Verdict]  # one for each part
    printed: str = ""
    picture: Path | None = None

    @property
    def status(self) -> str:
        found = {verdict.status for verdict in self.verdicts}
        if len(found) == 1:
            return found.pop()
        return WRONG if WRONG in found else "unfinished" if NOT_STARTED in found else "right so far"


def check(exercise: Exercise, folder: Path, options: Options) -> Result:
    """Judge every part."""
    path, parts = folder.resolve() / exercise.file, exercise.checks.PARTS
    if not path.is_file():
        return Result(exercise, [Verdict(MISSING, f"There is no {exercise.file}.")] * len(parts))
    picture = path.with_name(f"ex{exercise.number:02}_picture.png") if options.draw else None
    verdicts: list[Verdict] = []
    printed, is_drawn = "", False
    while len(verdicts) < len(parts):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            job = {"number": exercise.number, "folder": path.parent, "scratch": scratch}
            _run(job | {"first_part": len(verdicts), "picture": picture}, exercise, options)
            printed += (output := _read(scratch / "printed"))
            lines = [json.loads(line) for line in _read(scratch / "verdicts").splitlines()]
            ending = Verdict(WRONG, _how_it_ended(_read(scratch / "stack"), path, output))
            is_drawn = (scratch / "drawn").exists()
        if not lines or lines[0]:  # the file itself could not be run
            verdicts += [Verdict(WRONG, lines[0]) if lines else ending] * len(parts)
        else:
            verdicts += [*(Verdict(*line) for line in lines[1:]), ending]
        if not options.persists:  # a student would rather hear of an endless loop at once
            verdicts += [Verdict(SKIPPED, "not reached")] * len(parts)
    return Result(exercise, verdicts[: len(parts)], printed, picture if is_drawn else None)


def _run(job: dict[str, Any], exercise: Exercise, options: Options) -> None:
    jit = exercise.compiles if options.jit is None else options.jit
    package = Path(__file__).parents[2]
    order = json.dumps(job | options._asdict(), default=str)
    has_terminal = options.seconds is None
    # The worker times itself. This limit is for code that stops it from doing so.
    patience = 20 + sum(part.patience for part in exercise.checks.PARTS)
    output = nullcontext() if has_terminal else (job["scratch"] / "printed").open("wb")
    with output as file, suppress(subprocess.TimeoutExpired):
        subprocess.run(
            [sys.executable, "-c", LAUNCH, str(package), order],
            cwd=job["scratch"],
            env=os.environ
            | {
                "NUMBA_DISABLE_JIT": "0" if jit else "1",
                "PYTHONHASHSEED": "0",
                "MPLBACKEND": "agg",
            },
            stdin=None if has_terminal else subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            timeout=options.seconds and patience * options.seconds,
        )


def _read(path: Path) -> str:
    with suppress(FileNotFoundError), path.open(encoding="utf-8", errors="replace") as file:
        return file.read(100_000)
    return ""


def _how_it_ended(stack: str, path: Path, printed: str) -> str:
    line = re.search(rf'{re.escape(path.name)}", line (\d+)', stack)
    where = at(path, int(line[1]) if line else None)
    if stack.startswith("Timeout"):
        return (
            f"{where}Still running when time ran out. Does a loop never end? If the machine is "
            "just slow, raise --time-limit."
        )
    if stack:
        return f"{where}Python itself crashed. In compiled code, look for an index out of bounds."
    return f"{where}Python stopped with no verdict. {printed.strip()[-200:]}"
