"""Where files go, and writing them so that a crash or a full disk leaves the earlier one whole."""

import itertools
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
        (trial := _draft_of(target)).open("xb").close()  # tempfile tries for ever on Windows
        trial.unlink()
        if target.exists():
            target.open("ab").close()  # which fails if a spreadsheet has it open
    except OSError as error:
        raise InputError(f"cannot write {path}: {_why(error, target)}") from None
    if target.exists() and not target.stat().st_mode & 0o222:  # root can open it all the same
        raise InputError(f"cannot write {path}: it is read-only")


@contextmanager
def written_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    check_writable(path)
    target = Path(path).resolve()  # write through a symbolic link, and do not replace it
    draft, is_whole = _draft_of(target), False
    try:
        with _removed_if_killed(draft):
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            is_whole = True
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        message = f"cannot write {path}: {_why(error, target)}"
        if is_whole and isinstance(error, PermissionError):
            with suppress(OSError):
                message += f". The work is kept in {draft.rename(spare_name(path))}"
        raise InputError(message) from None
    finally:
        draft.unlink(missing_ok=True)


def spare_name(path: PathLike) -> Path:
    """model-2.npz, or the first such name that is free."""
    names = (Path(path).with_stem(f"{Path(path).stem}-{number}") for number in itertools.count(2))
    return next(name for name in names if not name.exists())


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{uuid.uuid4().hex}.part")


def _why(error: OSError, target: Path) -> str:
    is_locked = isinstance(error, PermissionError) and target.exists()
    hint = "; it or its folder is read-only, or another program has it open" * is_locked
    return f"{error.strerror or error}{hint}"


@contextmanager
def _removed_if_killed(draft: Path) -> Iterator[None]:
    """SIGTERM ends Python on the spot, with no `finally`."""

    def end(number: int, frame: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    kills = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [each for each in kills if may_handle and signal.getsignal(each) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def cache_folder() -> Path:
    """Where downloads and finished runs are kept. It may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "doe-np"


def make_folder(folder: Path) -> None:
    """Make the folder and its parents, unless it is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
