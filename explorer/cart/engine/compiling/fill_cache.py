"""The script of the process that compiles one stage of `warm_up` into Numba's cache."""

import importlib
import os
import sys
import threading
from pathlib import Path
from types import ModuleType


def _end_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the parent's end of the pipe closes
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    # The package's own __init__ would load scikit-learn and more, on a host that may be small.
    package = sys.modules["explorer"] = ModuleType("explorer")
    package.__path__ = [str(Path(__file__).parents[3])]
    importlib.import_module("explorer.cart.engine.compiling.warm_up").STAGES[int(sys.argv[1])]()
