"""A bundle for Gradescope's autograder, and what runs inside it.

Gradescope unpacks the bundle into /autograder/source, and runs setup.sh once. For each student it
fills /autograder/submission, runs run_autograder, and reads /autograder/results/results.json.

An autograder that reaches Gradescope's timeout scores 0, whatever it has written. So ours stops
itself sooner, and keeps results.json current for that moment.
"""

import json
import time
import zipfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from doe_np.exercises.catalogue import Exercise, chosen
from doe_np.exercises.marking.grading import Grade, grade, student_id
from doe_np.exercises.marking.submissions import Submission
from doe_np.exercises.runner import Options
from doe_np.exercises.verdicts import PASSED
from doe_np.support.checks import whole_number
from doe_np.support.files import PathLike, make_folder, written_atomically

PACKAGE = Path(__file__).parents[2]
MOST_MINUTES = 40  # the longest timeout that Gradescope allows
SHARE_OF_TIMEOUT = 0.9  # the rest is for Gradescope's own work, before and after
SETUP = """\
#!/usr/bin/env bash
# Gradescope's own harness uses the system's Python, so ours gets an environment to itself.
set -euo pipefail
cd "$(dirname "$0")"
[ -f requirements.txt ] || cd /autograder/source
if ! python3 -m venv venv; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
  python3 -m venv --clear venv
fi
venv/bin/pip install -r requirements.txt
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
[ -d submission ] || cd "$(dirname "$0")"
export PATH="$PWD/source/venv/bin:$PATH" PYTHONPATH="$PWD/source"
# If this is stopped, the results so far stand.
timeout {seconds} python3 -c 'from doe_np.exercises.marking.gradescope import run; run()' ||
  [ -f results/results.json ]
"""


def write_bundle(
    path: PathLike, exercises: Sequence[Exercise], options: Options, minutes: int
) -> None:
    """Write the bundle, for an assignment whose timeout is `minutes`.

    It carries this very copy of the package, and so marks as `grade` does here.
    """
    seconds = round(SHARE_OF_TIMEOUT * 60 * whole_number("--timeout", minutes, 1, MOST_MINUTES))
    needs = [each for each in metadata.requires("doe-np") or [] if "extra ==" not in each]
    numbers = [str(each.number) for each in exercises]
    version = metadata.version("doe-np")
    settings = {"exercises": numbers, "options": options._asdict()}
    texts = {
        "setup.sh": SETUP,
        "run_autograder": RUN.format(seconds=seconds),
        "requirements.txt": "\n".join(needs) + "\n",
        "settings.json": json.dumps(settings, indent=1),
        # This is how Python finds the version of a package.
        f"doe_np-{version}.dist-info/METADATA": f"Name: doe-np\nVersion: {version}\n",
    }
    files = [each for each in sorted(PACKAGE.rglob("*")) if "__pycache__" not in each.parts]
    with (
        written_atomically(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle,
    ):
        for name, text in texts.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the next line counts wherever it is written
            member.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
            bundle.writestr(member, text)
        for each in filter(Path.is_file, files):
            bundle.writestr(each.relative_to(PACKAGE.parent).as_posix(), each.read_bytes())


def run() -> None:
    """Grade the submission in the working folder, which is /autograder."""
    start, settings = time.monotonic(), json.loads(Path("source/settings.json").read_bytes())
    make_folder(Path("results"))

    def save(graded: Grade) -> None:
        results = _results(graded, graded["flags"] + _flags_of_identity(graded))
        results["execution_time"] = round(time.monotonic() - start)
        with written_atomically("results/results.json") as file:
            file.write(json.dumps(results, indent=1).encode())

    submission = Submission("submission", [Path("submission")])
    save(grade(submission, chosen(settings["exercises"]), Options(**settings["options"]), save))


def _flags_of_identity(graded: Grade) -> list[str]:
    about, given = Path("submission_metadata.json"), student_id(graded)
    if not (given and about.exists()):
        return []
    users = json.loads(about.read_bytes())["users"]
    known = {str(user.get(field)).strip().lower() for user in users for field in ("sid", "email")}
    if given in known | {each.partition("@")[0] for each in known}:
        return []
    return [f"14: the id {given} is not the student id or the email address that Gradescope has"]


def _results(graded: Grade, flags: list[str]) -> dict[str, Any]:
    tests, counts = [], dict.fromkeys((each["exercise"] for each in graded["checks"]), 0)
    for each in graded["checks"]:
        counts[number := each["exercise"]] += 1
        tests.append(
            {
                "name": f"Exercise {number}: {each['check']}",
                "number": f"{number}.{counts[number]}",
                "score": each["points"],
                "max_score": each["possible"],
                "status": "passed" if each["status"] == PASSED else "failed",
                "output": f"{each['status']}\n{each['message']}".strip(),
            }
        )
    lines = ["To be looked at by a person:", *flags] if flags else []
    lines = [f"Not graded: {graded['problem']}"] if graded["problem"] else lines
    return {
        "score": graded["points"],
        "output": "\n".join(lines),
        # Messages quote a student's code, which must stay text.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "tests": tests,
    }
