"""A NumPy .npz archive with no pickle in it, read with care. Models and checkpoints are both."""

import json
import lzma
import re
import tokenize
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from doe_np.support.errors import InputError
from doe_np.support.files import PathLike

# What zipfile, its codecs and NumPy's header parser raise, between them, for damaged bytes.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, tokenize.TokenError),
    *(EOFError, OSError, RuntimeError, SyntaxError, TypeError, ValueError),
)
OTHER_FILES = {
    rb"\Z": "empty",
    rb"\x80[\x02-\x05]|(\(dp|\(lp|ccopy_reg\n)": "a pickle, and opening one could run code",
    rb"\x93NUMPY": "a bare NumPy array",
    rb"\d+ \d+\s*\n|\S+( -?\d+\.\d+(e.\d+)?){2}": "another tool's vectors, which have no variances",
    rb"[^\x00]*\Z": "text, and not a .npz archive. If it is a hierarchy, train on it first",
    rb"": "not a .npz archive",
}


def read_arrays(path: PathLike, kind: str = "model") -> dict[str, np.ndarray]:
    """Every member of a .npz archive."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (failing to open is not damage)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with file:
        start = file.read(200)
        if not start.startswith(b"PK"):
            what = next(what for mark, what in OTHER_FILES.items() if re.match(mark, start))
            raise InputError(f"{path} is not a doe-np {kind}: it is {what}")
        try:
            with zipfile.ZipFile(file) as archive:
                # NumPy may stop reading before a member's end, where its checksum is tested.
                if (member := archive.testzip()) is not None:
                    raise zipfile.BadZipFile(f"{member} fails its checksum")
            file.seek(0)
            with np.load(file, allow_pickle=False) as members:
                return {name: np.asarray(members[name]) for name in members.files}
        except DAMAGE as error:
            raise InputError(f"{path} is damaged or cut short: {error}") from None


def as_json(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode("ascii"), np.uint8)
