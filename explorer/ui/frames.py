"""The route that gives a frame: what our script would draw at another stop of a slider."""

import asyncio
import gzip
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response

from explorer.pages.screen import screen_of
from explorer.ui.session import BY_TOKEN, Session
from explorer.work import budget
from explorer.work.budget import NoRoom, Turn

_THREADS = ThreadPoolExecutor(3, "frame")


def basis(session: Session, slider: str) -> str:
    """Stands for all else that a slider's frames depend on. New code makes a new session."""
    visit = session.visit
    return str(hash((session.token, visit.choices.changed({slider: None}), visit.belongings)))


async def answer(request: Request) -> Response:
    """With no content, the page answers on release, and says there if anything is wrong."""
    asked = request.query_params
    session = BY_TOKEN.get(asked.get("token", ""))
    job = _THREADS.submit(_frame, session, dict(asked)) if session else None
    if not (job and (body := await asyncio.wrap_future(job))):
        return Response(status_code=204)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "no-store"}
    return Response(body, headers=headers, media_type="application/json")


def _frame(session: Session, asked: dict[str, str]) -> bytes | None:
    visit, shown, slider = session.visit, session.screen, asked.get("slider", "")
    if not (shown and shown.is_live and slider in shown.layout.sliders):
        return None

    def give_up_if_outdated(_: object = None) -> None:
        if basis(session, slider) != asked.get("basis"):
            raise NoRoom("The visitor has moved on.")

    try:
        changes: Any = shown.layout.handlers[slider](asked.get("stop"))
        with budget.taking(Turn(give_up_if_outdated, is_asked_for=False)):
            give_up_if_outdated()
            screen = screen_of(visit.preview(changes), visit.belongings)
            give_up_if_outdated()
    except (NoRoom, ValueError):
        return None
    if screen.has_failed:
        return None
    old = orjson.loads(shown.layout.frame) if asked.get("has") == shown.layout.digest else None
    patch = difference(old, orjson.loads(screen.layout.frame))
    return gzip.compress(orjson.dumps({"digest": screen.layout.digest, "patch": patch}), 1)


def difference(old: Any, new: Any) -> Any:
    """What `patched` in frames.js needs to make the new of the old. Points seldom change."""
    if old == new:
        return 0
    if isinstance(old, dict) and isinstance(new, dict):
        return {"keys": {key: difference(old.get(key), value) for key, value in new.items()}}
    if isinstance(old, list) and isinstance(new, list) and new and isinstance(new[0], dict):
        return {"items": list(map(difference, old + [None] * len(new), new))}
    return {"value": new}
