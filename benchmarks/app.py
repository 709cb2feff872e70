"""Our app against the plain one: python -m benchmarks.app [part ...]"""

import asyncio
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

import pandas as pd
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks import tables
from benchmarks.serving import APP, BASELINE, LAPTOP, chromium, served, settle, slide
from benchmarks.stopwatch import milliseconds, upload
from explorer.cart.engine.compiling import warm_up
from explorer.data.catalogue import CATALOGUE

VISITORS, RERUNS = 30, 2000
PLAIN_PICTURES = "[data-testid=stGraphVizChart], .js-plotly-plot"
OUR_COLUMN = ".st-key-ours_tree .viewport, .st-key-ours_regions .chart"


def report(measure: str, ours: float, plain: float) -> None:
    print(f"| {measure} | {ours:,.0f} ms | {plain:,.0f} ms | {plain / ours:.2f}x |", flush=True)


def slider() -> None:
    X, y = tables.floats(100_000, 20)
    large = pd.DataFrame(X).round(4).add_prefix("x").assign(label=y).to_csv(index=False).encode()
    with chromium() as browser, served(APP) as ours, served(BASELINE) as plain:

        def moves(url: str, pictures: str, table: bytes | None, depths: list[int]) -> list[float]:
            with browser.new_page(viewport=LAPTOP) as page:
                page.goto(url)
                page.wait_for_selector(".js-plotly-plot", timeout=120_000)
                settle(page, 700)
                if table:
                    milliseconds(page, pictures, partial(upload, page, table))
                acts = [partial(slide, page, "max_depth", (depth - 1) / 19) for depth in depths]
                return [milliseconds(page, pictures, act) for act in acts]

        for name, pictures, table, rounds in (
            ("Iris", ".viewport, .chart", None, 10),
            ("100,000 × 20", OUR_COLUMN, large, 4),
        ):
            times: tuple[list, list] = [], []
            for seed in range(rounds):  # a new seed each round, so that nothing is cached
                depths = [2, 1] if seed % 2 else [4, 5] if table else [4]  # single steps from 3
                times[0].extend(moves(f"{ours.url}?seed={seed}", pictures, table, depths))
                times[1].extend(moves(f"{plain.url}?seed={seed}", PLAIN_PICTURES, table, depths))
            report(f"Slider move, {name}", *map(median, times))


async def visit(socket, query: str, page: str = "") -> float:
    """Ask for a page as a browser does, and wait until all of it has arrived."""
    request, started = BackMsg(), time.perf_counter()
    request.rerun_script.query_string, request.rerun_script.page_name = query, page
    await socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await socket.recv())
        alert = message.delta.new_element.alert
        assert alert.format != alert.ERROR, (page, query, alert.body)
        if message.HasField("script_finished") and not message.script_finished:
            return (time.perf_counter() - started) * 1000


def join(url: str):
    address = url.replace("http", "ws") + "/_stcore/stream"
    return connect(address, subprotocols=["streamlit"], max_size=None, open_timeout=120)


def classroom() -> None:
    async def arrive(url: str, query: str) -> float:
        started = time.perf_counter()
        async with join(url) as socket:
            await visit(socket, query)
            return (time.perf_counter() - started) * 1000

    async def median_wait(url: str) -> float:
        await arrive(url, "seed=99")  # the teacher has woken the server, on another link
        waits = []
        for seed in range(3):
            waits += await asyncio.gather(*(arrive(url, f"seed={seed}") for _ in range(VISITORS)))
        return median(waits)

    with served(APP) as ours, served(BASELINE) as plain:
        report(f"{VISITORS} visitors", *(asyncio.run(median_wait(s.url)) for s in (ours, plain)))


def neighbour() -> None:
    """How long a visitor on Iris waits while another grows whole trees on a large upload."""
    X, y = tables.floats(300_000, 20)
    large = pd.DataFrame(X).round(3).add_prefix("x").assign(label=y)

    async def waits(url: str, first_seed: int) -> list[float]:
        async with join(url) as socket:
            return [await visit(socket, f"seed={first_seed + move}") for move in range(100)]

    with chromium() as browser, served(APP) as server, ThreadPoolExecutor(1) as other:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url)
        page.wait_for_selector(".js-plotly-plot", timeout=120_000)
        milliseconds(page, OUR_COLUMN, partial(upload, page, large))
        for seed, state in ((100, "alone"), (200, "beside a huge fit")):
            times = other.submit(asyncio.run, waits(server.url, seed)).result()
            print(
                f"| Rerun {state}: median, longest | {median(times):.0f}, {max(times):.0f} ms | | |"
            )
            if state == "alone":
                page.get_by_text("no limit").click()
        assert page.get_by_text("still working").count()


def start() -> None:
    with chromium() as browser:

        def first_tree(script, tree: str, **environment: str) -> float:
            with browser.new_page(viewport=LAPTOP) as page:
                started = time.perf_counter()
                with served(script, **environment) as server:
                    page.goto(server.url)
                    page.wait_for_selector(tree, timeout=120_000)
                    return (time.perf_counter() - started) * 1000

        warm_up.compile_now()  # fills the usual cache
        plain, cold, warm = [], [], []
        for _ in range(3):
            plain.append(first_tree(BASELINE, "[data-testid=stGraphVizChart] .node"))
            with tempfile.TemporaryDirectory() as cache:
                cold.append(first_tree(APP, "[role=treeitem]", NUMBA_CACHE_DIR=cache))
            warm.append(first_tree(APP, "[role=treeitem]"))
        report("Server start to first tree", median(warm), median(plain))
        report("The same, Numba's cache empty", median(cold), median(plain))


def memory() -> None:
    choose = random.Random(0).choice

    def any_view() -> tuple[str, str]:
        depth, split = choose([*range(1, 9), "none"]), choose(range(2, 40))
        query = f"dataset={choose(list(CATALOGUE))}&max_depth={depth}&min_samples_split={split}"
        return query, choose(["", "", "splits", "grow", "prune", "predict", "data"])

    async def roam(server) -> None:
        sockets = [await join(server.url) for _ in range(VISITORS)]
        for done in range(VISITORS, RERUNS + VISITORS, VISITORS):
            await asyncio.gather(*(visit(socket, *any_view()) for socket in sockets))
            if done % 500 < VISITORS:
                megabytes = psutil.Process(server.pid).memory_info().rss / 2**20
                print(f"| Memory after {done:,} reruns | {megabytes:.0f} MB | | |", flush=True)

    with tempfile.TemporaryDirectory() as cache, served(APP, NUMBA_CACHE_DIR=cache) as server:
        asyncio.run(roam(server))


if __name__ == "__main__":
    parts = {
        "slider": slider,
        "class": classroom,
        "neighbour": neighbour,
        "start": start,
        "memory": memory,
    }
    print("| Measure | Ours | Plain app | Times as quick |\n|---|---|---|---|")
    for part in sys.argv[1:] or parts:
        parts[part]()
