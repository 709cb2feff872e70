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
    if runtime.exists():
        threading.Thread(target=_sweep, args=[runtime.get_instance()], daemon=True).start()


def _sweep(server: Any) -> None:
    """Left alone, a closed session lasts until another closes and a collection happens to run."""
    while True:
        time.sleep(SWEEP_SECONDS)
        server._session_mgr._session_storage._cache.expire()
        gc.collect()
