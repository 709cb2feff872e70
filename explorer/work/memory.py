"""How much memory this process holds, and how to hand what it has freed back to the system."""

import ctypes
import platform

import psutil
import pyarrow as pa

from explorer.data.limits import MEGABYTE

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_ARROWS_OWN = pa.default_memory_pool()  # parts of Arrow use it whatever is set
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # options of mallopt, from malloc.h


def resident() -> int:
    return psutil.Process().memory_info().rss


def limit_hoarding() -> None:
    """Left alone, glibc keeps up to 64 MB of freed memory for each of many threads.

    Arrow's own allocator takes twice the memory to read a file.
    """
    pa.set_memory_pool(pa.system_memory_pool())
    if _GLIBC:
        _GLIBC.mallopt(_ARENA_MAX, 1)
        _GLIBC.mallopt(_MMAP_THRESHOLD, 4 * MEGABYTE)
        _GLIBC.mallopt(_TRIM_THRESHOLD, 8 * MEGABYTE)


def give_back() -> None:
    _ARROWS_OWN.release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
