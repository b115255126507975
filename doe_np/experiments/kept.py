"""Finished runs, kept in the user's cache so that a sweep can resume and tables can share them."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from doe_np.support.files import cache_folder, make_folder

Result = TypeVar("Result")
PACKAGE = Path(__file__).parent.parent
# Any other file may decide a result, wherever it is moved to and whatever is added beside it.
NO_SAY_IN_A_RUN = ("cli", "exercises", "plots")


def place_for(description: Any, suffix: str) -> Path:
    """Where the run that this JSON describes is kept, for as long as the code is unchanged."""
    key = json.dumps([description, code_digest(PACKAGE)], sort_keys=True)
    make_folder(folder := cache_folder() / "runs")
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}{suffix}"


def recall(path: Path, read: Callable[[Path], Result], fresh: bool) -> Result | None:
    """What was kept there, unless it is missing or damaged, or a `fresh` run is wanted."""
    try:
        return None if fresh else read(path)
    except (OSError, ValueError, KeyError, TypeError):
        return None


@cache
def code_digest(package: Path) -> str:
    files = sorted(path for pattern in ("*.py", "*.xz") for path in package.rglob(pattern))
    files = [path for path in files if path.relative_to(package).parts[0] not in NO_SAY_IN_A_RUN]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
