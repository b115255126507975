"""Writing and reading the model file. formats.py says what each version of it holds."""

import json
import math
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doe_np.densities.divergence import Densities, Divergence
from doe_np.densities.family import Family
from doe_np.graph.hierarchy import Hierarchy
from doe_np.graph.vocabulary import vocabulary
from doe_np.learning.own_pieces import name_of
from doe_np.model import formats
from doe_np.model.archive import as_json, read_arrays
from doe_np.model.hierarchy_settings import DEFAULTS, NotSaved, is_own
from doe_np.model.settings import Settings, family_of
from doe_np.model.text_settings import TEXT_DEFAULTS
from doe_np.support.arrays import Floats, Ints
from doe_np.support.errors import InputError
from doe_np.support.files import PathLike, written_atomically

SPELT_OUT = {"mu": "means", "log_var": "log_variances"}


class Contents(NamedTuple):
    hierarchy: Hierarchy
    settings: Settings
    densities: Densities
    threshold: float | None
    losses: Floats
    counts: Ints | None  # only a model of text has them


def members_of(family: Family) -> dict[str, int]:
    """What a family's tables are called in a file, with their widths."""
    return {SPELT_OUT.get(name, name): width for name, width in family.tables.items()}


def plain_settings(settings: Settings) -> dict[str, Any]:
    """As JSON can hold them. Someone's own code becomes {"own": its name}."""
    return {name: {"own": name_of(v)} if is_own(v) else v for name, v in settings.items()}


def write(path: PathLike, contents: Contents) -> None:
    """Write the file atomically."""
    defaults, frozen = _kind(is_text=contents.counts is not None)
    stored = {
        name: value
        for name, value in plain_settings(contents.settings).items()
        if name in (*frozen, *formats.OPTIONAL_SETTINGS) or value != defaults[name]
    }
    members: dict[str, Any] = {
        # NumPy's own strings would pad every name to the longest, and drop trailing NULs.
        "names": as_json(contents.hierarchy.names),
        "aliases": as_json(contents.hierarchy.naming.aliases),
        "edges": contents.hierarchy.edges,
        **dict(zip(members_of(family_of(contents.settings)), contents.densities, strict=True)),
        "threshold": contents.threshold,
        "losses": contents.losses,
        "settings": as_json(stored),
        "counts": contents.counts,
    }
    members = {name: member for name, member in members.items() if member is not None}
    with written_atomically(path) as file:
        np.savez(file, doe_np_format=formats.oldest_that_holds(members, stored, frozen), **members)


def read(path: PathLike, divergence: Divergence | None) -> Contents:
    """Read the file, and check all of it."""
    arrays = read_arrays(path)
    version = arrays.get("doe_np_format")
    if version is None or version.shape or version.dtype.kind not in "iu" or version < 1:
        what = (
            "a checkpoint; go on with train --resume"
            if "run" in arrays
            else "an archive with no format version"
        )
        raise InputError(f"{path} is not a doe-np model: it is {what}")
    if version > formats.NEWEST:
        raise InputError(
            f"{path} is in format {version}, and this doe-np reads up to {formats.NEWEST}; "
            "upgrade doe-np"
        )
    try:
        contents = _checked_contents(arrays, int(version))
    except (TypeError, ValueError) as error:
        doubt = ", or from a later doe-np" * (int(version) > 1)
        raise InputError(f"{path} is damaged{doubt}: {error}") from None
    saved = contents.settings.get("divergence")
    if not isinstance(saved, NotSaved):
        if divergence is not None:
            raise InputError(f"{path} uses one of the package's own; pass no divergence")
        return contents
    if not isinstance(divergence, Divergence) or divergence.name != saved.name:
        raise InputError(
            f"{path} was trained on a divergence named {saved.name!r}, whose code is not in the "
            "file; open it from Python with doe.load(path, divergence=...)"
        )
    return contents._replace(settings=contents.settings.but(divergence=divergence))


def is_model_file(path: PathLike) -> bool:
    """Whether it begins as one does. It may still be damaged."""
    with suppress(OSError):
        if Path(path).is_file():  # reading from a pipe would use it up
            with Path(path).open("rb") as file:
                return b"doe_np_format" in file.read(200)
    return False


def _kind(is_text: bool) -> tuple[Settings, tuple[str, ...]]:
    """The live defaults, and the settings that every file has."""
    if is_text:
        return TEXT_DEFAULTS, formats.TEXT_SETTINGS
    return DEFAULTS, formats.HIERARCHY_SETTINGS


def _checked_contents(arrays: dict[str, np.ndarray], version: int) -> Contents:
    _require(arrays, formats.MEMBERS_OF[version], "it has")
    names, stored = (json.loads(arrays[name].tobytes()) for name in ("names", "settings"))
    if not isinstance(names, list) or not isinstance(stored, dict):
        raise ValueError("its names or settings are of the wrong kind")
    counts = arrays.get("counts")
    if counts is not None and (counts.shape != (len(names),) or counts.dtype.kind != "i"):
        raise ValueError("its counts are not a whole number for each word")
    defaults, frozen = _kind(is_text=counts is not None)
    _require(stored, frozen, "its settings have")
    for name, value in stored.items():
        if isinstance(value, dict) and "own" in value:
            stored[name] = NotSaved(str(value["own"]))
    settings = defaults.but(**stored)

    widths = members_of(family_of(settings))
    _require(arrays, tuple(widths), "it has")
    shapes: dict[str, tuple[int, ...]] = {name: (len(names), k) for name, k in widths.items()}
    for name, shape in (shapes | {"threshold": (), "losses": (arrays["losses"].size,)}).items():
        if name in arrays and (arrays[name].shape != shape or arrays[name].dtype.kind != "f"):
            found = f"{arrays[name].dtype} {arrays[name].shape}"
            raise ValueError(f"{name} should be floats of shape {shape}, and is {found}")
    densities = tuple(arrays[name] for name in widths)
    if not all(np.isfinite(table).all() for table in densities):
        raise ValueError(f"some {' or '.join(widths)} are not finite")
    threshold = float(arrays["threshold"]) if "threshold" in arrays else None
    if threshold is not None and math.isnan(threshold):
        raise ValueError("its threshold is not a number")
    aliases = json.loads(arrays["aliases"].tobytes()) if "aliases" in arrays else {}
    hierarchy = Hierarchy(names, arrays["edges"], aliases) if counts is None else vocabulary(names)
    return Contents(hierarchy, settings, densities, threshold, arrays["losses"], counts)


def _require(found: dict[str, Any], names: tuple[str, ...], owner: str) -> None:
    if missing := [name for name in names if name not in found]:
        raise ValueError(f"{owner} no {', '.join(missing)}")
