"""Grading a folder of submissions. It runs their code with your rights, so use a container."""

import csv
import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed

from doe_np.exercises.catalogue import Exercise
from doe_np.exercises.handout import has_exercises
from doe_np.exercises.runner import MISSING, Options, check
from doe_np.exercises.worker import PASSED, Verdict
from doe_np.support.errors import InputError
from doe_np.support.files import written_atomically
from doe_np.support.spreadsheets import as_text_cell

Grade = dict[str, Any]
CLUTTER = (".*", "__pycache__", "__MACOSX", "venv")


def submissions_in(folder: Path) -> list[Path]:
    """All that is in the folder and not hidden. A stray file is reported, and not skipped."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    if has_exercises(folder):
        raise InputError(f"{folder} is one submission; give the folder that holds them all")
    found = [path for path in sorted(folder.iterdir()) if not any(map(path.match, CLUTTER))]
    if not found:
        raise InputError(f"{folder} is empty; it should hold a folder or a .zip for each student")
    return found


def grade_all(
    submissions: Sequence[Path], exercises: Sequence[Exercise], options: Options, jobs: int | None
) -> Iterator[Grade]:
    work = (delayed(grade)(submission, exercises, options) for submission in submissions)
    return Parallel(jobs or -1, prefer="threads", return_as="generator")(work)


def grade(submission: Path, exercises: Sequence[Exercise], options: Options) -> Grade:
    """Check a copy, so that a student's code does not alter what was handed in."""
    problem, verdicts = None, {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            folder = _unpacked(submission, Path(scratch) / "copy")
            verdicts = {each: check(each, folder, options).verdicts for each in exercises}
        except Exception as error:  # whatever one submission does, the others are still graded
            problem = str(error) or repr(error)
    checks = [
        {"exercise": each.number, "check": part.name, "possible": part.points}
        | {"points": part.points * (verdict.status == PASSED), **verdict._asdict()}
        for each in exercises
        for part, verdict in zip(
            each.checks.PARTS,
            verdicts.get(each, [Verdict(MISSING)] * len(each.checks.PARTS)),
            strict=True,
        )
    ]
    totals = {name: sum(one[name] for one in checks) for name in ("points", "possible")}
    return {"submission": submission.name, **totals, "problem": problem, "checks": checks}


def _unpacked(submission: Path, copy: Path) -> Path:
    """The one folder of the copy that has exercises in it."""
    if submission.is_dir():
        shutil.copytree(submission, copy, symlinks=True, ignore=shutil.ignore_patterns(*CLUTTER))
    elif zipfile.is_zipfile(submission):
        with zipfile.ZipFile(submission) as archive:
            archive.extractall(copy)
    else:
        raise InputError("it is neither a folder nor a whole .zip file")
    folders = [
        folder
        for folder in sorted({path.parent for path in copy.rglob("ex*.py")})
        if has_exercises(folder)
        and not any(p.startswith(".") for p in folder.relative_to(copy).parts)
    ]
    if len(folders) != 1:
        found = " and ".join(folder.relative_to(copy).as_posix() for folder in folders)
        raise InputError(
            f"it has exercises in {found}; keep one" if found else "it has no exercises"
        )
    return folders[0]


def write_grades(grades: Sequence[Grade], seed: int, as_json: Path, as_csv: Path) -> None:
    """Every check and its message as JSON, and a row for each student as CSV."""
    with written_atomically(as_json) as file:
        file.write(json.dumps({"seed": seed, "submissions": grades}, indent=1).encode())
    numbers = list(dict.fromkeys(one["exercise"] for one in grades[0]["checks"]))
    table = csv.writer(text := io.StringIO())
    table.writerow(
        ["submission", *(f"ex{n:02}" for n in numbers), "points", "possible", "to review"]
    )
    for each in grades:
        points = [sum(c["points"] for c in each["checks"] if c["exercise"] == n) for n in numbers]
        # These carry no points, so a failure would not otherwise show.
        gates = [c for c in each["checks"] if not c["possible"] and c["status"] != PASSED]
        review = each["problem"] or "; ".join(
            f"{c['exercise']} {c['check']}: {c['status']}" for c in gates
        )
        name = as_text_cell(each["submission"])
        table.writerow([name, *points, each["points"], each["possible"], as_text_cell(review)])
    with written_atomically(as_csv) as file:
        file.write(
            text.getvalue().encode("utf-8-sig", "replace")
        )  # the mark tells Excel it is UTF-8
