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

from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.scripts import Script, read_script
from doe_np.exercises.verdicts import MISSING, SKIPPED, WRONG, Mistake, Result, Verdict
from doe_np.machine.threads import available

MOST_FATAL = 3  # statements outside any function that hang or end the process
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


def check(exercise: Exercise, path: Path, options: Options) -> Result:
    """Judge every part, by the answers in this file or notebook."""
    path, count = path.absolute(), len(exercise.checks.PARTS)
    if not path.is_file():
        return Result(exercise, [Verdict(MISSING, f"There is no {path.name}.")] * count)
    try:
        script = read_script(path)
        script.statements()
    except Mistake as mistake:
        return Result(exercise, [Verdict(WRONG, str(mistake), str(mistake))] * count)
    picture = path.with_name(f"ex{exercise.number:02}_picture.png") if options.draw else None
    verdicts: list[Verdict] = []
    fatal: dict[int, str] = {}
    left_out, printed, is_drawn = [], "", False
    while len(verdicts) < count:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            job = {"number": exercise.number, "path": path, "scratch": scratch, "picture": picture}
            _run(job | {"first_part": len(verdicts), "fatal": list(fatal)}, exercise, options)
            printed += (output := _read(scratch / "printed"))
            reports = [json.loads(line) for line in _read(scratch / "reports").splitlines()]
            ending = _how_it_ended(_read(scratch / "stack"), script, output)
            is_drawn = (scratch / "drawn").exists()
        latest = dict(reports)
        if "left out" in latest:  # the file was run, and then some parts were judged
            left_out = latest["left out"]
            verdicts += [Verdict(*value) for kind, value in reports if kind == "verdict"] + [ending]
            if not options.persists:  # a student would rather hear of an endless loop at once
                verdicts += [Verdict(SKIPPED, "not reached")] * count
        elif reports and len(fatal) < MOST_FATAL:
            fatal[latest["statement"]] = ending.message
        else:
            verdicts += [ending] * count
    reasons, picture = (*fatal.values(), *left_out), picture if is_drawn else None
    return Result(exercise, verdicts[:count], reasons, printed, picture, tuple(fatal))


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
                "NUMBA_NUM_THREADS": str(available()),  # Numba knows nothing of a CPU quota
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
        return file.read(1_000_000)
    return ""


def _how_it_ended(stack: str, script: Script, printed: str) -> Verdict:
    where = script.first_named_in(stack)
    if stack.startswith("Timeout") and re.search(r" in (slips_behind|locate)\n", stack):
        return Verdict(WRONG, "It is wrong. The checker needs a longer --time-limit to find why.")
    if stack.startswith("Timeout"):
        advice = "Does a loop never end? If the machine is just slow, raise --time-limit."
        return Verdict(WRONG, f"{where}Still running when time ran out. {advice}", "timeout")
    if stack:
        advice = "In compiled code, look for an index out of bounds."
        return Verdict(WRONG, f"{where}Python itself crashed. {advice}", "Python crashed")
    message = f"{where}Python stopped with no verdict. {printed.strip()[-200:]}"
    return Verdict(WRONG, message, "it ended the checker's process")
