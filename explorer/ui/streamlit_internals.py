"""Every use of a part of Streamlit that it does not promise to keep.

Nothing here has a fallback: if a part changes, the app fails at once rather than keep uploads on
disk or lose track of the Back button. tests/browser covers each.
"""

import inspect
import logging
import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from email.utils import formatdate
from functools import wraps
from typing import Any

import streamlit as st
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.server_util import is_xsrf_enabled
from streamlit.web.server.starlette import starlette_routes
from streamlit.web.server.starlette.starlette_server_config import XSRF_COOKIE_NAME

SWEEP_SECONDS = 15
YEAR_SECONDS = 365 * 86_400
REFUSED = "application/x-refused"  # the type of an upload for which there was no room


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward button started this run."""
    return _run().is_history_navigation


def allow_elements_in_threads(prefix: str) -> None:
    """Silence Streamlit's warning about each element made in a thread whose name starts so."""
    logging.getLogger(get_script_run_ctx.__module__).addFilter(
        lambda _: not threading.current_thread().name.startswith(prefix)
    )


def is_fragment_run() -> bool:
    return bool(_run().fragment_ids_this_run)


def can_upload() -> bool:
    """In another site's frame the browser withholds a cookie, without which uploads get a 403."""
    lacks_cookie = is_xsrf_enabled() and XSRF_COOKIE_NAME not in st.context.cookies
    return not (st.context.is_embedded and lacks_cookie)


def waiting_uploads(prefix: str) -> list[UploadedFile]:
    """The files of the uploaders whose keys start so, until `release_upload`.

    The browser names a file again with every move, until it hears that the uploader is gone.
    """
    values = (st.session_state.get(key) for key in st.session_state if str(key).startswith(prefix))
    return [
        value
        for value in values
        if isinstance(value, UploadedFile)
        and _run().uploaded_file_mgr.get_files(_run().session_id, [value.file_id])
    ]


def release_upload(file: UploadedFile) -> None:
    """Streamlit would hold its bytes until the session ends."""
    _run().uploaded_file_mgr.remove_file(_run().session_id, file.file_id)


def protect_uploads(
    megabytes: int, receiving: Callable[[int], AbstractAsyncContextManager[bool]]
) -> None:
    """Keep uploads in memory, and take in each inside `receiving(size)`, if that agrees."""
    config.set_option("server.maxUploadSize", megabytes)
    # The web server would park any upload larger than this in a temporary file.
    assert isinstance(MultiPartParser.spool_max_size, int)
    MultiPartParser.spool_max_size = sys.maxsize
    parse = inspect.unwrap(MultiPartParser.parse)  # older code may have wrapped it already

    @wraps(parse)
    async def parse_if_admitted(parser: Any) -> Any:
        size = int(parser.headers.get("content-length", megabytes * 2**20))
        async with receiving(size) as is_admitted:
            if is_admitted:
                return await parse(parser)
        # An error would show as a bare status code. An empty file lets the app explain.
        parser.on_part_data = lambda *_: None
        form = await parse(parser)
        for file in filter(lambda value: isinstance(value, UploadFile), form.values()):
            file.headers = Headers({"content-type": REFUSED})
        return form

    MultiPartParser.parse = parse_if_admitted  # type: ignore[method-assign, assignment]


def sweep_sessions(after_some_left: Callable[[bool], None]) -> None:
    """Streamlit keeps a closed session's data until other visitors happen to displace it.

    `after_some_left` is told whether any visitor remains.
    """
    runtime: Any = Runtime.instance()
    if type(runtime) is not Runtime:  # AppTest has a stand-in, with no sessions
        return
    loop = runtime._get_async_objs().eventloop  # the only place where sessions may be listed

    def sweep(known: dict[str, Any]) -> None:
        # A session that has lost its connection stays listed for two minutes, so it can resume.
        listed = {info.session.id: info.session for info in runtime._session_mgr.list_sessions()}
        if vars(runtime)["explorer_sweep"] is sweep:  # else newer code has taken over
            loop.call_later(SWEEP_SECONDS, sweep, listed)
        gone = known.keys() - listed.keys()
        for session_id in gone:
            known[session_id].shutdown()
            known[session_id].session_state.clear()
        runtime.media_file_mgr.remove_orphaned_files()  # downloads, on their second sweep
        if gone:
            known.clear()
            loop.run_in_executor(None, after_some_left, bool(listed))

    vars(runtime)["explorer_sweep"] = sweep
    loop.call_soon_threadsafe(sweep, {})


def forget_compiled_pages() -> None:
    if type(runtime := Runtime.instance()) is Runtime:
        runtime._script_cache.clear()


def serve_as_static(address: str) -> None:
    """Serve a component's file as Streamlit serves its own scripts: for browsers to keep, and not
    compressed anew for every visitor. Its route has no option for either."""
    set_cors_headers = starlette_routes._set_cors_headers

    async def set_headers(request: Any, response: Any) -> None:
        await set_cors_headers(request, response)
        if request.url.path.endswith(address):
            response.headers["Expires"] = formatdate(time.time() + YEAR_SECONDS, usegmt=True)
            response.headers["Content-Encoding"] = "identity"

    starlette_routes._set_cors_headers = set_headers


def _run() -> Any:
    return get_script_run_ctx()
