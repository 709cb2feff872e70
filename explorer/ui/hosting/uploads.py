"""An upload is received only if it can be kept. Files are never dropped, so they have a share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from explorer.ui.hosting import admission
from explorer.ui.hosting.admission import NoRoom, Turn
from explorer.ui.state.sources import File

FILES_SHARE = 0.35  # of the room
ALWAYS_RECEIVED = 100_000  # bytes: less than the visitor's session takes anyway
REFUSAL = "The server has no room for your file. Try again in a few minutes, or a smaller file."

_arriving: dict[Turn, int] = {}


@asynccontextmanager
async def receiving(size: int) -> AsyncIterator[bool]:
    """Waits until there is memory for a file of this size. False if there will be none."""
    turn = Turn(computes=False)
    try:
        yield size <= ALWAYS_RECEIVED or await _is_admitted(turn, size)
    finally:
        _arriving.pop(turn, None)
        await asyncio.to_thread(turn.end)


async def _is_admitted(turn: Turn, size: int) -> bool:
    if File.bytes_held() + sum(_arriving.values()) + size > FILES_SHARE * admission.room():
        return False
    _arriving[turn] = size
    try:
        # The web server's buffer is copied once. Making room must not hold up its event loop.
        while not await asyncio.to_thread(turn.try_for, 2 * size):
            await asyncio.sleep(admission.RETRY_SECONDS)
    except NoRoom:
        del _arriving[turn]
        return False
    return True
