"""The command, when the machine or the names are unkind."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import doe_np as doe
from doe_np.api import training
from doe_np.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("odd.csv").write_text('child,parent\n"a\tb",top\n"c\nd",top\n')
    return lambda *words: CliRunner().invoke(main, words, catch_exceptions=False)


def test_a_tab_or_a_line_break_in_a_name_is_escaped_and_can_be_pasted_back(run, brief_training):
    assert run("inspect", "odd.csv", "--edges").stdout == "a\\tb\ttop\nc\\nd\ttop\n"
    run("train", "odd.csv", "-o", "m.npz")
    rows = [line.split("\t") for line in run("descendants", "m.npz", "top").stdout.splitlines()]
    assert sorted(name for name, _ in rows) == ["a\\tb", "c\\nd"]
    assert "yes: c\\nd is a kind of top\n" in run("explain", "m.npz", "c\\nd", "top").stdout
    said = run("train", "odd.csv", "--init-from", "m.npz", "--epochs", "1", "-o", "n.npz").stderr
    assert "nothing is new" in said and "more --epochs" in said


def test_a_model_is_kept_if_its_file_is_locked_while_it_trains(run, monkeypatch, pet_model):
    monkeypatch.setattr(training, "train", lambda *_, **__: Path("m.npz").touch(0o444) or pet_model)
    result = run("train", "odd.csv", "-o", "m.npz")
    assert result.exit_code == 2 and "kept in m-2.npz" in result.stderr
    assert doe.load("m-2.npz").names == pet_model.names


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
def test_a_full_standard_output_is_one_line(run):
    with Path("/dev/full").open("w") as full:
        line = [sys.executable, "-m", "doe_np", "inspect", "odd.csv", "--edges"]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "No space" in done.stderr


def test_ctrl_c_during_the_imports_is_quiet(tmp_path):
    (tmp_path / "numpy.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    line = [sys.executable, "-m", "doe_np", "--help"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
