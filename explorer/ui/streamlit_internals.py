"""Every use of a part of Streamlit that it does not promise to keep.

Nothing here has a fallback: if a part changes, the app fails at once rather than keep uploads on
disk or lose track of the Back button. tests/browser covers each.
"""

import gc
import sys
import time
from email.utils import formatdate
from functools import cache
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.starlette import starlette_routes

from explorer.data.limits import LIMITS

SWEEP_SECONDS = 30
YEAR_SECONDS = 365 * 86_400


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward button started this run."""
    return _run().is_history_navigation


def take_upload(file: UploadedFile) -> bytes:
    """The file's bytes. Streamlit would hold on to them until the session ends."""
    _run().uploaded_file_mgr.remove_file(_run().session_id, file.file_id)
    return file.getvalue()


@cache
def protect_uploads() -> None:
    """Keep uploads in memory, and free them when their visitor has left."""
    config.set_option("server.maxUploadSize", LIMITS.megabytes)
    # The web server would park any upload larger than this in a temporary file.
    assert isinstance(MultiPartParser.spool_max_size, int)
    MultiPartParser.spool_max_size = sys.maxsize
    runtime = Runtime.instance()
    if type(runtime) is Runtime:  # AppTest has a stand-in, with no sessions
        loop = runtime._get_async_objs().eventloop
        loop.call_soon_threadsafe(_sweep, loop, runtime._session_mgr.list_sessions, {})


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


def _sweep(loop: Any, list_sessions: Any, known: dict[str, Any]) -> None:
    """Streamlit keeps a closed session's data until other visitors happen to displace it.

    This runs on the server's event loop, the only place where sessions may be listed.
    """
    # A session that has lost its connection stays listed for two minutes, so it can resume.
    listed = {info.session.id: info.session for info in list_sessions()}
    loop.call_later(SWEEP_SECONDS, _sweep, loop, list_sessions, listed)
    for gone in known.keys() - listed.keys():
        known[gone].shutdown()
        known[gone].session_state.clear()
    if known:
        loop.run_in_executor(None, gc.collect)


def _run() -> Any:
    return get_script_run_ctx()
