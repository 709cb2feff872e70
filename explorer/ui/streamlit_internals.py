"""Every use of a part of Streamlit that it does not promise to keep.

Nothing here has a fallback: if a part changes, the app fails at once rather than keep a file for
ever or lose track of the Back button. tests/browser covers each.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.server_util import is_xsrf_enabled
from streamlit.web.server.starlette.starlette_server_config import XSRF_COOKIE_NAME

SWEEP_SECONDS = 15


def is_history_navigation() -> bool:
    """Whether the browser's Back or Forward button started this run."""
    return _run().is_history_navigation


def session_id() -> str:
    return _run().session_id


def is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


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


def limit_uploads(megabytes: int) -> None:
    """The limit follows from the memory budget, which is not known until the server has started."""
    config.set_option("server.maxUploadSize", megabytes)


def sweep_sessions(after_some_left: Callable[[bool], None]) -> None:
    """Streamlit keeps a closed session's data until other visitors happen to displace it.

    `after_some_left` is told whether any visitor remains.
    """
    runtime: Any = Runtime.instance()
    if type(runtime) is not Runtime:  # AppTest has a stand-in, with no sessions
        return
    loop = runtime._get_async_objs().eventloop  # the only place where sessions may be listed

    def sweep(known: dict[str, Any]) -> None:
        # A session that has lost its connection stays listed for a while, so it can resume.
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


def _run() -> Any:
    return get_script_run_ctx()
