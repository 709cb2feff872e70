"""What Streamlit needs to be told so that uploads stay in memory, and do not outstay a visit.

These reach into Streamlit's insides. tests/browser/test_privacy.py notices if they stop working.
"""

import gc
import sys
import threading
import time
from functools import cache
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import config, runtime

from explorer.data.limits import LIMITS

SWEEP_SECONDS = 30


@cache
def protect_uploads() -> None:
    config.set_option("server.maxUploadSize", LIMITS.megabytes)
    # The web server would park any upload over 1 MB in a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    if sessions := getattr(runtime.get_instance(), "_session_mgr", None):  # none under AppTest
        threading.Thread(target=_sweep, args=[sessions], daemon=True).start()


def _sweep(sessions: Any) -> None:
    """Streamlit keeps a closed session's data until other visitors happen to displace it."""
    known: dict[str, Any] = {}
    while True:
        time.sleep(SWEEP_SECONDS)
        # A session that has lost its connection stays listed for two minutes, so it can resume.
        listed = {info.session.id: info.session for info in sessions.list_sessions()}
        for gone in known.keys() - listed.keys():
            known[gone].shutdown()
            known[gone].session_state.clear()
        known, had_visitors = listed, bool(known)
        if had_visitors:
            gc.collect()
