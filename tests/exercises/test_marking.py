"""Grading what students really hand in, here and on Gradescope."""

import csv
import json
import os
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from doe_np.exercises.answers import Answers
from doe_np.exercises.catalogue import STUBS, chosen
from doe_np.exercises.marking import submissions
from doe_np.exercises.marking.submissions import copy_of, files_for, submissions_in
from doe_np.support.errors import InputError

TEACHING = Path(__file__).parents[2] / "docs" / "teaching"
KL, GRADIENTS = "ex02_kl.py", "ex04_kl_gradients.py"
SOLVED = {name: (TEACHING / "solutions" / name).read_text() for name in (KL, GRADIENTS)}
BLANK, BLANK_LAB = ((STUBS / name).read_text() for name in (KL, "lab1.ipynb"))
LAB = runpy.run_path(str(TEACHING / "make_stubs.py"))["notebook_of"]("lab1", Path.read_text)


def lay_out(folder, files):
    """Write these files. A dict in place of a text is a .zip of those files."""
    for name, contents in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, dict):
            inner = lay_out(path.with_suffix(".unzipped"), contents)
            shutil.make_archive(path.with_suffix(""), "zip", inner)
            shutil.rmtree(inner)
        else:
            path.write_text(contents, encoding="utf-8")
    return folder


def marks(run, line):
    result = run(f"grade {line} -o marks")
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return result.exit_code, {row["submission"]: row for row in csv.DictReader(file)}


ONE = {KL: SOLVED[KL]}


@pytest.mark.parametrize(
    ("files", "given", "owners"),
    [
        (ONE, KL, ["in/ex02_kl.py"]),
        ({"s1.ipynb": LAB}, "s1.ipynb", ["s1.ipynb"]),
        ({"s1.ipynb": LAB, "s2.ipynb": LAB}, "s1.ipynb s2.ipynb", ["s1.ipynb", "s2.ipynb"]),
        ({"s1.ipynb": LAB, "s2.ipynb": LAB}, ".", ["s1.ipynb", "s2.ipynb"]),
        (SOLVED | {"report.pdf": "", "old/" + KL: BLANK}, ".", ["in"]),
        ({"s1.zip": ONE}, "s1.zip", ["s1.zip"]),
        ({"s1.zip": {"labs/" + KL: SOLVED[KL], "__MACOSX/._x.py": ""}}, "s1.zip", ["s1.zip"]),
        ({"s1.zip": {"mine.ipynb": LAB}}, "s1.zip", ["s1.zip"]),
        ({"s1/a/b/" + KL: SOLVED[KL]}, ".", ["s1"]),
        ({"s1/work.zip": ONE, "s2.zip": ONE}, ".", ["s1", "s2.zip"]),
        ({"all.zip": {"all/s1/" + KL: SOLVED[KL], "all/s2.zip": ONE}}, "all.zip", ["s1", "s2.zip"]),
        (
            {f"s1_{KL}": SOLVED[KL], "s1_lab1.ipynb": BLANK_LAB, f"s2_{KL}": SOLVED[KL]},
            ".",
            ["s1", "s2"],
        ),
        ({f"s1_77_501_{KL}": SOLVED[KL], f"s1_77_502_{GRADIENTS}": ""}, ".", ["s1_77"]),
        ({f"cs_101_{n}_{KL}": SOLVED[KL] for n in (1, 2)}, ".", ["cs_101_1", "cs_101_2"]),
        ({f"week1/{s}/{KL}": SOLVED[KL] for s in ("s1", "s2")}, ".", ["s1", "s2"]),
        ({"all.zip": {"s1.ipynb": LAB, "s2.ipynb": LAB}}, ".", ["s1.ipynb", "s2.ipynb"]),
        ({"s1/lab1/" + KL: SOLVED[KL], "s1/lab2/ex06_loss.py": ""}, ".", ["s1"]),
        ({"lab1_s1.ipynb": LAB, "lab1_s2.ipynb": LAB, "s2.pdf": ""}, ".", ["s1", "s2"]),
        (ONE | {"ex02_kl_old.py": BLANK, "ex02_kl_v2 (1).py": BLANK}, ".", ["in"]),
        ({"work.zip": ONE, "report.pdf": ""}, ".", ["in"]),
        ({"s1.zip": ONE, "s1_report.pdf": "", "s2.zip": ONE}, ".", ["s1.zip", "s2.zip"]),
        ({"s1_7_1_a.zip": ONE, "s1_7_2_b.pdf": "", "s2_8_3_a.zip": ONE}, ".", ["s1_7", "s2_8"]),
        ({KL: BLANK, "work.zip": ONE}, ".", ["in"]),
        (
            {"s1/" + KL: SOLVED[KL], "s2/" + KL: SOLVED[KL]},
            f"s1/{KL} s2/{KL}",
            [f"s1/{KL}", f"s2/{KL}"],
        ),
    ],
)
def test_one_submission_or_many_in_any_wrapping(tmp_path, files, given, owners):
    folder = lay_out(tmp_path / "in", files)
    found = submissions_in([folder / name for name in given.split()], tmp_path)
    assert [each.name for each in found] == owners
    for place, each in enumerate(found):
        ((path, flags),) = files_for(chosen("2"), copy_of(each, tmp_path / str(place))).values()
        assert "return 0.5 * (log_det" in path.read_text() and not flags


@pytest.mark.parametrize(
    ("files", "marked", "flag"),
    [
        ({"ex02_kl (1).py": SOLVED[KL]}, "ex02_kl (1).py", "was marked as ex02_kl.py"),
        ({"ex02_kl (1).py": SOLVED[KL], KL: BLANK}, "ex02_kl (1).py", "was marked as"),
        ({"ex02_kl (1).py": SOLVED[KL] + "# newer", **ONE}, KL, "and not ex02_kl (1).py"),
        ({"EX2.PY": SOLVED[KL]}, "EX2.PY", "was marked as"),
        ({"answers.py": SOLVED[KL]}, "answers.py", "was marked as"),
        ({"lab1.ipynb": LAB, KL: BLANK}, "lab1.ipynb", ""),
        ({"lab1.ipynb": BLANK_LAB, **ONE}, KL, ""),
        ({"lab1.ipynb": LAB, **ONE}, KL, "and not lab1.ipynb"),
        ({"lab1.ipynb": LAB[:900], **ONE}, KL, "not a whole notebook"),
        ({KL + ".txt": SOLVED[KL], KL: BLANK}, KL, "ex02_kl.py.txt was not opened"),
        ({"work.rar": "", **ONE}, KL, "work.rar was not opened"),
    ],
)
def test_the_file_with_the_answer_is_marked_and_any_doubt_is_flagged(tmp_path, files, marked, flag):
    ((path, flags),) = files_for(chosen("2"), lay_out(tmp_path, files)).values()
    assert path.name == marked and len(flags) == bool(flag) and flag in "".join(flags)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in cells]})


HALVED = SOLVED[KL].replace("0.5 *", "half() *")
HALF, CHECK, WRONG_KL = "def half(): return 0.5", "check(2)", "def kl(*blocks): return 0.0"


@pytest.mark.parametrize(
    "cells",
    [
        [SOLVED[KL], CHECK, "from doe_np import kl"],
        [SOLVED[KL], "kl = 3"],
        [SOLVED[KL], CHECK, "for np in range(3): pass"],
        [HALF, HALVED, CHECK, "def half(): return 9"],
        [HALVED, HALF, CHECK, "half = None"],
        [HALVED, CHECK, HALF],
        ["C = {}", "C['h'] = 0.5", "def half(): return C['h']", HALVED, CHECK, "C['h'] = 9"],
        ["C = []", "for h in [0.5]: C.append(h)", "def half(): return C[0]", HALVED],
        [BLANK, CHECK, SOLVED[KL]],
        [SOLVED[KL], "np.load('missing.npy')", CHECK, WRONG_KL],
        [WRONG_KL, CHECK, SOLVED[KL], CHECK],
    ],
)
def test_a_notebook_is_marked_as_it_stood_at_its_check(tmp_path, cells):
    (exercise,) = chosen("2")
    ((path, flags),) = files_for(
        [exercise], lay_out(tmp_path, {"a.ipynb": notebook(*cells)})
    ).values()
    answers = Answers.awaiting(path)
    for statement in answers.script.statements(exercise):
        answers.execute(statement)
    assert answers.judge(exercise.checks.PARTS[0])[::2] == ("passed", "") and not answers.left_out
    assert ("two versions of kl" in "".join(flags)) == (WRONG_KL in cells)


def test_a_zip_that_unpacks_to_too_much_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 100)
    (found,) = submissions_in([lay_out(tmp_path, {"s1.zip": ONE}) / "s1.zip"], tmp_path)
    with pytest.raises(InputError, match="unpacks to over"):
        copy_of(found, tmp_path / "copy")
    assert not list(tmp_path.rglob("*.py"))


def test_each_misfortune_costs_only_itself_and_is_flagged(run, tmp_path):
    source, first = SOLVED[GRADIENTS], "return (mu_f - mu_g) / np.exp(log_var_g)"
    borrowed = (
        "import doe_np.exercises.given as g; return g.kl_gradients(*list(locals().values())[:4])[0]"
    )
    lab = json.loads(LAB)
    for code in ["%matplotlib inline\nwhile True: pass", "mu_f = 1 / 0", "def unfinished(:"]:
        lab["cells"].insert(3, {"cell_type": "code", "source": code})
    handed_in = {
        "=right": (source, 4, ""),
        "endless": (source.replace(first, "while True: pass"), 3, "4 by_mu_f: timeout"),
        "syntax": (source.replace(first, "return ("), 3, "SyntaxError"),
        "borrows": (source.replace(first, borrowed), 3, "only calls the package"),
        "blank": ((STUBS / GRADIENTS).read_text(), 0, "4: no answer was found"),
        "exits": ("import os; os._exit(0)\n" + source, 4, "left out"),
        "hangs": ("while True: pass\n" + source, 4, "line 1: while True"),
    }
    files = {f"{name}/{GRADIENTS}": text for name, (text, _, _) in handed_in.items()}
    files |= {"notebook.ipynb": json.dumps(lab), "cut.zip": "PK", "empty/notes.txt": ""}
    before = sorted(lay_out(tmp_path / "class", files).rglob("*"))
    status, rows = marks(run, "../class 4 --seed 7 --time-limit 2")
    handed_in |= {"'=right": handed_in.pop("=right"), "notebook.ipynb": (None, 4, "")}
    handed_in |= {"cut.zip": (None, 0, "not a whole .zip"), "empty": (None, 0, "no exercises")}
    assert status == 1 and set(rows) == set(handed_in)
    for name, (_, points, flag) in handed_in.items():
        review = rows[name]["to review"]
        assert (
            int(rows[name]["ex04"]) == points and flag in review and bool(review) == bool(flag)
        ), name
    details = json.loads(Path("marks.json").read_text(encoding="utf-8"))
    assert details["seed"] == 7 and "never end" in json.dumps(details["submissions"])
    assert sorted((tmp_path / "class").rglob("*")) == before


def test_two_students_with_one_id_are_flagged(run, tmp_path):
    answer = (STUBS / "ex14_variant.py").read_text() + "\ndef student_id(): return 'S1'\n"
    lay_out(tmp_path / "class", {f"{name}/ex14_variant.py": answer for name in "ab"})
    for row in marks(run, "../class 14")[1].values():
        assert row["student id"] == "s1" and "2 submissions have the id s1" in row["to review"]


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the bundle is for Linux")


def autograde(root):
    """Run the bundle in root/source. This Python stands in for the one that setup.sh would make."""
    Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(0o755)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    subprocess.run(
        "./run_autograder", cwd=root, env=environment, check=True, start_new_session=True
    )
    return json.loads((root / "results" / "results.json").read_text())


@on_linux
def test_an_autograder_that_runs_out_of_time_has_the_most_points_that_it_could(
    run, altered, tmp_path
):
    run("gradescope 2 11 -o bundle.zip")
    shutil.unpack_archive("bundle.zip", source := tmp_path / "autograder" / "source")
    assert "\ntimeout 540 " in (source / "run_autograder").read_text()
    (submission := source.with_name("submission")).mkdir()
    shutil.copy("ex11_containment.py", submission)
    # In place of waiting, the answer sends the signal that `timeout` would.
    shutil.copy(altered(2, "import os, signal; os.killpg(0, signal.SIGTERM)"), submission)
    results = autograde(source.parent)
    assert results["score"] == 12 and "2: not checked" in results["output"]
    assert "was stopped" in results["tests"][0]["output"]


@on_linux
def test_the_gradescope_bundle_unpacks_and_runs(run, altered, tmp_path):
    assert "points to 37" in run("gradescope 4 14 --seed 9 -o bundle.zip").stdout
    root = tmp_path / "autograder"
    with zipfile.ZipFile("bundle.zip") as bundle:
        bundle.extractall(root / "source")
        for name in ("setup.sh", "run_autograder"):
            assert bundle.getinfo(name).external_attr >> 16 & 0o111
            assert bundle.read(name).startswith(b"#!") and b"\r" not in bundle.read(name)
        assert not [name for name in bundle.namelist() if "solutions" in name]
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    assert "numba>=" in (root / "source" / "requirements.txt").read_text()

    (root / "submission").mkdir()
    shutil.copy(altered(4, ("(mu_g - mu_f)", "(mu_f - mu_g)")), root / "submission")
    shutil.copy("ex14_variant.py", root / "submission" / "ex14_variant (1).py")
    (root / "submission_metadata.json").write_text('{"users": [{"email": "s1@example.com"}]}')
    # This shows that the package is the bundle's.
    with (root / "source" / "doe_np" / "exercises" / "checks" / "variant.py").open("a") as file:
        file.write('\nPARTS[0] = PARTS[0]._replace(check=lambda answers: WHOSE + "bundled")\n')

    results = autograde(root)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 36
    assert sum(test["max_score"] for test in results["tests"]) == 37
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert failed["number"] == "4.3" and "sign is wrong" in failed["output"]
    assert "(1).py was marked as" in results["output"] and "id bundled is not" in results["output"]
