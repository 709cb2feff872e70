"""Every use of a part of Streamlit that it does not promise to keep.

Nothing here has a fallback: if a part changes, the app fails at once rather than keep uploads on
disk or lose track of the Back button. tests/browser covers each.
"""

import gc
import sys
from functools import cache
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer.data.limits import LIMITS

SWEEP_SECONDS = 30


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
