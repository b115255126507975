"""An output replaces only a file of its own kind, unless it is forced to."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

from doe_np.cli import main
from doe_np.cli.outputs import kind_of

PETS = "dog,mammal\ncat,mammal\nmammal,animal\ntrout,animal\n"
COMMANDS = {
    "train pets.csv --epochs 1 -o out.npz": "a model",
    "export pets.npz -o out.csv": "an export",
    "export pets.npz -o out.txt": "an export",
    "explore pets.npz -o out.html": "a page",
    "play -o out.html": "a page",
    "plot pets.npz --kind training -o out.png": "a picture",
    "audit pets.csv --save out.npz": "a placer",
    "exercises gradescope 1 -o out.zip": "an autograder",
    "place pets.csv pug -o out.csv": None,
}


@pytest.fixture
def run(tmp_path, monkeypatch, pet_model):
    monkeypatch.chdir(tmp_path)
    Path("pets.csv").write_text(PETS)
    pet_model.save("pets.npz")
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.mark.parametrize("line", COMMANDS)
def test_someones_file_needs_force_and_one_of_the_same_kind_does_not(run, line):
    (output := Path(line.split()[-1])).write_text(PETS)
    refused = run(line)
    assert refused.exit_code == 2 and "--force" in refused.stderr and output.read_text() == PETS
    assert "Read " not in refused.stderr  # it stopped before the work
    assert run(f"{line} --force").exit_code == 0 and kind_of(output) == COMMANDS[line]
    assert run(line).exit_code == (0 if COMMANDS[line] else 2)


def test_one_kind_does_not_replace_another_and_no_input_is_ever_replaced(run):
    run("audit pets.csv --save placer.npz")
    assert "is a placer, and not a model" in run("train pets.csv -o placer.npz").stderr
    assert "the source itself" in run("train pets.csv -o pets.csv --force").stderr
    Path("empty.npz").touch()  # as mktemp leaves one
    assert run("train pets.csv --epochs 1 -o empty.npz").exit_code == 0


def test_marks_that_were_entered_are_not_graded_over(run):
    Path("work").mkdir()
    Path("grades.csv").write_text(marks := "submission,ex01,points\nwork,3,3\n")
    refused = run("exercises grade work 1")
    assert refused.exit_code == 2 and "--force" in refused.stderr
    assert Path("grades.csv").read_text() == marks and not Path("grades.json").exists()


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf", "eps", "jpg", "tif", "webp"])
def test_a_picture_is_known_in_each_format(suffix, tmp_path):
    Figure(figsize=(1, 1)).savefig(path := tmp_path / f"picture.{suffix}")
    assert kind_of(path) == "a picture"


@pytest.mark.parametrize(
    "contents",
    [
        b"%PDF-1.4 lecture notes",
        b"<!doctype html><title>My course</title>",
        b"2 1\n3 1\n4 1\n",
        b"name,parent\ndog,mammal\n",
        b"name,level_1,level_2\ndog,animal,mammal\n",
        b"name,mean_1,log_variance_1,my notes\ndog,0.1,0.2,check this\n",
    ],
)
def test_a_file_that_only_resembles_one_of_ours_is_not_taken_for_it(contents, tmp_path):
    (path := tmp_path / "file").write_bytes(contents)
    assert kind_of(path) is None
