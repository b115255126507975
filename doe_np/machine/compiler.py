"""`@kernel`, which turns a plain Python loop into machine code the first time it is called.

You can read the mathematics without reading this file. To step through a kernel in a debugger, set
NUMBA_DISABLE_JIT=1: it then runs as written, about a hundred times more slowly.

Numba is not imported until a kernel is called, which halves the time of a command that only asks
a question.
"""

import contextlib
import dis
import functools
import hashlib
import os
import types
import weakref
from collections.abc import Callable
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np

# A bare 0.5 is a float64, and would drag a float32 loop up with it at half the speed.
# These are exact in both precisions and take on that of the other operand.
ZERO, HALF, ONE, TWO = np.float32(0), np.float32(0.5), np.float32(1), np.float32(2)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# For each kernel, a function that gives its compiled form.
_builders: "weakref.WeakKeyDictionary[Any, Callable[[], Any]]" = weakref.WeakKeyDictionary()


def kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile `function` when it is first called. It may call other kernels."""
    return _kernel(function, is_inlined=False)


def _kernel(function: Callable[Arguments, Result], is_inlined: bool) -> Callable[Arguments, Result]:
    @functools.wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return compiled()(*args, **kwargs)

    _builders[call] = compiled = functools.cache(lambda: _compile(function, is_inlined))
    return call


class Bound(NamedTuple):
    """A kernel, and the first of its arguments."""

    kernel: Callable[..., Any]
    arguments: tuple[Any, ...]


def as_bound(function: object) -> Bound | None:
    """A kernel, or a `partial` of one, in the form that another kernel can call. Else None."""
    arguments: tuple[Any, ...] = ()
    if isinstance(function, functools.partial) and not function.keywords:
        arguments, function = function.args, function.func
    return Bound(function, arguments) if callable(function) and _is_kernel(function) else None


@functools.cache
def specialised(template: Any, **names: Any) -> Callable[..., Any]:
    """A copy of a kernel in which these global names mean other kernels, types or numbers."""
    # It is large and has one caller, so compiling it apart would only do the work twice.
    return _kernel(_with_names(template.__wrapped__, names), is_inlined=True)


def is_compiling() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT") != "1"


def _is_kernel(value: object) -> bool:
    return isinstance(value, types.FunctionType) and value in _builders


def _with_names(function: Any, names: dict[str, Any]) -> Any:
    return types.FunctionType(
        function.__code__,
        function.__globals__ | names,
        None,
        function.__defaults__,
        function.__closure__,
    )


def _globals_used(function: Any) -> dict[str, Any]:
    used = [each.argval for each in dis.get_instructions(function) if each.opname == "LOAD_GLOBAL"]
    return {name: function.__globals__[name] for name in used if name in function.__globals__}


def _compile(function: Any, is_inlined: bool) -> Callable[..., Any]:
    if not is_compiling():
        return function
    import numba

    from doe_np.machine import llvm  # importing it teaches Numba what instructions.py means

    callees = {name: each for name, each in _globals_used(function).items() if _is_kernel(each)}
    twin = _with_names(function, {name: _builders[each]() for name, each in callees.items()})
    jit = functools.partial(
        numba.njit,
        no_cfunc_wrapper=True,  # nothing calls a kernel from C, and leaving that out is quicker
        inline="always" if is_inlined else "never",
        # A callee that is left as a call is compiled twice, with its sums in two orders. A first
        # run would then use one copy and a run from the cache the other, and their bits differ.
        forceinline=True,
        nogil=True,  # so that Python threads can run kernels side by side
        # Dividing by zero gives inf, as in NumPy. A test for zero would stop loops vectorising.
        error_model="numpy",
        # Sums may be reordered, so that they vectorise, and divisions by one number may share its
        # reciprocal. Full fastmath would also hide inf and NaN.
        fastmath={"reassoc", "contract", "arcp"},
    )
    # We can answer for our own kernels alone, and not for one that waits on other threads' writes.
    if function.__module__.startswith("doe_np.") and function.__module__ != "doe_np.machine.relay":
        jit = functools.partial(jit, pipeline_class=llvm.WithoutOverlap)
    if (fingerprint := _fingerprint(function)) is None:
        return jit(twin)
    # Numba renews its cache only when the kernel's own file changes. It files the cache under the
    # kernel's name, so the name has to stand for everything else that went into the machine code.
    twin.__qualname__ = f"{function.__name__}_{fingerprint}"
    try:
        compiled = jit(twin, cache=True)
    except RuntimeError:  # no folder is writable
        return jit(twin)
    # The disk may fill, or the folder go, in the middle of a run. That should cost only the cache.
    compiled._cache._guard_against_spurious_io_errors = lambda: contextlib.suppress(OSError)
    return compiled


def _fingerprint(function: Any) -> str | None:
    """A digest of the compiler, and of a kernel's constants and callees.

    It is None if a reader's own kernel is among them, since that may depend on anything.
    """
    if not function.__module__.startswith("doe_np."):
        return None
    parts = [_source(__file__), _source(Path(__file__).with_name("llvm.py"))]
    for name, value in _globals_used(function).items():
        if _is_kernel(value):
            if (inner := _fingerprint(value.__wrapped__)) is None:
                return None
            parts += [value.__name__, inner, _source(value.__wrapped__.__code__.co_filename)]
        elif isinstance(value, Number | tuple | type):
            parts.append(f"{name} = {value!r}")
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@functools.cache
def _source(path: str | Path) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
