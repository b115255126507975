"""What the checker can say of an answer, and how that is put to a student."""

import io
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from doe_np.exercises.catalogue import Exercise

PASSED, WRONG, NOT_STARTED, SKIPPED = "passed", "wrong", "not started", "skipped"
BORROWED, MISSING = "borrowed", "missing"
WIDTH, MOST_PRINTED = 100, 1000


class Mistake(Exception):
    """The answer is wrong. The message is for the student."""


class Skipped(Exception):
    """This part cannot be judged as the checker was run. The message says how it can be."""


class Verdict(NamedTuple):
    status: str
    message: str = ""
    flag: str = ""  # why a person who is marking should look at it


class Result(NamedTuple):
    exercise: Exercise
    verdicts: list[Verdict]  # one for each part
    left_out: tuple[str, ...] = ()  # lines that could not be run, each with the reason
    printed: str = ""
    picture: Path | None = None
    fatal: tuple[int, ...] = ()  # the places of statements that hang or end the process

    @property
    def status(self) -> str:
        found = {verdict.status for verdict in self.verdicts}
        if len(found) == 1:
            return found.pop()
        if worst := [status for status in (WRONG, BORROWED) if status in found]:
            return worst[0]
        return "unfinished" if NOT_STARTED in found else "right so far"

    @property
    def passed(self) -> bool:
        return self.status == PASSED


class Brief(io.StringIO):
    """Passes on only the start of what is printed: a function may be called thousands of times."""

    def __init__(self, pass_on: Callable[[str], object]) -> None:
        super().__init__()
        self.pass_on, self.left = pass_on, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.left > 0:
            self.pass_on(text[: self.left])
        self.left -= len(text)
        return len(text)


def in_words(result: Result) -> str:
    exercise, verdicts = result.exercise, result.verdicts
    lines = [f"Exercise {exercise.number}, {exercise.title}: {result.status}"]
    if len(set(verdicts)) == 1 and result.status == WRONG:
        lines.append(_indented(verdicts[0].message, 4))
    elif result.status not in (NOT_STARTED, MISSING):
        for place, part in enumerate(exercise.checks.PARTS):
            lines.append(_of_part(part.name, verdicts[place], verdicts[:place]))
    for reason in result.left_out:
        if not any(reason in verdict.message for verdict in verdicts):
            lines += ["This could not be run, and was left out:", _indented(reason, 4)]
    if printed := result.printed.strip().splitlines()[:10]:
        lines += ["Your code printed this, and perhaps more:"]
        lines += [_indented("\n".join(printed), 4)]
    return "\n".join(lines)


def _of_part(name: str, verdict: Verdict, earlier: list[Verdict]) -> str:
    status, message, flag = verdict
    line = f"  {status.upper() if status in (WRONG, BORROWED) else status:<11}  {name}"
    if status in (PASSED, SKIPPED):
        remarks = "; ".join(filter(None, [message, flag and f"a marker will be told that {flag}"]))
        return textwrap.fill(
            line + f": {remarks}" * bool(remarks), WIDTH, subsequent_indent=" " * 15
        )
    if message and verdict in earlier:
        return f"{line}: as above"
    return line + f"\n{_indented(message, 15)}" * bool(message)


def _indented(text: str, spaces: int) -> str:
    lines = (line for part in text.splitlines() for line in textwrap.wrap(part, WIDTH - spaces))
    return textwrap.indent("\n".join(lines), " " * spaces)
