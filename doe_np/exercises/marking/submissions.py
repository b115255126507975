"""From what a lecturer downloaded to who handed in what, and which file answers which exercise."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from doe_np.exercises.catalogue import EXERCISES, Exercise
from doe_np.exercises.cells import written_twice
from doe_np.exercises.given import RESULTS
from doe_np.exercises.marking.owners import OURS, by_owner, owner_in
from doe_np.exercises.scripts import read_script
from doe_np.exercises.statements import Statement
from doe_np.exercises.verdicts import Mistake
from doe_np.support.errors import InputError

CLUTTER = (".*", "__pycache__", "__MACOSX", "venv", "site-packages")
MOST_BYTES, MOST_FILES = 2 * 10**9, 100_000  # of one .zip, unpacked
UNOPENED = re.compile(r"\.(rar|7z|tar|t?gz|zip|(py|ipynb)\.\w+)$", re.IGNORECASE)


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
    folders = [each for each in entries if each.is_dir()]
    files = [each for each in entries if each not in folders]
    bundles = [each for each in entries if (each.is_dir() or _is_zip(each)) and _has_work(each)]
    owners = {owner_in(each) for each in files if _is_code(each)} - {None}
    # One student may keep a backup beside their work, and a lecturer a stub beside a class's.
    is_ours = any(_is_code(each) and OURS.match(each.name) for each in files)
    if len(bundles) < 2 and is_ours and len(owners - {""}) < 2:
        return one
    many = sorted([Submission(each.name, [each]) for each in folders] + _by_owner(files))
    with_work = [each for each in many if any(map(_has_work, each.paths))]
    if len(with_work) == len(bundles) == 1:
        # It may wrap a whole class, whose members have answered the same exercises.
        if _are_rivals(inner := _one_or_many(bundles[0], scratch)):
            return inner
        if not folders:  # a .zip, and perhaps a report
            return one if _is_zip(path) or len(many) > 1 else many
    return one if _is_zip(path) and len(many) == 1 else many


def _by_owner(files: Sequence[Path]) -> list[Submission]:
    return [
        Submission(owner or f"{folder.resolve().name}/{own[0].name}", own)
        for (owner, folder), own in by_owner(files, list(map(_has_work, files))).items()
    ]


def _has_work(path: Path) -> bool:
    return any(_is_code(each) or _is_zip(each) for each in _files(path))


def _are_rivals(submissions: Sequence[Submission]) -> bool:
    """Whether two have the same piece of work. One student's lab1/ and lab2/ do not."""

    def pieces(submission: Submission) -> set[str]:
        files = (file for path in submission.paths for file in _files(path) if _has_work(file))
        return {found[0].lower() if (found := OURS.search(f.name)) else f.suffix for f in files}

    return any(n > 1 for n in Counter(p for each in submissions for p in pieces(each)).values())


def copy_of(submission: Submission, copy: Path) -> Path:
    """Unpack it into a new folder, so that a student's code does not alter what was handed in."""
    copy.mkdir()
    for path in submission.paths:
        if path.is_dir():
            ignored = shutil.ignore_patterns(*CLUTTER)
            shutil.copytree(path, copy, symlinks=True, ignore=ignored, dirs_exist_ok=True)
        elif _is_zip(path) and len(submission.paths) == 1:
            _unzip(path, copy)
        else:
            is_results = path.name.endswith(RESULTS)  # which exercise 12 looks for by its name
            shutil.copy(path, copy / (RESULTS if is_results else path.name))
    has_code = any(map(_is_code, files := list(_files(copy))))
    for inner in filter(_is_zip, files):  # Moodle puts each student's .zip in a folder
        try:
            _unzip(inner, inner.with_name(f"{inner.name} unpacked"))
            inner.unlink()
        except InputError:
            if not has_code:  # or else it is flagged, as a file that was not opened
                raise
    return copy


class Chosen(NamedTuple):
    path: Path | None
    flags: list[str]


def files_for(exercises: Sequence[Exercise], folder: Path) -> dict[Exercise, Chosen]:
    """The file or notebook to mark for each. Any doubt about the choice is flagged."""
    files = sorted(filter(_is_code, _files(folder)))
    statements: dict[Path, list[Statement]] = {}
    unreadable = [
        f"{file.relative_to(folder).as_posix()} was not opened"
        for file in sorted(_files(folder))
        if UNOPENED.search(file.name)
    ]
    for file in files:
        try:
            statements[file] = read_script(file).statements()
        except Mistake as mistake:
            statements[file], unreadable = [], [*unreadable, str(mistake)]
    written = {
        file: {name for each in found if each.is_written for name in each.defines}
        for file, found in statements.items()
    }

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
        if best.suffix.lower() != ".py":
            flags += [
                f"{place} has two versions of {name}; the one above check({exercise.number}) counts"
                for name in written_twice(exercise, statements[best])
            ]
        elif not best.name.endswith(exercise.file):
            flags.append(f"{place} was marked as {exercise.file}")
        return Chosen(best, flags)

    chosen = {exercise: choose(exercise) for exercise in exercises}
    ours = {name for each in EXERCISES for name in each.functions}
    if not any(each.path for each in chosen.values()) and not any(
        map(ours.intersection, written.values())
    ):
        raise InputError(unreadable[0] if unreadable else "it has no exercises")
    return {
        exercise: each._replace(flags=each.flags + unreadable) for exercise, each in chosen.items()
    }


def _entries(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not any(map(path.match, CLUTTER))]


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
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
