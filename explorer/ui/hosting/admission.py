"""Heavy work starts only if it fits in the memory budget. Otherwise it waits, or is refused.

The test is on the memory that the process really holds, plus what running work has reserved, so
whatever Streamlit or a library keeps is counted too.
"""

import functools
import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass

from explorer.cart.engine.compiling.background import is_compiling
from explorer.data.limits import MEGABYTE, memory_budget
from explorer.ui.compute import cache
from explorer.ui.hosting import memory

LIGHT = 5 * MEGABYTE  # work that needs no more than this never waits
IDLE = 350 * MEGABYTE  # about what a server with no visitors holds
COMPILER = 220 * MEGABYTE  # the process that compiles the learner, on a new host
CACHE_SHARE = 0.5  # of the room
# A crowd is served a few at a time, which is no slower. Long work stops counting as part of it.
AT_ONCE, LONG_SECONDS = 3, 3.0
RETRY_SECONDS = 0.05

_LOCK = threading.Lock()
_running: set["Turn"] = set()
_waiting: list["Turn"] = []  # in order of arrival
_current: ContextVar["Turn"] = ContextVar("turn")


class NoRoom(Exception):
    """Waiting would not help. The message is for the visitor."""


@functools.cache
def ceiling() -> int:
    """The rest of the budget is for light work, and for estimates that turn out low."""
    return int(0.93 * memory_budget())


def room() -> int:
    """What all visitors share."""
    return ceiling() - IDLE


@dataclass(eq=False)
class Turn:
    """The claim on memory of one run of a page, one download or one upload. It lasts to its end."""

    status: Callable[[], AbstractContextManager] = nullcontext  # on show while it waits
    pause: Callable[[], object] = lambda: None  # called while it waits, and may raise to give up
    computes: bool = True  # an upload only waits for the network, so it is not part of a crowd
    reserved: int = 0
    started: float | None = None

    def try_for(self, needed: int) -> bool:
        """Reserve this many bytes more than are in use now, or else stay in the queue."""
        if needed <= LIGHT:
            return True
        with _LOCK:
            _running.discard(self)
            if self not in _waiting:
                _waiting.append(self)
            try:
                if not self._may_start(needed):
                    return False
            except NoRoom:
                _waiting.remove(self)
                raise
            _waiting.remove(self)
            _running.add(self)
            self.reserved = max(self.reserved, needed)
            self.started = self.started or time.monotonic()
            return True

    def end(self) -> None:
        if self not in _running and self not in _waiting:  # light work waits not even for the lock
            return
        with _LOCK:
            _running.discard(self)
            if self in _waiting:
                _waiting.remove(self)

    def _may_start(self, needed: int) -> bool:
        if needed > room():
            raise NoRoom(_refusal(needed, "more than this server can give", ""))
        # Work that has begun goes first, as it holds memory that only its end will free.
        first = next((turn for turn in _waiting if turn.started), _waiting[0])
        recent = time.monotonic() - LONG_SECONDS
        crowd = sum(turn.computes and (turn.started or 0) > recent for turn in _running)
        if not self.started and (self is not first or (self.computes and crowd >= AT_ONCE)):
            return False
        claimed = needed + sum(turn.reserved for turn in _running) + COMPILER * is_compiling()
        if memory.resident() + claimed <= ceiling():
            return True
        if crowd or is_compiling():  # soon done, so nobody's results need be dropped
            return False
        if _make_room(claimed):
            return True
        if _running or self is not first:
            return False
        gc.collect()
        memory.give_back()
        if memory.resident() + needed <= ceiling():
            return True
        raise NoRoom(_refusal(needed, "more than is free now", "Try again in a few minutes. "))


@contextmanager
def taking(turn: Turn) -> Iterator[None]:
    """Inside, `need` waits in this turn, and no result that is used leaves its cache."""
    token = _current.set(turn)
    try:
        with cache.keeping_what_is_used():
            try:
                yield
            finally:
                cache.trim(CACHE_SHARE * room())
    finally:
        _current.reset(token)
        turn.end()


def need(needed: int) -> None:
    """Return when this many bytes are reserved for the caller. NoRoom if they cannot be."""
    turn = _current.get()
    if not turn.try_for(needed):
        with turn.status():
            while not turn.try_for(needed):
                turn.pause()
                time.sleep(RETRY_SECONDS)


def _make_room(needed: int) -> bool:
    """Whether this much is free, after dropping results that nobody is using if need be."""
    while memory.resident() + needed > ceiling():
        memory.give_back()
        lacking = memory.resident() + needed - ceiling()
        if lacking > 0 and not cache.free(lacking):
            return False
    return True


def _refusal(needed: int, reason: str, advice: str) -> str:
    return (
        f"This needs about {needed // MEGABYTE:,} MB of memory, {reason}. {advice}"
        "A smaller max_depth, or fewer rows or columns, would need less. For large tables, run "
        "Tree Explorer on your own computer."
    )
