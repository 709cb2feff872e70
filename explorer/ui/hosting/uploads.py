"""An upload is received only if it can be kept. Present visitors' files are never dropped."""

import asyncio
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explorer.data.limits import LIMITS, MEGABYTE
from explorer.ui.session import make_room_for_files
from explorer.visit.sources import File
from explorer.work import budget
from explorer.work.budget import NoRoom, Turn

FILES_SHARE = 0.35  # of the room
ALWAYS_RECEIVED = 100_000  # bytes: less than the visitor's session takes anyway
LONGEST_SILENCE_SECONDS = 20
REFUSAL = "The server has no room for your file. Try again in a few minutes, or a smaller file."
# An error would show as a bare status code. An empty file of this type lets the app explain.
REFUSED = "application/x-refused"
_EMPTY_FILE = (
    '--empty\r\nContent-Disposition: form-data; name="file"; filename="refused"\r\n'
    f"Content-Type: {REFUSED}\r\n\r\n\r\n--empty--\r\n"
).encode()

_arriving: dict[Turn, int] = {}


async def admit(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    stated = Headers(scope=scope).get("content-length", "")
    size, turn = int(stated) if stated.isdecimal() else LIMITS.megabytes * MEGABYTE, Turn()

    async def unless_silent() -> Message:
        return await asyncio.wait_for(receive(), LONGEST_SILENCE_SECONDS)

    async def empty_file() -> Message:
        while (await unless_silent()).get("more_body"):
            pass
        return {"type": "http.request", "body": _EMPTY_FILE}

    try:
        if size <= ALWAYS_RECEIVED or await _is_admitted(turn, size):
            await app(scope, unless_silent, send)
        else:
            headers = MutableHeaders(scope=scope)
            headers["content-type"] = "multipart/form-data; boundary=empty"
            headers["content-length"] = str(len(_EMPTY_FILE))
            await app(scope, empty_file, send)
    except (TimeoutError, ClientDisconnect):
        await Response(status_code=408)(scope, receive, send)
    finally:
        _arriving.pop(turn, None)
        await asyncio.to_thread(turn.release)


async def _is_admitted(turn: Turn, size: int) -> bool:
    def bytes_lacking() -> float:
        return File.bytes_held() + sum(_arriving.values()) + size - FILES_SHARE * budget.room()

    if not make_room_for_files(bytes_lacking):
        return False
    _arriving[turn], since = size, time.monotonic()
    try:
        # The web server's buffer is copied once. Making room must not hold up its event loop.
        while not await asyncio.to_thread(turn.try_for, 2 * size, time.monotonic() - since):
            await asyncio.sleep(budget.RETRY_SECONDS)
    except NoRoom:
        del _arriving[turn]
        return False
    return True
