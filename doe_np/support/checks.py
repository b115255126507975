"""Checks at the door. Compiled loops test no bounds, so bad input has to be stopped before them."""

import inspect
import math
from collections.abc import Collection, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from doe_np.support.errors import InputError, unknown


def one_of(kind: str, name: object, known: Collection[str]) -> str:
    """`name`, if it is among `known`."""
    if not isinstance(name, str) or name not in known:
        raise unknown(kind, name, known)
    return name


def whole_number(name: str, value: object, least: int, most: float = math.inf) -> int:
    """`value` as an int, if it is one and lies from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more; got {value!r}")
    if int(value) > most:
        raise InputError(f"{name} must be {most:,} or less; got {int(value):,}")
    return int(value)


def real_number(name: str, value: object, above: float = -math.inf) -> float:
    """`value` as a float, if it is a finite number above `above`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number; got {value!r}")
    if float(value) <= above:
        raise InputError(f"{name} must be above {above}; got {value!r}")
    return float(value)


def truth_value(name: str, value: object) -> bool:
    """`value`, if it is True or False. The string "false" would otherwise count as true."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False; got {value!r}")
    return bool(value)


def check_takes(piece: str, function: Any, *arguments: str) -> None:
    """Refuse a user's own `piece` unless it can be called with these arguments."""
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        raise InputError(f"{piece} must take ({', '.join(arguments)}): {error}") from None
    except ValueError:  # it is built in, and does not say what it takes
        return


def returned_parts(piece: str, result: Any, names: Sequence[str]) -> Sequence[Any]:
    """What a user's own `piece` returned, if it has a part for each of `names`."""
    is_stacked = isinstance(result, np.ndarray) and result.ndim > 2
    if not (isinstance(result, tuple | list) or is_stacked) or len(result) != len(names):
        got = f"{len(result)}" if isinstance(result, tuple | list) else type(result).__name__
        raise InputError(f"{piece} must return {len(names)} things ({', '.join(names)}); got {got}")
    return result


def returned_array(
    piece: str, what: str, result: Any, shape: tuple[int | None, ...], whole: bool = False
) -> np.ndarray:
    """What a user's own `piece` returned, if it is numbers of this shape. None is any length."""
    try:
        array = np.asarray(result)
    except ValueError:  # a ragged list
        array = np.empty(0, object)
    if array.dtype.kind not in ("iu" if whole else "biuf"):
        kind = "whole numbers" if whole else "real numbers"
        raise InputError(f"{piece} returned {what} of type {array.dtype}, where {kind} were due")
    if array.shape != shape and (
        array.ndim != len(shape)
        or any(due not in (None, found) for due, found in zip(shape, array.shape, strict=True))
    ):
        due = str(shape).replace("None", "n")
        raise InputError(f"{piece} returned {what} of shape {array.shape}, where {due} was due")
    return array
