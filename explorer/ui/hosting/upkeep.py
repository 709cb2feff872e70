"""What is set up once for the whole server."""

import functools
import gc

from explorer.cart.engine.compiling import warm_up
from explorer.data.limits import LIMITS, MEGABYTE
from explorer.ui import streamlit_internals
from explorer.ui.compute import cache
from explorer.ui.hosting import memory, uploads

KEPT_FOR_NOBODY = 10 * MEGABYTE  # the next visitor probably opens what the last ones did


@functools.cache
def start() -> None:
    memory.limit_hoarding()
    warm_up.start()
    streamlit_internals.protect_uploads(LIMITS.megabytes, uploads.receiving)
    streamlit_internals.sweep_sessions(_after_visitors_left)


def _after_visitors_left(others_remain: bool) -> None:
    if not others_remain:
        cache.trim(KEPT_FOR_NOBODY)
    gc.collect()
    memory.give_back()
