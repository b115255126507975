"""From what a lecturer downloaded to who handed in what, and which file answers which exercise."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from doe_np.exercises.catalogue import EXERCISES, Exercise
from doe_np.exercises.given import RESULTS
from doe_np.exercises.scripts import read_script
from doe_np.exercises.verdicts import Mistake
from doe_np.support.errors import InputError

CLUTTER = (".*", "__pycache__", "__MACOSX", "venv", "site-packages")
MOST_BYTES, MOST_FILES = 2 * 10**9, 100_000  # of one .zip, unpacked
# Where the name of one of our files begins. Whatever is before it says whose the file is.
OURS = re.compile(r"ex\d\d?_|ex\d\d?\.py|lab ?[12]\b|lab[12]_", re.IGNORECASE)
CANVAS = re.compile(r"(.+?)_(?:late_)?(\d+)_\d+_", re.IGNORECASE)  # name, person, file
ALL_FUNCTIONS = [name for exercise in EXERCISES for name in exercise.functions]


class Submission(NamedTuple):
    name: str
    paths: list[Path]  # a folder, a .zip, or some loose files


def submissions_in(
    paths: Sequence[Path], scratch: Path, ignored: Sequence[Path] = ()
) -> list[Submission]:
    """Each path is one student's work or a whole class's. Loose files are sorted out together."""
    found = _by_owner([path for path in paths if path.is_file() and not _is_zip(path)])
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file or folder named {path}")
        if path.is_dir() or _is_zip(path):
            found += _one_or_many(path, scratch)
    ours = {path.resolve() for path in ignored}  # the marks of an earlier run
    if not (found := [each for each in found if each.paths[0].resolve() not in ours]):
        raise InputError("there is nothing to grade")
    return found


def _one_or_many(path: Path, scratch: Path) -> list[Submission]:
    one, folder = [Submission(path.resolve().name, [path])], path
    if _is_zip(path):
        try:
            _unzip(path, folder := Path(tempfile.mkdtemp(dir=scratch)))
        except InputError:
            return one  # which is reported when its turn comes
        while len(entries := _entries(folder)) == 1 and entries[0].is_dir():
            folder = entries[0]
    if not (entries := _entries(folder)):
        raise InputError(
            f"{path} is empty; it should hold a folder, a .zip or a notebook for each student"
        )
    bundles = [each for each in entries if each.is_dir() or _is_zip(each)]
    loose = [each for each in entries if each not in bundles]
    # One student may keep a backup beside their work, and a lecturer a stub beside a class's.
    with_work = sum(_is_zip(each) or any(map(_is_code, _files(each))) for each in bundles)
    if with_work < 2 and any(_is_code(each) and OURS.match(each.name) for each in loose):
        return one
    many = [Submission(each.name, [each]) for each in bundles] + _by_owner(loose)
    return one if _is_zip(path) and len(many) == 1 else sorted(many)


def _by_owner(files: Iterable[Path]) -> list[Submission]:
    """Files such as s1_ex02_kl.py and s1_lab1.ipynb are one submission, and s2.ipynb another."""
    groups = defaultdict(list)
    for file in files:
        if found := CANVAS.match(file.name):
            owner = f"{found[1]}_{found[2]}"
        elif found := OURS.search(file.name):
            owner = file.name[: found.start()].rstrip("_- ")
        else:
            owner = file.name
        groups[owner, file.parent].append(file)
    return [
        Submission(owner or f"{folder.resolve().name}/{files[0].name}", files)
        for (owner, folder), files in groups.items()
    ]


def copy_of(submission: Submission, copy: Path) -> Path:
    """Unpack it into a new folder, so that a student's code does not alter what was handed in."""
    copy.mkdir()
    for path in submission.paths:
        if path.is_dir():
            ignored = shutil.ignore_patterns(*CLUTTER)
            shutil.copytree(path, copy, symlinks=True, ignore=ignored, dirs_exist_ok=True)
        elif _is_zip(path):
            _unzip(path, copy)
        else:
            is_results = path.name.endswith(RESULTS)  # which exercise 12 looks for by its name
            shutil.copy(path, copy / (RESULTS if is_results else path.name))
    if not any(map(_is_code, files := list(_files(copy)))):
        for inner in filter(_is_zip, files):  # a folder with only a .zip in it, as Moodle makes
            _unzip(inner, Path(tempfile.mkdtemp(dir=copy, prefix="zip")))
    return copy


class Chosen(NamedTuple):
    path: Path | None
    flags: list[str]


def files_for(exercises: Sequence[Exercise], folder: Path) -> dict[Exercise, Chosen]:
    """The file or notebook to mark for each. Any doubt about the choice is flagged."""
    files = sorted(filter(_is_code, _files(folder)))
    written = {}
    unreadable: list[str] = []
    for file in files:
        try:
            statements = read_script(file).statements(ALL_FUNCTIONS)
        except Mistake as mistake:
            statements, unreadable = [], [*unreadable, str(mistake)]
        written[file] = {name for each in statements if not each.is_blank for name in each.defines}

    def choose(exercise: Exercise) -> Chosen:
        stem = re.compile(rf"ex0?{exercise.number}(?!\d)", re.IGNORECASE)
        named = [file for file in files if file.suffix.lower() == ".py" and stem.search(file.name)]
        others = [
            file for file in files if file.suffix.lower() != ".py" or not OURS.search(file.name)
        ]
        started = [file for file in named + others if written[file] & set(exercise.functions)]
        if not (candidates := started or named):
            has_a_cell = (
                f for f in others if exercise.functions[0] in f.read_text("utf-8", "replace")
            )
            return Chosen(next(has_a_cell, None), [])
        best = min(
            candidates, key=lambda f: (f.name != exercise.file, f not in named, len(f.parts))
        )
        place = best.relative_to(folder).as_posix()
        flags = [
            f"{place} was marked, and not {other.relative_to(folder).as_posix()}"
            for other in started
            if other != best and other.read_bytes() != best.read_bytes()
        ]
        if best.suffix.lower() == ".py" and not best.name.endswith(exercise.file):
            flags.append(f"{place} was marked as {exercise.file}")
        return Chosen(best, flags)

    chosen = {exercise: choose(exercise) for exercise in exercises}
    if not any(each.path for each in chosen.values()) and not any(written.values()):
        raise InputError(unreadable[0] if unreadable else "it has no exercises")
    return {
        exercise: each._replace(flags=each.flags + unreadable) for exercise, each in chosen.items()
    }


def _entries(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not any(map(path.match, CLUTTER))]


def _files(path: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(path):
        inner[:] = [name for name in inner if not any(map(Path(name).match, CLUTTER))]
        paths = (Path(folder) / name for name in names if not name.startswith("."))
        yield from (each for each in paths if each.is_file())


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in (".py", ".ipynb")


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _unzip(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
                raise InputError(
                    f"{path.name} unpacks to over {MOST_BYTES // 10**9} GB or {MOST_FILES:,} files"
                )
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as old Windows tools write
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(
            f"{path.name} is not a whole .zip file that can be opened: {error}"
        ) from None
