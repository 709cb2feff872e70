"""How the learner's loops are compiled. Set NUMBA_DISABLE_JIT=1 to step through them instead."""

import pickle
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from explorer.cart.engine.compiling.background import is_quicker_than_waiting

Function = TypeVar("Function", bound=Callable[..., Any])

# One row of a structured array: `node["depth"]`.
Record = Any

IS_DISABLED = bool(numba.config.DISABLE_JIT)  # type: ignore[attr-defined]

# Kernels never allocate, so they can skip reference counts (_nrt), which dominate on small nodes.
# "arcp" lets a loop multiply by 1/x where it would divide by the same x again and again.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"arcp"},
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
# A checksum of every file that holds compiled code.
_TEXTS = map(Path.read_bytes, sorted(Path(__file__).parents[2].rglob("*.py")))
_SOURCES = zlib.crc32(b"".join(text for text in _TEXTS if b"engine.compiling.jit" in text))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It lets other threads run and is cached on disk."""
    # Numba's cache notices edits to the kernel's own file only. The name covers the other files.
    function.__qualname__ += f"_{_SOURCES:x}"
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    if not IS_DISABLED:
        with suppress(RuntimeError):  # no folder is writable, so every process compiles
            compiled._cache = _OptionalCache(function)

    @wraps(function)
    def run(*arguments: Any) -> Any:
        if IS_DISABLED or is_quicker_than_waiting(compiled, arguments):
            with np.errstate(all="ignore"):
                return function(*arguments)
        return compiled(*arguments)

    vars(run)["compiled"] = compiled
    return cast(Function, run)


def step(function: Function) -> Function:
    """Compile a function that kernels call. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def long_step(function: Function) -> Function:
    """A step that is not copied into its caller: the call costs little, and it compiles sooner."""
    return cast(Function, register_jitable(forceinline=False, **_OPTIONS)(function))


def by_number(functions: Mapping[int, Callable[..., Any]], pass_number: bool = False) -> Any:
    """A step `(number, *arguments)` that calls the function with that number.

    Compiled code cannot look a function up in a dict, so this writes out the chain of `if`s.
    """
    lines = ["def chosen(number, *arguments):"]
    for number in functions:
        call = f"function_{number}({f'{number}, ' * pass_number}*arguments)"
        is_last = number == max(functions)
        lines.append(
            f"    return {call}" if is_last else f"    if number == {number}: return {call}"
        )
    names = {f"function_{number}": function for number, function in functions.items()}
    scope: dict[str, Any] = {"__name__": __name__, **names}
    exec("\n".join(lines), scope)
    return step(scope["chosen"])


class _OptionalCache(FunctionCache):
    """Numba's disk cache, but a damaged or unwritable file costs only the time to compile."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(sig, data)
