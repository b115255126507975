"""Calling a student's functions, so that whatever goes wrong is a short message with their line."""

import copy
import sys
import traceback
import types
from bdb import BdbQuit
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from doe_np.support.arrays import Floats


class Mistake(Exception):
    """The answer is wrong. The message is for the student."""


class Skipped(Exception):
    """This part cannot be judged as the checker was run. The message says how it can be."""


class Part(NamedTuple):
    """One verdict. `check` raises if the answer is wrong, and may return a remark if it is not."""

    name: str
    check: Callable[["Answers"], str | None]
    points: int = 1
    patience: int = 1  # how many times the usual time limit it gets


class Answers:
    """The functions in one file, and the random numbers with which to test them."""

    def __init__(self, path: Path, seed: int = 0, rerun: bool = False) -> None:
        self.path, self.seed, self.rerun = path, seed, rerun
        self.rng = np.random.default_rng(seed)
        module = sys.modules[path.stem] = types.ModuleType(path.stem)
        self.names = vars(module)
        self.names["__file__"] = str(path)
        with self.blamed():  # not by import, which could run stale bytecode after a quick edit
            exec(compile(path.read_bytes(), path, "exec"), self.names)

    def function(self, name: str) -> Callable[..., Any]:
        if not callable(self.names.get(name)):
            raise Mistake(f"{self.path.name} has no function named {name}. Was it renamed?")
        return self.names[name]

    def run(self, name: str, *arguments: Any) -> Any:
        """Call it on these very arguments, and return whatever it does."""
        function = self.function(name)
        with self.blamed(), np.errstate(all="ignore"):
            return function(*arguments)

    def call(self, name: str, *arguments: Any, like: Any, finite: bool = True) -> Floats:
        """Call it on copies. Return the answer, which must be shaped `like` this, as one vector."""
        copies = copy.deepcopy(arguments)
        answer = self.run(name, *copies)
        if fault := _wrong_shape(answer, like):
            raise Mistake(f"{self.returned_at(name, *arguments)}{name} {fault}.")
        for place, (before, after) in enumerate(zip(arguments, copies, strict=True), 1):
            if isinstance(before, np.ndarray) and not np.allclose(before, after, 0, 1e-12):
                raise Mistake(
                    f"{name} changed its argument number {place}, which the caller still needs. "
                    "`b = a` is a second name for one array; `b = a.copy()` is a new array."
                )
        values = flatten(answer)
        if finite and not np.isfinite(values).all():
            given = [shown(each) for each in arguments if isinstance(each, np.ndarray | float)]
            inputs = f"\nThe answer is finite for these arguments: {', '.join(given)}."
            raise Mistake(
                self.not_finite(name, *arguments) + inputs * (0 < len("".join(given)) < 300)
            )
        return values

    def not_finite(self, name: str, *arguments: Any) -> str:
        """Say that the answer has a NaN or an infinity, and where the first one was made."""
        try:
            with np.errstate(invalid="raise", divide="raise", over="raise"):
                self.function(name)(*copy.deepcopy(arguments))
        except FloatingPointError as error:
            return f"{self._raised_at(error)}{name} gave NaN or infinity: {error}."
        return f"{self.returned_at(name, *arguments)}{name} gave NaN or infinity."

    def returned_at(self, name: str, *arguments: Any) -> str:
        """Call it again, to see by which line it leaves."""
        lines: list[int | None] = [None]

        def note(frame: types.FrameType, event: str, value: object) -> None:
            if event == "return" and frame.f_code.co_filename == str(self.path):
                lines.append(frame.f_lineno)

        copies = copy.deepcopy(arguments)
        sys.setprofile(note)
        try:
            self.run(name, *copies)
        finally:
            sys.setprofile(None)
        return at(self.path, lines[-1])

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn any error in the student's code into a Mistake."""
        try:
            yield
        except (Mistake, NotImplementedError):
            raise
        except SyntaxError as error:
            where = at(Path(error.filename or self.path), error.lineno)
            raise Mistake(f"{where}{type(error).__name__}: {error.msg}") from error
        except BdbQuit:
            raise Skipped(
                "it stopped at a breakpoint(); use --debug, or take that line out"
            ) from None
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}".splitlines()[0][:200]
            if "bitwise_xor" in cause or "for ^" in cause:
                cause += "\nIn Python, a power is written **."
            raise Mistake(self._raised_at(error) + cause) from error

    def _raised_at(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
        if isinstance(error, RecursionError):  # the call at fault is the one that repeats
            lines = [line for line, _ in Counter(lines).most_common(1)]
        return at(self.path, lines[-1] if lines else None)


def at(path: Path, line: int | None) -> str:
    """The start of a message about this line: where it is, and what it says."""
    with suppress(OSError, IndexError):
        if line:
            text = path.read_bytes().splitlines()[line - 1].decode("utf-8-sig", "replace")
            return f"{path.name}, line {line}: {text.strip()[:100]}\n"
    return f"{path.name}: "


def flatten(answer: Any) -> Floats:
    """An array, or several of any shapes, as one vector."""
    if isinstance(answer, tuple | list):
        return np.concatenate([flatten(part) for part in answer])
    return np.array(answer, float).ravel()


def shown(values: Any) -> str:
    numbers = [f"{value + 0:.4g}" for value in np.round(flatten(values), 9)]
    return numbers[0] if len(numbers) == 1 else f"[{', '.join(numbers)}]"


def _wrong_shape(answer: Any, like: Any) -> str | None:
    if answer is None:
        return "returned None, so a `return` may be missing"
    if isinstance(like, tuple):
        is_sequence = isinstance(answer, tuple | list) or getattr(answer, "ndim", 0) > 0
        if not is_sequence or len(answer) != len(like):
            count = len(answer) if is_sequence else 1
            return f"should return {len(like)} things, and returned {count}"
        faults = enumerate(map(_wrong_shape, answer, like), 1)
        return next(
            (
                f"returned {len(like)} things, and for number {place} it {fault}"
                for place, fault in faults
                if fault
            ),
            None,
        )
    try:
        shape = np.array(answer, float).shape
    except (TypeError, ValueError, OverflowError):
        return f"returned {answer!r:.60}, where real numbers of shape {np.shape(like)} were due"
    if shape == np.shape(like):
        return None
    found, due = (f"shape {each}" if each else "one number" for each in (shape, np.shape(like)))
    return f"returned {found}, where {due} was due"
