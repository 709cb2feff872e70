"""How the learner's loops are compiled. Set NUMBA_DISABLE_JIT=1 to step through them instead."""

import pickle
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from explorer.cart.engine.compiling import background, plain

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
_DAMAGE = OSError, EOFError, pickle.UnpicklingError
# A checksum of every file that holds compiled code.
_TEXTS = map(Path.read_bytes, sorted(Path(__file__).parents[2].rglob("*.py")))
_SOURCES = zlib.crc32(b"".join(text for text in _TEXTS if b"engine.compiling.jit" in text))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It lets other threads run and is cached on disk."""
    # Numba's cache notices edits to the kernel's own file only. The name covers the other files.
    function.__qualname__ += f"_{_SOURCES:x}"
    if IS_DISABLED:
        return cast(Function, partial(plain.run, function))
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    load_or_compile, cache = compiled._compile_for_args, None
    with suppress(RuntimeError):  # no folder is writable, so every process compiles
        compiled._cache = cache = _OptionalCache(function)

    def find_code(*arguments: Any) -> Any:
        """Numba asks this what to run, when it has no machine code in memory for these types."""
        types = tuple(map(numba.typeof, arguments))

        def is_made() -> bool:
            is_on_disk = cache is not None and cache.holds(types, compiled.targetctx)
            return is_on_disk or types in compiled.overloads

        if not is_made():
            if plain.is_quicker(arguments):
                return partial(plain.run, function)
            background.wait_for(is_made)
        return load_or_compile(*arguments)

    compiled._compile_for_args = find_code
    return compiled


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

    def holds(self, sig: Any, target_context: Any) -> bool:
        with suppress(*_DAMAGE):
            return self._cache_file.load(self._index_key(sig, target_context.codegen())) is not None
        return False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except _DAMAGE:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(*_DAMAGE):
            super().save_overload(sig, data)
