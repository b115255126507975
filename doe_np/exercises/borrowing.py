"""Noticing an answer that has the package do its work.

We watch the calls that an answer makes, and do not search its text. So another name for the same
function is noticed, and an import that serves only the student's own experiments is not.
"""

import sys
import types
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

PACKAGE, EXERCISES = str(Path(__file__).parents[1]), str(Path(__file__).parent)
CALLS_WATCHED = 40  # watching is slow, and a function that borrows does so at once


class Borrowings:
    """`used` has the package's functions that an answer called, and `copied` those it echoed."""

    def __init__(self, lent: Collection[str] = ()) -> None:
        self.lent, self.calls_left = lent, CALLS_WATCHED
        self.used: set[str] = set()
        self.copied: set[str] = set()

    def watch(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call it, and return what it does."""
        is_compiled = hasattr(function, "py_func")  # Numba's compiler would crawl if watched
        if "*" in self.lent or is_compiled or not self.calls_left:
            return function(*arguments)
        self.calls_left -= 1
        inside: list[types.FrameType] = []
        returned: dict[str, Any] = {}

        def note(frame: types.FrameType, event: str, value: Any) -> None:
            if event == "call" and not inside and frame.f_code.co_filename.startswith(PACKAGE):
                inside.append(frame)
            elif event == "return" and inside and inside[0] is frame:
                inside.clear()
                if _is_importable(frame) and frame.f_code.co_name not in self.lent:
                    returned[f"{frame.f_globals['__name__']}.{frame.f_code.co_name}"] = value

        before = sys.getprofile()
        sys.setprofile(note)
        try:
            answer = function(*arguments)
        finally:
            sys.setprofile(before)
        self.used |= set(returned)
        self.copied |= {name for name, value in returned.items() if _holds(value, answer)}
        return answer


def _is_importable(frame: types.FrameType) -> bool:
    """Not so for the functions that a check makes, and hands to the answer as arguments."""
    code = frame.f_code
    if code.co_filename.startswith(EXERCISES):
        return getattr(frame.f_globals.get(code.co_name), "__code__", None) is code
    return code.co_name not in ("<module>", "__getattr__")


def _holds(value: Any, answer: Any) -> bool:
    """Whether the answer is this value, or one of the things in it."""
    if isinstance(value, tuple) and any(_holds(each, answer) for each in value):
        return True
    if value is None or answer is None or value is answer:
        return value is answer
    try:
        one, other = (np.hstack([np.ravel(x) for x in np.atleast_1d(v)]) for v in (value, answer))
        return one.shape == other.shape and bool(np.allclose(one, other, 1e-9, 0))
    except (TypeError, ValueError):
        return False
