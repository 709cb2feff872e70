"""The process that compiles a stage of `warm_up` into Numba's cache: fill_cache.py PARENT STAGE."""

import importlib
import os
import sys
import threading
import time
from pathlib import Path
from types import ModuleType

import psutil


def _end_with(parent: int) -> None:
    """It polls, because on Windows a thread that waits on a pipe can hang the import of NumPy."""
    while psutil.pid_exists(parent):
        time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    parent, number = map(int, sys.argv[1:])
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # The package's own __init__ would load scikit-learn and more, on a host that may be small.
    package = sys.modules["explorer"] = ModuleType("explorer")
    package.__path__ = [str(Path(__file__).parents[3])]
    warm_up = importlib.import_module("explorer.cart.engine.compiling.warm_up")
    warm_up.compile_now([warm_up.STAGES[number]])
