"""Where files go, and writing them so that a crash or a full disk leaves the earlier one whole."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from doe_np.support.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def about_file(path: PathLike) -> Iterator[None]:
    """Put the file's name before any complaint about what is in it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, and got {path!r:.60}")
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}") from None


def check_writable(path: PathLike) -> None:
    """Refuse a path that cannot be written. Call this before long work, not after."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        kind = "a folder" if target.is_dir() else "not an ordinary file"
        raise InputError(f"cannot write {path}: it is {kind}")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {Path(path).parent} does not exist")
    try:
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def written_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    check_writable(path)
    target = Path(path).resolve()  # write through a symbolic link, and do not replace it
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Where downloads and finished runs are kept. It may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "doe-np"


def make_folder(folder: Path) -> None:
    """Make the folder and its parents, unless it is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
