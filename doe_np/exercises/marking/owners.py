"""Whose a loose file is, by its name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from doe_np.exercises.catalogue import EXERCISES

# The name of one of our files. Whatever is before or after it says whose the file is.
OURS = re.compile(
    "|".join(Path(each.file).stem for each in EXERCISES)
    + r"|ex\d\d?(?=_|\.py)|lab ?[12](?![a-z\d])",
    re.IGNORECASE,
)
# What people and browsers add to the name of a second copy.
VERSION = re.compile(
    r"([-_ ]*(\(\d+\)|v?\d|old|new|final|copy|backup|fixed|done|solved|solutions?|answers?))*$",
    re.IGNORECASE,
)
CANVAS = re.compile(r"(?P<name>.+?)_(?:late_)?(?P<person>\d+)_(?P<file>\d+)_(?P<own>.+)", re.I)


def owner_in(file: Path) -> str | None:
    """What surrounds our name for the file, which may be nothing. None if it has no such name."""
    if not (found := OURS.search(file.name)):
        return None
    before, after = file.name[: found.start()], file.stem[found.end() :]
    is_renamed = found[0].lower().startswith("ex") and "_" not in found[0]  # as ex2_my_kl.py is
    if before or is_renamed or VERSION.fullmatch(after):
        return before.rstrip("_- ")
    return after.strip("_- ")


def by_owner(files: Sequence[Path], has_work: Sequence[bool]) -> dict[tuple[str, Path], list[Path]]:
    """Files such as s1_ex02_kl.py, lab1_s1.ipynb and s1_report.pdf go together, in one folder."""
    canvas = _as_canvas_names_them(files)
    groups: dict[tuple[str, Path], list[Path]] = defaultdict(list)
    for is_other, file in sorted((not w, file) for w, file in zip(has_work, files, strict=True)):
        owner = canvas.get(file) or (None if is_other else owner_in(file))
        if owner is None and is_other:
            known = [name for name, folder in groups if folder == file.parent]
            owner = max((each for each in known if _names(file, each)), key=len, default=None)
        groups[file.name if owner is None else owner, file.parent].append(file)
    return groups


def _names(file: Path, owner: str) -> bool:
    person = re.escape(re.sub(r"\.(zip|py|ipynb)$", "", owner, flags=re.IGNORECASE))
    return not owner or bool(re.search(rf"(^|[-_ ]){person}([-_ .]|$)", file.name, re.IGNORECASE))


def _as_canvas_names_them(files: Sequence[Path]) -> dict[Path, str]:
    """Canvas gives each file a new number, and never gives one person two files of one name.

    So cs_101_1001_lab1.ipynb and cs_101_1002_lab1.ipynb are not its names, but two students.
    """
    found = {file: each for file in files if (each := CANVAS.fullmatch(file.name))}
    numbers = {each["file"] for each in found.values()}
    names = {each.group("name", "person", "own") for each in found.values()}
    if not len(found) == len(numbers) == len(names):
        return {}
    return {file: f"{each['name']}_{each['person']}" for file, each in found.items()}
