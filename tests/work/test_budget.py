"""Who works when, on a pretended process whose memory is its cached results."""

import asyncio
import inspect
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from explorer.choices import Choices
from explorer.data.limits import MEGABYTE
from explorer.export import sizes
from explorer.pages import screen
from explorer.pages.shared import sklearn_tree
from explorer.ui.hosting import uploads
from explorer.visit import context
from explorer.visit.belongings import Belongings
from explorer.visit.sources import File
from explorer.work import budget, cache, memory
from explorer.work.budget import NoRoom, Turn

ROOM = 100 * MEGABYTE
TABLE = "size,pet\n" + "1,cat\n9,dog\n" * 20


def result(megabytes):
    return np.empty(megabytes * MEGABYTE, np.uint8)


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    cache.trim(0)
    monkeypatch.setattr(budget, "ceiling", lambda: budget.IDLE + ROOM)
    monkeypatch.setattr(budget, "_reserved", {})
    monkeypatch.setattr(budget, "_line", [])
    monkeypatch.setattr(budget, "is_compiling", lambda: False)
    monkeypatch.setattr(memory, "resident", pretended_memory)
    yield
    cache.trim(0)  # screens made under these pretences


def pretended_memory():
    with cache._LOCK:
        return budget.IDLE + sum(each.bytes for each in cache._measured())


def fill_the_server(monkeypatch):
    monkeypatch.setattr(memory, "resident", budget.ceiling)


def gets(turn, megabytes, waited=0):
    return turn.try_for(megabytes * MEGABYTE, waited)


def work(turn, megabytes):
    with budget.taking(turn):
        budget.need(megabytes * MEGABYTE)


def until(is_so):
    deadline = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_small_work_passes_large_work_that_waits():
    running, large = Turn(), Turn()
    assert gets(running, 60)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(work, large, 60)
        until(lambda: large.doing == budget.WAITING)
        work(Turn(), 10)
        assert not waiting.done()
        running.release()
        waiting.result(30)
    assert not budget._reserved and not budget._line


def test_every_wait_ends(monkeypatch):
    monkeypatch.setattr(budget, "LONGEST_WAIT_SECONDS", 0.1)
    assert gets(Turn(), 60)  # and never lets go
    with pytest.raises(NoRoom, match="Try again in a few minutes"):
        work(Turn(), 60)


def test_unasked_work_neither_waits_for_memory_nor_drops_results():
    results = cache.Cache()
    results.get(result, 40)
    with pytest.raises(NoRoom):
        gets(Turn(is_asked_for=False), 70)
    assert results.holds(result, 40) and gets(Turn(), 70)
    with pytest.raises(NoRoom):
        gets(Turn(is_asked_for=False), 70)


def served(turns):
    """The order in which these start, having arrived one by one while another was at work."""
    order = []

    def take(turn):
        with budget.taking(turn):
            order.append(turns.index(turn))

    with ThreadPoolExecutor(len(turns)) as pool, budget.taking(Turn()):
        for turn in turns:
            pool.submit(take, turn)
            until(lambda turn=turn: turn in budget._line)
        assert not order
    return order


def test_a_crowd_is_served_in_turn_and_unasked_work_last(monkeypatch):
    monkeypatch.setattr(budget, "TURN_SECONDS", 3600)
    assert served([Turn() for _ in range(8)]) == list(range(8))
    assert served([Turn(is_asked_for=n % 2 == 1) for n in range(6)]) == [1, 3, 5, 0, 2, 4]


def test_nobody_stays_behind_long_work_or_behind_unasked_work(monkeypatch):
    with ThreadPoolExecutor(1) as pool:
        with budget.taking(Turn()):
            pool.submit(work, Turn(), 0).result(30)
        monkeypatch.setattr(budget, "TURN_SECONDS", 3600)
        with budget.taking(Turn(is_asked_for=False)):
            pool.submit(work, Turn(), 0).result(30)


def test_heavy_work_waits_for_the_compiler_rather_than_be_refused(monkeypatch):
    turn = Turn()
    with monkeypatch.context() as new_host:
        new_host.setattr(budget, "is_compiling", lambda: True)
        assert not gets(turn, 10)
    assert gets(turn, 10)


def test_two_that_both_want_more_do_not_wait_for_each_other():
    one, other = Turn(), Turn()
    assert gets(one, 40) and gets(other, 40)
    assert not gets(one, 90)
    assert gets(other, 90)
    other.release()
    assert gets(one, 90)


def test_one_visitors_slow_job_keeps_no_other_from_the_same_screen(monkeypatch):
    has_begun, may_end = threading.Event(), threading.Event()

    def slow_page(_):
        if budget.current.get().does_slow_jobs:
            has_begun.set()
            may_end.wait(60)

    def open_it(does_slow_jobs):
        with budget.taking(Turn(does_slow_jobs=does_slow_jobs)):
            return screen.screen_of(Choices(), Belongings())

    monkeypatch.setitem(screen.PAGES, "compare", slow_page)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(open_it, True)
        assert has_begun.wait(30)
        try:
            assert not pool.submit(open_it, False).result(20).has_failed
        finally:
            may_end.set()


def test_idle_results_make_room_and_those_in_use_do_not():
    results = cache.Cache()
    results.get(result, 30)
    with budget.taking(Turn()):
        results.get(result, 40)
        budget.need(50 * MEGABYTE)
        assert results.holds(result, 40) and not results.holds(result, 30)
        with pytest.raises(NoRoom, match=r"70 MB.*Try again"):
            budget.need(70 * MEGABYTE)


def test_what_can_never_fit_is_refused_without_waiting():
    assert gets(Turn(), 60)
    with pytest.raises(NoRoom, match="more than this server can give"):
        gets(Turn(), 101)


def test_a_visitor_who_leaves_gives_up_their_place():
    def leave(turn):
        if turn.doing == budget.WAITING:
            raise ConnectionError

    assert gets(Turn(), 60)
    with pytest.raises(ConnectionError):
        work(Turn(leave), 60)
    assert not budget._line and gets(Turn(), 30)


def test_files_leave_room_for_work():
    def ask(megabytes):
        turn = Turn()
        with ThreadPoolExecutor(1) as pool:  # Playwright may have an event loop in this thread
            asking = pool.submit(asyncio.run, uploads._is_admitted(turn, megabytes * MEGABYTE))
        uploads._arriving.pop(turn, None)
        return asking.result()

    held = File("large.csv", bytes(30 * MEGABYTE), "cp1252")
    assert not ask(10)
    del held
    assert ask(10)


def test_a_full_server_serves_iris_and_keeps_a_refused_file(visit, monkeypatch):
    with monkeypatch.context() as full:
        fill_the_server(full)
        user = visit("/")
        assert "ours_tree" in user
        user.upload(TABLE)
        assert "more than is free now" in user.errors
    user.click("Try again")
    assert user.context.problem.target == "pet"


@pytest.mark.parametrize("way_out", ["dataset", "forget_files"])
def test_a_file_that_there_is_no_room_to_read_again_can_be_left(visit, monkeypatch, way_out):
    user = visit("/")
    user.upload(TABLE)
    cache.trim(0)
    fill_the_server(monkeypatch)
    user.do()
    assert "more than is free now" in user.text
    user.do(user[way_out].on("iris"))
    assert user.link["dataset"] == "iris" and not user.warnings


def test_a_refused_tree_leaves_the_sidebar_to_ask_for_less(visit, monkeypatch):
    fill_the_server(monkeypatch)
    user = visit("/?dataset=sine&size=20000&max_depth=none")
    assert "smaller max_depth" in user.text
    user.set("no_limit", False)
    assert "ours_tree" in user


def test_a_download_that_is_refused_says_why(visit, monkeypatch):
    user = visit("/")
    monkeypatch.setattr(sizes, "for_tree", lambda *_: 60 * MEGABYTE)
    with monkeypatch.context() as full:
        fill_the_server(full)
        user.click("PNG")
    assert "needs about 60 MB of memory, more than is free now" in user.text
    assert not user.visit.downloads
    user.click("PNG")
    assert [name for name, _ in user.visit.downloads] == ["tree.png"] and not user.warnings


def test_our_fit_ends_with_its_run():
    class Replaced(BaseException):
        pass

    def leave_during_the_fit(_):
        if any(frame.function == "learn" for frame in inspect.stack(0)):
            raise Replaced

    with pytest.raises(Replaced), budget.taking(Turn(leave_during_the_fit)):
        screen.screen_of(Choices(), Belongings())


def test_a_refusal_for_scikit_learn_leaves_our_tree(visit, monkeypatch):
    cost = sklearn_tree.estimate
    monkeypatch.setattr(
        sklearn_tree, "estimate", lambda *job: cost(*job)._replace(peak_bytes=2 * ROOM)
    )
    user = visit("/")
    assert "There is no room for it" in user.text and not user.errors
    assert "picture" in user["ours_tree"].data and "picture" not in user["sklearn_tree"].data


def test_a_long_scikit_learn_fit_waits_for_a_click(visit, monkeypatch):
    monkeypatch.setattr(context, "QUICK_FOR_SKLEARN", -1)
    monkeypatch.setattr(sklearn_tree, "LONG_FOR_SKLEARN", -1)
    user = visit("/")
    assert "picture" not in user["sklearn_tree"].data
    user.click("Grow scikit-learn")
    assert "picture" in user["sklearn_tree"].data
