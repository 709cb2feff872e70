"""A thread that runs the compiler, and which jobs would rather run as plain Python than wait."""

import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numba
import numpy as np
from numba.core import event

MOST_INTERPRETED_CELLS = 12_000  # in any one array; plain Python takes about a second for these
HEAD_START_SECONDS = 2.0  # the compiler slows every other thread, so the first page goes first
POLL_SECONDS = 0.1


Stage = Callable[[], object]


class _NotInCache(BaseException):
    """Stops Numba before it compiles. Numba would catch an `Exception` and reword it."""


class _Compiler(threading.Thread, event.Listener):
    def __init__(self, stages: Sequence[Stage], helper: Sequence[str]) -> None:
        super().__init__(name="compile the learner")
        self._stages, self.helper, self._only_loads = stages, helper, False
        # Set once it is known whether Numba's cache has everything: on a miss, or at the end.
        self.has_checked_cache = threading.Event()
        self.is_compiling = False

    def run(self) -> None:
        try:
            with event.install_listener("numba:compile", self):
                for number, stage in enumerate(self._stages):
                    self._run_stage(number, stage)
        finally:
            self.is_compiling = False
            self.has_checked_cache.set()

    def _run_stage(self, number: int, stage: Stage) -> None:
        try:
            self._only_loads = bool(self.helper)
            stage()
        except _NotInCache:
            with subprocess.Popen([*self.helper, str(number)], stdin=subprocess.PIPE) as process:
                while process.poll() is None and threading.main_thread().is_alive():
                    time.sleep(POLL_SECONDS)
            self._only_loads = False  # if the helper failed, compile here after all
            stage()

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
        if self._only_loads:
            raise _NotInCache

    def on_end(self, _: Any) -> None:
        pass


_compiler: _Compiler | None = None
_starting = threading.Lock()


def compile_in_background(*stages: Stage, helper: Sequence[str] = ()) -> threading.Thread:
    """Run the stages in a thread, once in a process.

    Compiling leaves a process over 200 MB larger for good. So a stage that is not in Numba's cache
    is first run by the `helper` command, which is given its number.
    """
    global _compiler
    with _starting:
        if _compiler is None:
            _compiler = _Compiler(stages, helper)
            _compiler.start()
    return _compiler


def is_compiling() -> bool:
    return _compiler is not None and _compiler.is_compiling


def is_quicker_than_waiting(compiled: Any, arguments: tuple) -> bool:
    """Whether this call is small, and its machine code is not yet made.

    A large call waits here for the helper, so that it does not compile in this process.
    """
    if _compiler is None or not _compiler.is_alive() or threading.current_thread() is _compiler:
        return False
    types = tuple(map(numba.typeof, arguments))
    if _largest_array(arguments) > MOST_INTERPRETED_CELLS:
        while _compiler.helper and _compiler.is_alive() and types not in compiled.overloads:
            _compiler.join(POLL_SECONDS)
        return False
    if types in compiled.overloads:
        return False
    _compiler.has_checked_cache.wait()  # loading from the cache is worth waiting for
    return _compiler.is_compiling


def _largest_array(values: Iterable[Any]) -> int:
    return max(
        _largest_array(value) if isinstance(value, tuple) else np.size(value) for value in values
    )
