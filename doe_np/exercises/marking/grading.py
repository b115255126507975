"""Points for each submission, and what a person should look at."""

import csv
import io
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.checks.variant import WHOSE
from doe_np.exercises.marking.submissions import Submission, copy_of, files_for
from doe_np.exercises.runner import Options, check
from doe_np.exercises.verdicts import MISSING, NOT_STARTED, PASSED, SKIPPED, Result, Verdict
from doe_np.support.files import written_atomically
from doe_np.support.spreadsheets import as_text_cell

Grade = dict[str, Any]
UNCHECKED = Verdict(SKIPPED, "Grading was stopped before this was checked. Does a loop never end?")


def grade_all(
    submissions: Sequence[Submission],
    exercises: Sequence[Exercise],
    options: Options,
    jobs: int | None,
) -> Iterator[Grade]:
    work = (delayed(grade)(submission, exercises, options) for submission in submissions)
    return Parallel(jobs or -1, prefer="threads", return_as="generator")(work)


def grade(
    submission: Submission,
    exercises: Sequence[Exercise],
    options: Options,
    on_progress: Callable[[Grade], None] = lambda so_far: None,
) -> Grade:
    """Grade one submission. `on_progress` gets the grade so far: first, and after each exercise."""
    results = {each: _alike(each, UNCHECKED) for each in exercises}
    flags = {each: [f"{each.number}: not checked"] for each in exercises}
    on_progress(_summary(submission, results, flags))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            chosen = files_for(exercises, copy_of(submission, Path(scratch) / "copy"))
            # In this order, being stopped costs a student the fewest points.
            for each in sorted(exercises, key=_points_for_its_time, reverse=True):
                path, doubts = chosen[each]
                result = check(each, path, options) if path else _alike(each, Verdict(MISSING))
                results[each], flags[each] = result, doubts + _flags(result)
                on_progress(_summary(submission, results, flags))
        except Exception as error:  # whatever one submission does, the others are still graded
            for each in exercises:
                if UNCHECKED in results[each].verdicts:
                    results[each], flags[each] = _alike(each, Verdict(MISSING)), []
            return _summary(submission, results, flags, problem=str(error) or repr(error))
    return _summary(submission, results, flags)


def _alike(exercise: Exercise, verdict: Verdict) -> Result:
    """Return a result with this verdict for every part."""
    return Result(exercise, [verdict] * len(exercise.checks.PARTS))


def _points_for_its_time(exercise: Exercise) -> float:
    parts = exercise.checks.PARTS
    return sum(part.points for part in parts) / sum(part.patience for part in parts)


def _summary(
    submission: Submission,
    results: dict[Exercise, Result],
    flags: dict[Exercise, list[str]],
    problem: str | None = None,
) -> Grade:
    checks: list[dict[str, Any]] = [
        {"exercise": each.number, "check": part.name, "possible": part.points}
        | {"points": part.points * (status == PASSED), "status": status, "message": message}
        for each, result in results.items()
        for part, (status, message, _) in zip(each.checks.PARTS, result.verdicts, strict=True)
    ]
    totals = {name: sum(one[name] for one in checks) for name in ("points", "possible")}
    review = {"problem": problem, "flags": list(dict.fromkeys(chain(*flags.values())))}
    return {"submission": submission.name, **totals, **review, "checks": checks}


def _flags(result: Result) -> list[str]:
    number = result.exercise.number
    flags = [
        f"{number}: left out {reason.replace(chr(10), ', for ')}" for reason in result.left_out
    ]
    if result.status in (MISSING, NOT_STARTED):
        return [*flags, f"{number}: no answer was found"]
    for part, (status, _, flag) in zip(result.exercise.checks.PARTS, result.verdicts, strict=True):
        if flag:
            flags.append(f"{number} {part.name}: {flag}")
        elif not part.points and status != PASSED:  # with no points, it would not otherwise show
            flags.append(f"{number} {part.name}: {status}")
    return flags


def student_id(one: Grade) -> str | None:
    """The id that chose this submission's variant of exercise 14."""
    messages = (each["message"] for each in one["checks"] if each["check"] == "student_id")
    return next((each.removeprefix(WHOSE) for each in messages if each.startswith(WHOSE)), None)


def flag_shared_ids(grades: Sequence[Grade]) -> None:
    owners = defaultdict(list)
    for each in grades:
        owners[student_id(each)].append(each)
    for student, sharing in owners.items():
        for each in sharing if student and len(sharing) > 1 else []:
            each["flags"].append(f"14: {len(sharing)} submissions have the id {student}")


def write_grades(grades: Sequence[Grade], seed: int, as_json: Path, as_csv: Path) -> None:
    """Every check and its message as JSON, and a row for each student as CSV."""
    with written_atomically(as_json) as file:
        file.write(json.dumps({"seed": seed, "submissions": grades}, indent=1).encode())
    numbers = list(dict.fromkeys(one["exercise"] for one in grades[0]["checks"]))
    has_ids = any(map(student_id, grades))
    table = csv.writer(text := io.StringIO())
    titles = ["submission", *(f"ex{n:02}" for n in numbers), "points", "possible", "to review"]
    table.writerow(titles + ["student id"] * has_ids)
    for each in grades:
        points = [sum(c["points"] for c in each["checks"] if c["exercise"] == n) for n in numbers]
        review = each["problem"] or "; ".join(each["flags"])
        row = [each["submission"], *points, each["points"], each["possible"], review]
        row += [student_id(each) or ""] * has_ids
        table.writerow(as_text_cell(cell) if isinstance(cell, str) else cell for cell in row)
    with written_atomically(as_csv) as file:
        # The mark at the start tells Excel that it is UTF-8.
        file.write(text.getvalue().encode("utf-8-sig", "replace"))
