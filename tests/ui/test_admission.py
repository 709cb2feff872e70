"""The queue for heavy work, on a pretended process whose memory is its cached results."""

import asyncio
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import streamlit as st

from explorer.data.limits import MEGABYTE
from explorer.ui.compute import cache, fits, jobs
from explorer.ui.hosting import admission, memory, uploads
from explorer.ui.hosting.admission import NoRoom, Turn
from explorer.ui.state.sources import File

ROOM = 100 * MEGABYTE
TABLE = "size,pet\n" + "1,cat\n9,dog\n" * 20


def result(megabytes):
    return np.empty(megabytes * MEGABYTE, np.uint8)


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    cache.trim(0)
    monkeypatch.setattr(admission, "ceiling", lambda: admission.IDLE + ROOM)
    monkeypatch.setattr(admission, "_running", set())
    monkeypatch.setattr(admission, "_waiting", [])
    monkeypatch.setattr(admission, "LONG_SECONDS", 3600)
    monkeypatch.setattr(admission, "is_compiling", lambda: False)
    monkeypatch.setattr(
        memory, "resident", lambda: admission.IDLE + sum(c.bytes for c in cache._measured())
    )


def fill_the_server(monkeypatch):
    monkeypatch.setattr(memory, "resident", admission.ceiling)


def test_heavy_work_waits_in_order_and_light_work_does_not():
    first, second, third = Turn(), Turn(), Turn()
    assert first.try_for(60 * MEGABYTE)
    assert not second.try_for(60 * MEGABYTE)
    assert not third.try_for(10 * MEGABYTE)
    assert Turn().try_for(admission.LIGHT)
    first.end()
    assert not third.try_for(10 * MEGABYTE)
    assert second.try_for(60 * MEGABYTE) and third.try_for(10 * MEGABYTE)


def test_a_crowd_takes_turns_but_not_behind_long_work(monkeypatch):
    turns = [Turn() for _ in range(admission.AT_ONCE + 1)]
    assert [turn.try_for(6 * MEGABYTE) for turn in turns][-2:] == [True, False]
    monkeypatch.setattr(admission, "LONG_SECONDS", -1)
    assert turns[-1].try_for(6 * MEGABYTE)


def test_heavy_work_waits_for_the_compiler_rather_than_be_refused(monkeypatch):
    turn = Turn()
    with monkeypatch.context() as new_host:
        new_host.setattr(admission, "is_compiling", lambda: True)
        assert not turn.try_for(10 * MEGABYTE)
    assert turn.try_for(10 * MEGABYTE)


def test_two_that_both_want_more_do_not_wait_for_each_other():
    one, other = Turn(), Turn()
    assert one.try_for(40 * MEGABYTE) and other.try_for(40 * MEGABYTE)
    assert not one.try_for(90 * MEGABYTE)
    assert other.try_for(90 * MEGABYTE)
    other.end()
    assert one.try_for(90 * MEGABYTE)


def test_idle_results_make_room_and_those_in_use_do_not():
    results = cache.Cache()
    results.get(result, 30)
    with admission.taking(Turn()):
        results.get(result, 40)
        admission.need(50 * MEGABYTE)
        assert results.holds(result, 40) and not results.holds(result, 30)
        with pytest.raises(NoRoom, match=r"70 MB.*Try again"):
            admission.need(70 * MEGABYTE)


def test_what_can_never_fit_is_refused_without_waiting():
    assert Turn().try_for(60 * MEGABYTE)
    with pytest.raises(NoRoom, match="own computer"):
        Turn().try_for(ROOM + 1)


def test_a_visitor_who_leaves_gives_up_their_place():
    running, has_waited = Turn(), threading.Event()
    assert running.try_for(60 * MEGABYTE)

    def leave():
        has_waited.set()
        raise ConnectionError

    def wait():
        with admission.taking(Turn(pause=leave)):
            admission.need(60 * MEGABYTE)

    with ThreadPoolExecutor(1) as pool, pytest.raises(ConnectionError):
        pool.submit(wait).result(30)
    assert has_waited.is_set() and Turn().try_for(10 * MEGABYTE)


def test_files_leave_room_for_work():
    async def is_received(megabytes):
        async with uploads.receiving(megabytes * MEGABYTE) as answer:
            return answer

    def ask(megabytes):
        with ThreadPoolExecutor(1) as pool:  # Playwright may have an event loop in this thread
            return pool.submit(asyncio.run, is_received(megabytes)).result(30)

    held = File("large.csv", bytes(30 * MEGABYTE), "cp1252")
    assert not ask(10)
    del held
    assert ask(10)


def test_a_full_server_serves_iris_and_keeps_a_refused_file(visit, monkeypatch):
    with monkeypatch.context() as full:
        fill_the_server(full)
        app = visit("/")
        assert app.context.fit.tree.n_leaves > 1
        app.upload(TABLE)
        assert "more than is free now" in app.errors
    app.click("Try again")
    assert app.context.problem.target == "pet"


def test_a_refused_tree_leaves_the_sidebar_to_ask_for_less(visit, monkeypatch):
    fill_the_server(monkeypatch)
    app = visit("/?dataset=sine&size=20000&max_depth=none")
    assert "smaller max_depth" in app.text and app.app.sidebar.slider


def test_our_fit_ends_with_its_run(visit, monkeypatch):
    def leave_during_the_fit():
        if any(frame.function == "learn" for frame in inspect.stack(0)):
            st.stop()

    monkeypatch.setattr(jobs, "_pause", leave_during_the_fit)
    assert visit("/").context is None


def test_a_refusal_for_scikit_learn_leaves_our_tree(visit, monkeypatch):
    cost = fits.estimate
    monkeypatch.setattr(fits, "estimate", lambda *job: cost(*job)._replace(peak_bytes=2 * ROOM))
    app = visit("/")
    assert "has not grown its tree" in app.text
    assert app.context.fit.tree.n_leaves > 1 and not app.errors


def test_a_long_scikit_learn_fit_waits_for_a_click(visit, monkeypatch):
    monkeypatch.setattr(fits, "QUICK_FOR_SKLEARN", -1)
    monkeypatch.setattr(fits, "LONG_FOR_SKLEARN", -1)
    app = visit("/")
    job = (fits.reference_or_reason, app.context.prepared, app.context.settings)
    assert not app.context.cache.holds(*job)
    app.click("Grow scikit-learn")
    assert app.context.cache.holds(*job)
