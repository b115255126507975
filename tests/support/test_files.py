"""Saving never loses the earlier file or the new work, and never leaves a part behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import doe_np as doe
from doe_np.support.files import check_writable, written_atomically


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    return path


def refuse(*arguments, **options):
    raise PermissionError(13, "Permission denied")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    with pytest.raises(doe.InputError, match="read-only"), written_atomically(old) as file:
        file.write(b"new")
    assert contents(old.parent) == {"out.csv": "old"}


def test_a_file_that_is_locked_meanwhile_keeps_the_work_beside_it(old, monkeypatch):
    monkeypatch.setattr(Path, "replace", refuse)  # as Windows does while a spreadsheet has it open
    with (
        pytest.raises(doe.InputError, match=r"has it open.*kept in .*out-2\.csv"),
        written_atomically(old) as file,
    ):
        file.write(b"new")
    assert contents(old.parent) == {"out.csv": "old", "out-2.csv": "new"}


def test_an_unwritable_folder_is_tried_only_once(tmp_path, monkeypatch):
    tries = []
    monkeypatch.setattr(Path, "open", lambda *arguments: tries.append(1) or refuse())
    with pytest.raises(doe.InputError, match="Permission denied"):
        check_writable(tmp_path / "new")
    assert tries == [1]


@pytest.mark.skipif(os.name == "nt", reason="Windows gives a process no chance to tidy up")
def test_being_terminated_while_saving_leaves_nothing(old):
    script = (
        "import signal, sys; from doe_np.support.files import written_atomically\n"
        "with written_atomically(sys.argv[1]) as file: signal.raise_signal(signal.SIGTERM)"
    )
    assert subprocess.run([sys.executable, "-c", script, old]).returncode == -signal.SIGTERM
    assert contents(old.parent) == {"out.csv": "old"}
