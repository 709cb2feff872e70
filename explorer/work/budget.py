"""Who may work now. A crowd takes turns, and heavy work starts only if it fits in memory.

The test is on the memory that the process really holds, plus what running work has reserved, so
whatever Streamlit or a library keeps is counted too. Whatever fits passes whatever does not.
"""

import functools
import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from explorer.cart.engine.compiling.background import is_compiling
from explorer.data.limits import MEGABYTE, memory_budget
from explorer.work import cache, memory

LIGHT = 5 * MEGABYTE  # work that needs no more than this never waits for memory
IDLE = 350 * MEGABYTE  # about what a server with no visitors holds
COMPILER = 220 * MEGABYTE  # the process that compiles the learner, on a new host
CACHE_SHARE = 0.5  # of the room
TURN_SECONDS = 0.15  # after this, the next in line starts too
SECONDS_BEFORE_DROPPING, LONGEST_WAIT_SECONDS, RETRY_SECONDS = 3, 90, 0.05
WAITING = "The server is busy. Waiting for your turn…"

_LINE = threading.Condition()
_line: list["Turn"] = []  # in order of arrival; some at its head have started
_MEMORY = threading.Lock()
_reserved: dict["Turn", int] = {}
current: ContextVar["Turn"] = ContextVar("turn")


class NoRoom(Exception):
    """The work was not done. The message is for the visitor."""


@functools.cache
def ceiling() -> int:
    """The rest of the budget is for light work, and for estimates that turn out low."""
    return int(0.93 * memory_budget())


def room() -> int:
    """What all visitors share."""
    return ceiling() - IDLE


@dataclass(eq=False)
class Turn:
    """One run of the app, one frame or one upload. Its memory is reserved until it ends."""

    # Called now and then. It may show what the turn is doing, or raise to give up.
    report: Callable[["Turn"], object] = lambda _: None
    is_asked_for: bool = True  # a frame is not, so it goes last and never waits for memory
    one_slow_job: threading.Lock = field(default_factory=threading.Lock)  # shared by a visitor
    does_slow_jobs: bool = False
    has_skipped: bool = False  # some slow or refused work, so what it made is not the last word
    doing: str = ""
    share_done: float | None = None
    started: float | None = None

    @property
    def is_heavy(self) -> bool:
        return self in _reserved

    def pause(self) -> None:
        self.report(self)

    def try_for(self, needed: int, waited: float) -> bool:
        """Reserve this many bytes more than are in use now. NoRoom if waiting will not help."""
        if needed <= LIGHT:
            return True
        if needed > room():
            raise NoRoom(_refusal(needed, "more than this server can give", ""))
        with _MEMORY:
            # Two that both want more must not wait for each other.
            held = _reserved.pop(self, 0)
            others = sum(_reserved.values()) + COMPILER * is_compiling()
            may_drop = self.is_asked_for and (not others or waited > SECONDS_BEFORE_DROPPING)
            if _is_free(needed + others) or (may_drop and _make_room(needed + others)):
                _reserved[self] = max(held, needed)
                return True
        if others and self.is_asked_for and waited < LONGEST_WAIT_SECONDS:
            return False
        raise NoRoom(_refusal(needed, "more than is free now", "Try again in a few minutes. "))

    def release(self) -> None:
        if self.is_heavy:
            with _MEMORY:
                del _reserved[self]


@contextmanager
def taking(turn: Turn) -> Iterator[None]:
    """Wait for the turn. Inside, `need` reserves for it, and no result in use leaves its cache."""
    token = current.set(turn)
    try:
        _wait_in_line(turn)
        with cache.keeping_what_is_used():
            yield
    finally:
        current.reset(token)
        turn.release()
        _leave_line(turn)
        cache.trim(CACHE_SHARE * room())


def need(needed: int, doing: str = "") -> None:
    """Return when this many bytes are reserved for the caller. NoRoom if they cannot be."""
    turn, since = current.get(), time.monotonic()
    doing = turn.doing = doing or turn.doing
    if needed <= LIGHT:
        return
    _leave_line(turn)  # light work need not wait for this
    while not turn.try_for(needed, time.monotonic() - since):
        turn.doing = WAITING
        turn.pause()
        time.sleep(RETRY_SECONDS)
    turn.doing = doing
    turn.pause()


def _wait_in_line(turn: Turn) -> None:
    """Python runs one thread at a time, so a crowd that starts together all finishes last."""
    with _LINE:
        _line.append(turn)
        while _next_in_line() is not turn:
            _LINE.wait(RETRY_SECONDS)
        turn.started = time.monotonic()


def _next_in_line() -> Turn:
    recent = time.monotonic() - TURN_SECONDS
    in_play = [turn for turn in _line if turn.started is None or turn.started > recent]
    return next((turn for turn in in_play if turn.is_asked_for), in_play[0])


def _leave_line(turn: Turn) -> None:
    with _LINE:
        if turn in _line:
            _line.remove(turn)
            _LINE.notify_all()


def _is_free(needed: int) -> bool:
    return memory.resident() + needed <= ceiling()


def _make_room(needed: int) -> bool:
    """Whether this much is free after dropping results that nobody is using."""
    if needed > room():
        return False
    memory.give_back()
    while not _is_free(needed):
        has_dropped = cache.free(memory.resident() + needed - ceiling())
        if not has_dropped and not _reserved:
            gc.collect()  # slow, so only before a refusal
        memory.give_back()
        if not has_dropped:
            return _is_free(needed)
    return True


def _refusal(needed: int, reason: str, advice: str) -> str:
    return (
        f"This needs about {needed // MEGABYTE:,} MB of memory, {reason}. {advice}"
        "A smaller max_depth, or fewer rows or columns, would need less. For large tables, run "
        "Tree Explorer on your own computer."
    )
