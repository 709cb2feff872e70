import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from explorer.ui.state.cache import Cache, trim

MEGABYTE = 10**6


def megabyte(name):
    return np.zeros(MEGABYTE, np.uint8)


def wait_for(release, calls):
    calls.append(release)
    return release.wait(30)


@pytest.fixture(autouse=True)
def empty_caches():
    trim(0)


def test_the_least_recently_used_results_of_all_visitors_go_first():
    one, other = Cache(), Cache()
    for cache, name in ((one, "a"), (other, "b"), (one, "c"), (one, "a"), (other, "d")):
        cache.get(megabyte, name)
    trim(2.5 * MEGABYTE)
    kept = [name for name in "abcd" if one.holds(megabyte, name) or other.holds(megabyte, name)]
    assert kept == ["a", "d"]


def test_what_the_page_on_show_uses_stays():
    cache = Cache()
    cache.get(megabyte, "old")
    time.sleep(0.02)
    started = time.monotonic()
    cache.get(megabyte, "new")
    trim(0, keep_since=started)
    assert cache.holds(megabyte, "new") and not cache.holds(megabyte, "old")


def test_shared_memory_counts_once_and_until_its_last_holder_goes():
    class Holder:
        pass

    def first_half(holder):
        return holder.array[: MEGABYTE // 2]

    cache, holder = Cache(), Holder()
    holder.array = cache.get(megabyte, "a")
    cache.get(first_half, holder)
    trim(2 * MEGABYTE)
    assert cache.bytes == pytest.approx(MEGABYTE, rel=0.01)
    trim(MEGABYTE / 2)
    assert cache.bytes == 0 and not cache.holds(first_half, holder)


def test_a_closure_is_refused():
    def adding(number):
        return lambda: number + 1

    with pytest.raises(TypeError):
        Cache().get(adding(1))


def test_slow_work_is_done_once_and_holds_up_no_other():
    cache, release, calls = Cache(), threading.Event(), []
    with ThreadPoolExecutor(9) as pool:
        slow = [pool.submit(cache.get, wait_for, release, calls=calls) for _ in range(8)]
        assert len(pool.submit(cache.get, megabyte, "quick").result(10)) == MEGABYTE
        release.set()
        assert all(future.result() for future in slow)
    assert len(calls) == 1
