import threading
from concurrent.futures import ThreadPoolExecutor

from explorer.ui.state.cache import Cache


def test_the_least_recently_used_result_goes():
    shelf = Cache(2)

    def square(number):
        return number**2

    assert [shelf.get(square, number) for number in (2, 3, 2, 4)] == [4, 9, 4, 16]
    assert [shelf.holds(square, number) for number in (2, 3, 4)] == [True, False, True]


def test_slow_work_is_done_once_and_holds_up_no_other():
    shelf, release, calls = Cache(4), threading.Event(), []

    def work(name):
        calls.append(name)
        return name == "quick" or release.wait(30)

    with ThreadPoolExecutor(9) as pool:
        slow = [pool.submit(shelf.get, work, "slow") for _ in range(8)]
        assert pool.submit(shelf.get, work, "quick").result(10)
        release.set()
        assert all(future.result() for future in slow)
    assert sorted(calls) == ["quick", "slow"]
