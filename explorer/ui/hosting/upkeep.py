"""What is set up once for the whole server."""

import functools
import gc
import sys

from starlette.formparsers import MultiPartParser

from explorer.cart.engine.compiling import warm_up
from explorer.data.limits import LIMITS, MEGABYTE, memory_budget
from explorer.ui import streamlit_internals
from explorer.work import cache, memory

KEPT_FOR_NOBODY = 10 * MEGABYTE  # the next visitor probably opens what the last ones did


@functools.cache
def start() -> None:
    """ValueError if the budget is set wrongly."""
    memory_budget()
    memory.limit_hoarding()
    warm_up.start()
    MultiPartParser.spool_max_size = sys.maxsize  # or a large upload is parked on disk
    streamlit_internals.limit_uploads(LIMITS.megabytes)
    streamlit_internals.sweep_sessions(_after_visitors_left)


def _after_visitors_left(others_remain: bool) -> None:
    if not others_remain:
        cache.trim(KEPT_FOR_NOBODY)
    gc.collect()
    memory.give_back()
