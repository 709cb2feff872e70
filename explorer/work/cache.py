"""Results kept for reuse, within one limit in bytes for all visitors together.

Unlike Streamlit's caches, these neither hash nor copy what they hold.
"""

import threading
import time
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from types import FunctionType
from typing import Any, TypeVar

from explorer.work.footprint import footprint

Value = TypeVar("Value")

# However large the machine, a cache holds no more than this beyond twice its largest result.
SPARE_BYTES = 100 * 2**20

_LOCK = threading.RLock()  # guards the contents of every cache, and is never held during work
_CACHES: "weakref.WeakSet[Cache]" = weakref.WeakSet()
_clock = count()
_in_use: "ContextVar[dict[_Entry, None] | None]" = ContextVar("in use", default=None)


@dataclass(eq=False)
class _Entry:
    making: threading.Lock = field(default_factory=threading.Lock)
    is_made: bool = False
    value: Any = None
    last_used: int = 0
    users: int = 0
    measured_at: float = 0.0
    small_bytes: int = 0
    parts: tuple[int, ...] = ()  # the ids of the large objects that it holds


class Cache:
    """When many visitors ask for one result at once, one computes it and all wait."""

    def __init__(self) -> None:
        self.bytes = 0
        self._entries: dict[tuple, _Entry] = {}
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
            _use(entry)
        with entry.making:
            if not entry.is_made:
                try:
                    entry.value, entry.is_made = make(*arguments, **unkeyed), True
                finally:
                    self._note(key)
        # Its cached properties may be about to grow. A crowd need not measure that for each member.
        if hasattr(entry.value, "__dict__") and time.monotonic() - entry.measured_at > 1:
            self._note(key)
        return entry.value

    def put(self, value: Any, make: Callable[..., Any], *arguments: Any) -> None:
        """Record what `make` would give."""
        key = _key(make, arguments)
        with _LOCK:
            if key not in self._entries:
                self._entries[key] = _Entry(is_made=True, value=value)
                self._note(key)
            _use(self._entries[key])

    def holds(self, make: Callable[..., Any], *arguments: Any) -> bool:
        """Asking counts as a use, so that the answer is still true when it is acted on."""
        with _LOCK:
            entry = self._entries.get(_key(make, arguments))
            if entry:
                _use(entry)
            return bool(entry and entry.is_made)

    def clear(self) -> None:
        with _LOCK:
            for key in list(self._entries):
                self._drop(key)

    def _note(self, key: tuple) -> None:
        with _LOCK:
            self._unmeasured.add(key)

    def _measure(self) -> None:
        for key in filter(self._entries.__contains__, self._unmeasured):
            entry = self._entries[key]
            small_bytes, parts = footprint((key[1:], entry.value), self._part_bytes)
            self._release(entry)
            self.bytes += small_bytes + sum(parts[p] for p in parts if p not in self._part_bytes)
            self._part_bytes |= parts
            self._part_holders.update(parts.keys())
            entry.small_bytes, entry.parts = small_bytes, tuple(parts)
            entry.measured_at = time.monotonic()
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

    def _excess(self) -> int:
        if self.bytes <= SPARE_BYTES:
            return 0
        largest = max(
            entry.small_bytes + sum(map(self._part_bytes.__getitem__, entry.parts))
            for entry in self._entries.values()
        )
        return self.bytes - SPARE_BYTES - 2 * largest


@contextmanager
def keeping_what_is_used() -> Iterator[None]:
    """Results that this thread uses inside are not dropped, which would free nothing."""
    used: dict[_Entry, None] = {}
    token = _in_use.set(used)
    try:
        yield
    finally:
        _in_use.reset(token)
        with _LOCK:
            # A table is used before all that is made from it, and must outlast it.
            for entry in reversed(used):
                entry.users -= 1
                entry.last_used = next(_clock)


def trim(most_bytes: float) -> None:
    """Bring all caches together within this size, as far as their results are not in use."""
    with _LOCK:
        caches = _measured()
        for cache in caches:
            _drop_oldest([cache], cache._excess())
        _drop_oldest(caches, sum(cache.bytes for cache in caches) - most_bytes)


def free(wanted_bytes: int) -> bool:
    """Drop about this much. False if there was nothing to drop."""
    with _LOCK:
        return _drop_oldest(_measured(), wanted_bytes)


def _measured() -> list[Cache]:
    caches = list(_CACHES)
    for cache in caches:
        cache._measure()
    return caches


def _drop_oldest(caches: Iterable[Cache], wanted_bytes: float) -> bool:
    if wanted_bytes <= 0:
        return False
    unused = [
        (entry.last_used, cache, key)
        for cache in caches
        for key, entry in cache._entries.items()
        if not entry.users
    ]
    for _, cache, key in sorted(unused, key=lambda each: each[0]):
        before = cache.bytes
        cache._drop(key)
        wanted_bytes -= before - cache.bytes
        if wanted_bytes <= 0:
            break
    return bool(unused)


def _use(entry: _Entry) -> None:
    entry.last_used = next(_clock)
    used = _in_use.get()
    if used is not None and entry not in used:
        used[entry] = None
        entry.users += 1


def _key(make: Callable[..., Any], arguments: tuple) -> tuple:
    if not isinstance(make, FunctionType) or make.__closure__:
        raise TypeError("Only a plain function can be cached: a closure or method hides its input.")
    return (make, *arguments)
