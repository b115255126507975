import shutil
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from doe_np.cli import main
from doe_np.exercises.answers import Answers
from doe_np.exercises.catalogue import EXERCISES

SOLUTIONS = Path(__file__).parents[2] / "docs" / "teaching" / "solutions"


@pytest.fixture
def solved(tmp_path):
    """A student's folder with every answer right."""
    return Path(shutil.copytree(SOLUTIONS, tmp_path / "solved"))


@pytest.fixture
def run(solved, monkeypatch):
    """Runs `doe-np exercises ...` in that folder."""
    monkeypatch.chdir(solved)
    return lambda line: CliRunner().invoke(main, f"exercises {line}", catch_exceptions=False)


@pytest.fixture
def altered(solved):
    """Edits one solution: a pair replaces some text, and a string is added to the end."""

    def alter(number, *edits):
        path = solved / EXERCISES[number - 1].file
        source = (SOLUTIONS / path.name).read_text()
        for edit in edits:
            if isinstance(edit, str):
                source += "\n" + textwrap.dedent(edit)
            else:
                assert edit[0] in source
                source = source.replace(*edit)
        path.write_text(source)
        return path

    return alter


@pytest.fixture
def verdicts(altered):
    """Judges an edited solution in this process, which is quicker than the checker's own."""

    def judged(number, *edits, only="", seed=0):
        answers = Answers.in_file(altered(number, *edits), seed=seed)
        parts = [part for part in EXERCISES[number - 1].checks.PARTS if only in part.name]
        assert parts
        return {part.name: answers.judge(part) for part in parts}

    return judged
