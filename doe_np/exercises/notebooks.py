"""A notebook for each lab. It only runs the commands, so the answers stay in the .py files."""

import ast
import json
from typing import Any

from doe_np.exercises.catalogue import STUBS, chosen

TITLES = {
    "lab1": "Lab 1: from a picture to a gradient",
    "lab2": "Lab 2: from a gradient to WordNet",
}
WELCOME = """\
Write your answers in the `.py` files beside this notebook, save, and run the check again. Each
check reads the file afresh, so cells may be run in any order after the first.

**On Colab,** first upload the `doe_np` wheel (`.whl`) that your lecturer gave you, in the Files
pane. Double-click a file there to edit it. Colab deletes files when it disconnects, so download
your work."""
SET_UP = '''\
import importlib.util
import subprocess
import sys
from pathlib import Path

from IPython.display import Image, display

if not importlib.util.find_spec("doe_np"):
    wheels = sorted(Path().glob("doe_np-*.whl"))
    assert wheels, "doe-np is not installed. Put its .whl file beside this notebook."
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", wheels[-1]], check=True)


def run(command):
    """Run a doe-np command, and show what it prints and draws."""
    words = [sys.executable, "-m", "doe_np", *command.split()]
    printed = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace")
    print(printed.stdout + printed.stderr * (printed.returncode != 0))
    for line in printed.stdout.splitlines():
        if line.startswith("Saved ") and line.endswith(".png"):
            display(Image(line.removeprefix("Saved "), width=700))


run("exercises start .")  # this never overwrites a file'''


def notebook(lab: str) -> str:
    """The text of the .ipynb file."""
    cells = [_cell("markdown", f"# {TITLES[lab]}\n\n{WELCOME}"), _cell("code", SET_UP)]
    if lab == "lab1":
        note = (
            "Two Gaussians. To drag them about, run `doe-np play` in a terminal on your own "
            "machine."
        )
        cells += [_cell("markdown", note), _cell("code", 'run("play -o playground.png")')]
    for each in chosen([lab]):
        task = ast.get_docstring(ast.parse((STUBS / each.file).read_bytes())) or ""
        body = "\n".join(task.splitlines()[2:-2])  # less its title and its command
        heading = f"## {each.number}. {each.title}\n\nEdit [{each.file}]({each.file})."
        hint = f'# run("exercises hint {each.number} --level 1")'
        cells += [
            _cell("markdown", f"{heading}\n\n```text\n{body}\n```"),
            _cell("code", f'run("exercises check {each.number}")\n{hint}'),
        ]
    if lab == "lab2":
        cells += [
            _cell("markdown", "## Train on your own pieces"),
            _cell("code", 'run("exercises train")'),
            _cell("markdown", "## The same steps, compiled, on WordNet's mammals"),
            _cell(
                "code",
                'run("train wordnet:mammal.n.01 -o mammals.npz")\n'
                'run("is-a mammals.npz dog.n.01 carnivore.n.01")\n'
                'run("is-a mammals.npz carnivore.n.01 dog.n.01")',
            ),
        ]
    contents = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells)],
    }
    return json.dumps(contents, indent=1) + "\n"


def _cell(kind: str, source: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
