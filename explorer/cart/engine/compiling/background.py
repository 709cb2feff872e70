"""A thread that compiles ahead of need, for a server. A script starts no thread or process."""

import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

HEAD_START_SECONDS = 2.0  # the compiler slows all else, so the first page goes first
MOST_HELPER_SECONDS = 180.0  # about ten times what a stage takes
POLL_SECONDS = 0.1

Stage = Callable[[], object]


class _Compiler(threading.Thread):
    def __init__(self, stages: Sequence[Stage], helper: Sequence[str]) -> None:
        super().__init__(name="compile the learner")
        self._stages, self._helper, self._number = stages, helper, 0
        self.has_missed_cache = False

    def run(self) -> None:
        for number, stage in enumerate(self._stages):
            self._number = number
            stage()

    def ask_helper(self, is_made: Callable[[], bool]) -> None:
        """A helper that fails is not asked again, and this thread compiles in its place."""
        if not self.has_missed_cache:
            self.has_missed_cache = True
            time.sleep(HEAD_START_SECONDS)
        if self._helper:
            with suppress(OSError):
                _run_for_a_limited_time([*self._helper, str(self._number)])
        if not threading.main_thread().is_alive():
            raise SystemExit  # the process is waiting for this thread, to end
        if not is_made():
            self._helper = ()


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
    return _compiler is not None and _compiler.is_alive() and _compiler.has_missed_cache


def is_the_compiler() -> bool:
    return threading.current_thread() is _compiler


def wait_for(is_made: Callable[[], bool]) -> None:
    """Return once some machine code is made, or nobody but the caller is left to make it."""
    if _compiler and is_the_compiler():
        _compiler.ask_helper(is_made)
        return
    while _compiler and _compiler.is_alive() and not is_made():
        _compiler.join(POLL_SECONDS)


def _run_for_a_limited_time(command: Sequence[str]) -> None:
    deadline = time.monotonic() + MOST_HELPER_SECONDS
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if time.monotonic() > deadline or not threading.main_thread().is_alive():
                process.kill()
            time.sleep(POLL_SECONDS)
