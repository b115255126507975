"""Finished runs, kept in the user's cache so that a sweep can resume and tables can share them.

joblib.Memory keeps them. A run may end on another machine, so looking a result up and keeping it
are two steps, and the function that joblib caches only hands back what it is given.
"""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import joblib

from doe_np.support.errors import InputError
from doe_np.support.files import cache_folder

PACKAGE = Path(__file__).parent.parent
# Any other file may decide a result, wherever it is moved to and whatever is added beside it.
NO_SAY_IN_A_RUN = ("cli", "exercises", "plots")


def recall(key: str, fresh: bool = False) -> Any:
    """Return the result that this code kept for the run that `key` describes.

    Return None if it is missing or damaged, or if a `fresh` run is wanted.
    """
    cached = _cached_result()  # even if fresh, so that a bad folder is found before the work
    try:
        entry = cached.call_and_shelve(key, code_digest(PACKAGE), result=None)
        return None if fresh else entry.get()
    except Exception:  # a damaged pickle can raise anything
        return None


def keep(key: str, result: Any) -> None:
    """Keep a run's result, in place of any earlier one."""
    _cached_result().call(key, code_digest(PACKAGE), result=result)


@cache
def code_digest(package: Path) -> str:
    """Return a sha256 of every file under `package` that could change a run's result."""
    files = sorted(path for pattern in ("*.py", "*.xz") for path in package.rglob(pattern))
    files = [path for path in files if path.relative_to(package).parts[0] not in NO_SAY_IN_A_RUN]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _cached_result() -> Any:
    folder = cache_folder() / "runs"
    try:
        return joblib.Memory(folder, verbose=0).cache(_result, ignore=["result"])
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None


def _result(key: str, code: str, result: Any) -> Any:
    if result is None:
        raise KeyError(key)
    return result
