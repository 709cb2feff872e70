"""New code on disk replaces the code in memory, as after a push to Community Cloud.

Streamlit's own watcher slows every new session, sees nothing while nobody is connected, and
leaves routes as they were.
"""

import importlib
import os
import sys
import threading
import time
from pathlib import Path
from types import ModuleType

CHECK_SECONDS = 1
_PACKAGE = Path(__file__).parents[2]
# This module must see the next change too, and `launch` holds what the command was given.
_KEPT = (__name__, "explorer.ui.launch")

_LOCK = threading.Lock()


def _version() -> int:
    """Changes whenever a file of the package is added, removed or saved."""
    folders, stamps = [str(_PACKAGE)], []
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir() and entry.name != "__pycache__":
                    folders.append(entry.path)
                elif entry.name.endswith((".py", ".js", ".css")):
                    stamps.append((entry.path, entry.stat().st_mtime_ns))
    return hash(frozenset(stamps))


_loaded, _checked = _version(), time.monotonic()


def newest(name: str) -> ModuleType:
    """Import a module, and first forget the whole package if any of it has changed."""
    global _loaded, _checked
    with _LOCK:
        if time.monotonic() - _checked > CHECK_SECONDS:
            on_disk, _checked = _version(), time.monotonic()
            if on_disk != _loaded:
                _loaded = on_disk
                _forget()
        return importlib.import_module(name)


def _forget() -> None:
    importlib.import_module("explorer.work.cache").trim(0)  # old modules may never be freed
    for name in list(sys.modules):
        if name.partition(".")[0] == "explorer" and name not in _KEPT:
            del sys.modules[name]
    importlib.invalidate_caches()
