"""A bounded cache. Unlike Streamlit's, it neither hashes nor copies what it holds."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from explorer.analysis.prepared import Fit

Value = TypeVar("Value")


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    made: list[Any] = field(default_factory=list)


class Cache:
    """Keeps the latest results. When many visitors ask at once, one computes and all wait."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[tuple, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, make: Callable[..., Value], *arguments: Any, **unkeyed: Any) -> Value:
        """The result of `make`, which must depend on its positional arguments alone."""
        key = _key(make, arguments)
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self._size:
                self._slots.popitem(last=False)
        with slot.lock:
            if not slot.made:
                slot.made.append(make(*arguments, **unkeyed))
        return slot.made[0]

    def clear(self) -> None:
        with self._lock:
            self._slots.clear()

    def holds(self, make: Callable[..., Any], *arguments: Any) -> bool:
        slot = self._slots.get(_key(make, arguments))
        return bool(slot and slot.made)


def _key(make: Callable[..., Any], arguments: tuple) -> tuple:
    # A page defines its functions anew on every run, but their code is the same.
    # Fits are large, so a picture's key must not keep one alive.
    return (make.__code__, *(weakref.ref(a) if isinstance(a, Fit) else a for a in arguments))
