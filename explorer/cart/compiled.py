"""How the learner's loops are compiled. Set NUMBA_DISABLE_JIT=1 to step through them instead."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# One row of a structured array: `node["depth"]`.
Record = Any

# Kernels never allocate, so they can skip reference counts (_nrt), which dominate on small nodes.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It lets other threads run and is cached on disk."""
    # Numba's cache notices edits to the kernel's own file only. The name covers the other files.
    function.__qualname__ += f"_{_SOURCES:x}"
    return cast(Function, numba.njit(function, nogil=True, cache=True, **_OPTIONS))


def step(function: Function) -> Function:
    """Compile a function that kernels call. Called from Python, it stays plain Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def long_step(function: Function) -> Function:
    """A step that is not copied into its caller: the call costs little, and it compiles sooner."""
    return cast(Function, register_jitable(forceinline=False, **_OPTIONS)(function))
