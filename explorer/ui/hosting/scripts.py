"""Plotly's script and our own are compressed once, and kept by browsers.

Streamlit serves them as a component's files, at an address that every host passes on. It would
compress Plotly's 5 MB anew for each visitor.
"""

import asyncio
import gzip

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_FOR_GOOD = "public, max-age=31536000, immutable"  # each address names its version
MOST_KEPT = 50  # many addresses can lead to one file

_kept: dict[str, tuple[bytes, str]] = {}
_one_at_a_time = asyncio.Lock()


async def serve(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    path = scope["path"]
    if path not in _kept and len(_kept) < MOST_KEPT:
        async with _one_at_a_time:
            if path not in _kept:
                await _keep(app, scope, receive)
    if path in _kept and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
        body, kind = _kept[path]
        headers = {
            "Content-Encoding": "gzip",
            "Cache-Control": _FOR_GOOD,
            "Vary": "Accept-Encoding",
        }
        app = Response(body, headers=headers, media_type=kind)
    await app(scope, receive, send)


async def _keep(app: ASGIApp, scope: Scope, receive: Receive) -> None:
    messages: list[Message] = []

    async def note(message: Message) -> None:
        messages.append(message)

    await app({**scope, "headers": []}, receive, note)
    start, *pieces = messages
    if start["status"] == 200:
        body = await asyncio.to_thread(gzip.compress, b"".join(p["body"] for p in pieces), 6)
        _kept[scope["path"]] = body, Headers(raw=start["headers"])["content-type"]
