"""Results kept for reuse, within one limit in bytes for all visitors together.

Unlike Streamlit's caches, these neither hash nor copy what they hold.
"""

import threading
import time
import weakref
from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, TypeVar

from explorer.ui.state.footprint import footprint

Value = TypeVar("Value")

_LOCK = threading.RLock()  # guards the contents of every cache, and is never held during work
_CACHES: "weakref.WeakSet[Cache]" = weakref.WeakSet()


@dataclass(eq=False)
class _Entry:
    making: threading.Lock = field(default_factory=threading.Lock)
    is_made: bool = False
    value: Any = None
    last_used: float = 0.0
    small_bytes: int = 0
    parts: tuple[int, ...] = ()  # the ids of the large objects that it holds


class Cache:
    """When many visitors ask for one result at once, one computes it and all wait."""

    def __init__(self) -> None:
        self.bytes = 0
        self._entries: OrderedDict[tuple, _Entry] = OrderedDict()  # least recently used first
        self._unmeasured: set[tuple] = set()
        self._part_bytes: dict[int, int] = {}
        self._part_holders: Counter[int] = Counter()
        with _LOCK:
            _CACHES.add(self)

    def get(self, make: Callable[..., Value], *arguments: Any, **unkeyed: Any) -> Value:
        """The result of `make`, which must depend on its positional arguments alone."""
        key = _key(make, arguments)
        with _LOCK:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
            entry.last_used = time.monotonic()
        with entry.making:
            if not entry.is_made:
                try:
                    entry.value, entry.is_made = make(*arguments, **unkeyed), True
                finally:
                    self._note(key)
        if hasattr(entry.value, "__dict__"):  # its cached properties may be about to grow
            self._note(key)
        return entry.value

    def put(self, value: Any, make: Callable[..., Any], *arguments: Any) -> None:
        """Record what `make` would give."""
        key = _key(make, arguments)
        with _LOCK:
            if key not in self._entries:
                self._entries[key] = _Entry(is_made=True, value=value, last_used=time.monotonic())
                self._note(key)

    def holds(self, make: Callable[..., Any], *arguments: Any) -> bool:
        entry = self._entries.get(_key(make, arguments))
        return bool(entry and entry.is_made)

    def clear(self) -> None:
        with _LOCK:
            for key in list(self._entries):
                self._drop(key)

    def _note(self, key: tuple) -> None:
        with _LOCK:
            self._unmeasured.add(key)

    def _measure(self) -> None:
        for key in self._unmeasured & self._entries.keys():
            entry = self._entries[key]
            small_bytes, parts = footprint((key[1:], entry.value), self._part_bytes)
            self._release(entry)
            self.bytes += small_bytes + sum(parts[p] for p in parts.keys() - self._part_bytes)
            self._part_bytes |= parts
            self._part_holders.update(parts.keys())
            entry.small_bytes, entry.parts = small_bytes, tuple(parts)
        self._unmeasured.clear()

    def _drop(self, key: tuple) -> None:
        self._release(self._entries.pop(key))
        self._unmeasured.discard(key)

    def _release(self, entry: _Entry) -> None:
        self.bytes -= entry.small_bytes
        for part in entry.parts:
            self._part_holders[part] -= 1
            if not self._part_holders[part]:
                del self._part_holders[part]
                self.bytes -= self._part_bytes.pop(part)

    def _oldest_use(self) -> float:
        return next((entry.last_used for entry in self._entries.values()), float("inf"))


def trim(most_bytes: float, keep_since: float = float("inf")) -> None:
    """Drop the least recently used results of all caches, but none used since `keep_since`."""
    with _LOCK:
        caches = list(_CACHES)
        for cache in caches:
            cache._measure()
        while sum(cache.bytes for cache in caches) > most_bytes:
            oldest = min(caches, key=Cache._oldest_use)
            if oldest._oldest_use() >= keep_since:
                return
            oldest._drop(next(iter(oldest._entries)))


def _key(make: Callable[..., Any], arguments: tuple) -> tuple:
    if not isinstance(make, FunctionType) or make.__closure__:
        raise TypeError("Only a plain function can be cached: a closure or method hides its input.")
    # A page defines its functions anew on every run, so they are known by their place.
    return ((make.__code__.co_filename, make.__code__.co_firstlineno, make.__name__), *arguments)
