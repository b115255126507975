"""What we ask of LLVM, the compiler under Numba: the functions of instructions.py, and one hint."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.compiler import Compiler
from numba.extending import intrinsic, overload

from doe_np.machine import instructions

CACHE_LINE_BYTES, COUNTER_BYTES = 64, 8
Implementation = Callable[..., Any]

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
binding.add_symbol("doe_np_give_way", ctypes.cast(_system_yield, ctypes.c_void_p).value)
_call_system_yield = numba.types.ExternalFunction("doe_np_give_way", numba.int32())


class WithoutOverlap(Compiler):
    """Promises that an array which a kernel writes overlaps none of its other arguments.

    Without the promise, kl_backward is not vectorised, and is five times slower.
    """

    def define_pipelines(self) -> Any:
        self.state.flags.noalias = True
        return super().define_pipelines()


@overload(instructions.prefetch, strict=False)
def _prefetch(table: Any, row: Any) -> Implementation:
    return _each_cache_line(_prefetcher(for_writing=False))


@overload(instructions.claim, strict=False)
def _claim(table: Any, row: Any) -> Implementation:
    return _each_cache_line(_prefetcher(for_writing=True))


def _each_cache_line(send_for: Any) -> Implementation:
    def each_cache_line(table: Any, row: int) -> None:
        start = table.ctypes.data + row * table.strides[0]
        last = start + table.strides[0] - 1
        for line in range(start // CACHE_LINE_BYTES, last // CACHE_LINE_BYTES + 1):
            send_for(line * CACHE_LINE_BYTES)

    return each_cache_line


@overload(instructions.load, strict=False)
def _load(counters: Any, place: Any) -> Implementation:
    return lambda counters, place: _load_address(counters.ctypes.data + COUNTER_BYTES * place)


@overload(instructions.swap_if, strict=False)
def _swap_if(counters: Any, place: Any, expected: Any, new: Any) -> Implementation:
    return lambda counters, place, expected, new: _swap_address(
        counters.ctypes.data + COUNTER_BYTES * place, expected, new
    )


@overload(instructions.give_way, strict=False)
def _give_way() -> Implementation:
    return lambda: _call_system_yield()


@overload(instructions.heads, strict=False)
def _heads(tables: Any, count: Any) -> Implementation:
    if len(tables) == 0:
        return lambda tables, count: ()
    return lambda tables, count: (tables[0][:count], *instructions.heads(tables[1:], count))


def _prefetcher(for_writing: bool) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        # The second-level cache can wait on more lines at once than the first: twice as fast.
        into_second_level, as_data = 2, 1
        options = [cgutils.int32_t(n) for n in (int(for_writing), into_second_level, as_data)]
        arguments = [builder.inttoptr(args[0], cgutils.voidptr_t), *options]
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, arguments)

    return intrinsic(lambda typing_context, address: (numba.void(numba.intp), emit))


@intrinsic
def _load_address(typing_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_counter_at(builder, args[0]), "acquire", COUNTER_BYTES)

    return numba.int64(numba.intp), emit


@intrinsic
def _swap_address(typing_context: Any, address: Any, expected: Any, new: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        outcome = builder.cmpxchg(_counter_at(builder, args[0]), *args[1:], "acq_rel", "acquire")
        return builder.extract_value(outcome, 1)

    return numba.boolean(numba.intp, numba.int64, numba.int64), emit


def _counter_at(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.IntType(64).as_pointer())
