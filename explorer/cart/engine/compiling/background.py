"""A thread that runs the compiler, and which jobs would rather run as plain Python than wait."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Any

import numba
import numpy as np
from numba.core import event

MOST_INTERPRETED_CELLS = 12_000  # in any one array; plain Python takes about a second for these
HEAD_START_SECONDS = 2.0  # the compiler slows every other thread, so the first page goes first


class _Compiler(threading.Thread, event.Listener):
    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__(name="compile the learner")
        self._work = work
        # Set once it is known whether Numba's cache has everything: on a miss, or at the end.
        self.has_checked_cache = threading.Event()
        self.is_compiling = False

    def run(self) -> None:
        try:
            with event.install_listener("numba:compile", self):
                self._work()
        finally:
            self.is_compiling = False
            self.has_checked_cache.set()

    def on_start(self, _: Any) -> None:
        """Numba calls this before it compiles each function."""
        if threading.current_thread() is not self:
            return
        if not self.is_compiling:
            self.is_compiling = True
            self.has_checked_cache.set()
            time.sleep(HEAD_START_SECONDS)
        if not threading.main_thread().is_alive():
            raise SystemExit  # the process is waiting for this thread, to end

    def on_end(self, _: Any) -> None:
        pass


_compiler: _Compiler | None = None
_starting = threading.Lock()


def compile_in_background(work: Callable[[], object]) -> threading.Thread:
    """Run `work` in a thread, once in a process."""
    global _compiler
    with _starting:
        if _compiler is None:
            _compiler = _Compiler(work)
            _compiler.start()
    return _compiler


def is_compiling() -> bool:
    return _compiler is not None and _compiler.is_compiling


def is_quicker_than_waiting(compiled: Any, arguments: tuple) -> bool:
    """Whether this call is small, and its machine code is not yet made."""
    if _compiler is None or not _compiler.is_alive() or threading.current_thread() is _compiler:
        return False
    is_small = _largest_array(arguments) <= MOST_INTERPRETED_CELLS
    if not is_small or tuple(map(numba.typeof, arguments)) in compiled.overloads:
        return False
    _compiler.has_checked_cache.wait()  # loading from the cache is worth waiting for
    return _compiler.is_compiling


def _largest_array(values: Iterable[Any]) -> int:
    return max(
        _largest_array(value) if isinstance(value, tuple) else np.size(value) for value in values
    )
