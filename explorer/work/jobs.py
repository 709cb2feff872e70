"""Ask for a result. It comes from the cache, or is made in the asker's turn."""

from collections.abc import Callable
from typing import Any, TypeVar

from explorer.work import budget
from explorer.work.budget import NoRoom
from explorer.work.cache import Cache

Value = TypeVar("Value")


def result(
    cache: Cache, make: Callable[..., Value], *arguments: Any, doing: str = "", needs: int = 0
) -> Value:
    """`doing` is the status on show, and `needs` the most memory that it will take.

    If `make` has a parameter named `pause`, that raises once the visitor has left or asked for
    something else. One named `progress` takes the share that is done.
    """
    if cache.holds(make, *arguments):
        return cache.get(make, *arguments)
    turn = budget.current.get()

    def progress(share: float) -> None:
        turn.share_done = share
        turn.pause()

    parameters = make.__code__.co_varnames[: make.__code__.co_argcount]
    callbacks = {"pause": turn.pause, "progress": progress}
    turn.share_done = None
    budget.need(needs, doing)
    return cache.get(make, *arguments, **{n: f for n, f in callbacks.items() if n in parameters})


def slow_result(
    cache: Cache,
    make: Callable[..., Value],
    *arguments: Any,
    meanwhile: str,
    needs: int,
    is_quick: bool = False,
) -> Value | str:
    """For what a page can do without at first. It is made again once it is on show, with this.

    A sentence stands in for the result: `meanwhile`, or why there was no room.
    """
    if cache.holds(make, *arguments) or (is_quick and needs <= budget.LIGHT):
        return result(cache, make, *arguments)
    turn = budget.current.get()
    if not turn.does_slow_jobs:
        turn.has_skipped = True
        return meanwhile
    try:
        with turn.one_slow_job:  # scikit-learn cannot be stopped, so its fits must not pile up
            turn.doing = ""
            turn.pause()
            return result(cache, make, *arguments, needs=needs)
    except NoRoom as refusal:
        turn.has_skipped = True
        return f"There is no room for it. {refusal}"
