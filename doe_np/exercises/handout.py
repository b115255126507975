"""A student's folder: making one, and finding it again."""

import os
from pathlib import Path

from doe_np.exercises.catalogue import EXERCISES, STUBS
from doe_np.support.errors import InputError
from doe_np.support.files import make_folder, written_atomically


def start(folder: Path) -> tuple[list[str], list[str]]:
    """Write the files that are not there yet. Returns the names written, and those left alone."""
    names = ["README.md", *(each.file for each in EXERCISES), "lab1.ipynb", "lab2.ipynb"]
    make_folder(folder)
    kept = [name for name in names if os.path.lexists(folder / name)]
    written = [name for name in names if name not in kept]
    for name in written:
        with written_atomically(folder / name) as file:  # half a stub would be kept for ever
            file.write((STUBS / name).read_bytes())
    return written, kept


def has_exercises(folder: Path) -> bool:
    return any(os.path.isfile(folder / each.file) for each in EXERCISES)  # noqa: PTH113 (never raises)


def require_exercises(folder: Path) -> None:
    """Refuse a folder with no exercise in it, and say where they are if that is near."""
    if has_exercises(folder):
        return
    near = next(filter(has_exercises, sorted(folder.glob("*/"))), None)
    advice = f"try: cd {near}" if near else "make them with: doe-np exercises start DIR"
    raise InputError(f"there are no exercises in {folder.resolve()}; {advice}")
