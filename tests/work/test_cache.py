import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from explorer.work.cache import Cache, keeping_what_is_used, trim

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


def test_what_a_running_page_uses_stays_and_its_table_goes_last():
    cache = Cache()
    cache.get(megabyte, "old")
    with keeping_what_is_used():
        cache.get(megabyte, "table")
        cache.get(megabyte, "tree")
        trim(0)
        assert cache.bytes == pytest.approx(2 * MEGABYTE, rel=0.01)
    trim(1.5 * MEGABYTE)
    assert [name for name in ("old", "table", "tree") if cache.holds(megabyte, name)] == ["table"]


def test_a_large_machine_keeps_no_more_than_its_results_warrant(monkeypatch):
    monkeypatch.setattr("explorer.work.cache.SPARE_BYTES", 3.5 * MEGABYTE)
    cache = Cache()
    for name in range(20):
        cache.get(megabyte, name)
    trim(10**12)
    assert cache.bytes == pytest.approx(5 * MEGABYTE, rel=0.01)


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
