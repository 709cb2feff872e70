"""Our app against the plain one: python -m benchmarks.app [part ...]"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mean, median

import pandas as pd
import psutil
from playwright.sync_api import Browser, BrowserContext, Page

from benchmarks import tables
from benchmarks.serving import APP, BASELINE, LAPTOP, Server, chromium, served, settle
from benchmarks.stopwatch import milliseconds, upload
from benchmarks.visitor import Visitor
from explorer.cart.engine.compiling import warm_up
from explorer.data.catalogue import CATALOGUE

VISITORS, RERUNS = 30, 2000
AIMING_MS, WAKING_SECONDS = 300, 5
PLAIN_PICTURES = "[data-testid=stGraphVizChart], .js-plotly-plot"
OUR_COLUMN = ".st-key-ours_tree .viewport, .st-key-ours_regions .chart"


def report(measure: str, ours: float, plain: float, unit: str = "ms") -> None:
    figures = f"{ours:,.0f} {unit} | {plain:,.0f} {unit} | {plain / ours:.2f}x"
    print(f"| {measure} | {figures} |", flush=True)


def point_at_depth(page: Page, depth: int) -> None:
    """Bring the pointer to a stop of either app's slider. A hand is slow to click."""
    track = page.locator(".st-key-max_depth").locator("[role=group] > div, > input").first
    box, inset = track.bounding_box(), 8 * track.evaluate("track => track.matches('input')")
    across = max(inset + (box["width"] - 2 * inset) * (depth - 1) / 19, 1)
    page.mouse.move(box["x"] + across, box["y"] + box["height"] / 2)
    page.wait_for_timeout(AIMING_MS)


def click(page: Page) -> None:
    page.mouse.down()
    page.mouse.up()


def opened(page: Page, url: str) -> Page:
    page.goto(url)
    page.wait_for_selector(".js-plotly-plot", timeout=120_000)
    settle(page, 700)
    return page


def student() -> None:
    """Opens Iris and moves max_depth four times, in a browser that has the app's scripts."""

    def cost(browser: BrowserContext, server: Server, seed: int) -> tuple[float, float]:
        process, sizes = psutil.Process(server.pid), []
        with browser.new_page() as page:
            network = browser.new_cdp_session(page)
            network.send("Network.enable")
            network.on(
                "Network.loadingFinished", lambda each: sizes.append(each["encodedDataLength"])
            )
            page.on(
                "websocket",
                lambda each: each.on("framereceived", lambda data: sizes.append(len(data))),
            )
            before = sum(process.cpu_times()[:2])
            opened(page, f"{server.url}?seed={seed}")
            for depth in (4, 5, 6, 7):
                point_at_depth(page, depth)
                click(page)
                settle(page, 700)
            assert page.get_by_role("slider", name="max_depth").input_value() == "7"
            return (sum(process.cpu_times()[:2]) - before) * 1000, sum(sizes) / 1000

    def costs(browser: Browser, server: Server) -> list[float]:
        with browser.new_context(viewport=LAPTOP) as kept:
            cost(kept, server, 0)  # the teacher
            following, alone = (
                [cost(kept, server, seed * own) for seed in range(1, 7)] for own in (0, 1)
            )
        return [mean(cpu for cpu, _ in following), *map(mean, zip(*alone, strict=True))]

    warm_up.compile_now()  # fills the usual cache
    with chromium() as browser, served(APP) as ours, served(BASELINE) as plain:
        theirs = costs(browser, plain)
        measures = "Server CPU, following the teacher", "Server CPU, own seed", "Bytes sent"
        for row in zip(measures, costs(browser, ours), theirs, ("ms", "ms", "kB"), strict=True):
            report(*row)


def slider() -> None:
    X, y = tables.floats(100_000, 20)
    large = pd.DataFrame(X).round(4).add_prefix("x").assign(label=y).to_csv(index=False).encode()
    with chromium() as browser, served(APP) as ours, served(BASELINE) as plain:

        def moves(
            url: str, pictures: str, table: bytes | None, depths: list[int]
        ) -> Iterator[float]:
            with browser.new_page(viewport=LAPTOP) as page:
                opened(page, url)
                if table:
                    milliseconds(page, pictures, partial(upload, page, table))
                for depth in depths:
                    point_at_depth(page, depth)
                    yield milliseconds(page, pictures, partial(click, page))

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


async def visit(visitor: Visitor, query: str, page: str = "") -> float:
    started = time.perf_counter()
    await visitor.open(query, page)
    return (time.perf_counter() - started) * 1000


def classroom() -> None:
    """Each reaches for max_depth the moment that the page is there, while others still wait."""

    async def arrive(url: str, query: str) -> float:
        started = time.perf_counter()
        async with Visitor(url) as visitor:
            await visitor.open(query)
            wait = (time.perf_counter() - started) * 1000
            if visitor.has_tree:  # the plain app has no frames
                await visitor.reach_for("max_depth", [2, 4])
        return wait

    async def median_wait(url: str) -> float:
        await arrive(url, "seed=99")  # the teacher has woken the server, on another link
        await asyncio.sleep(WAKING_SECONDS)
        waits = []
        for seed in range(5):
            waits += await asyncio.gather(*(arrive(url, f"seed={seed}") for _ in range(VISITORS)))
        return median(waits)

    warm_up.compile_now()
    with served(APP) as ours, served(BASELINE) as plain:
        report(f"{VISITORS} visitors", *(asyncio.run(median_wait(s.url)) for s in (ours, plain)))


def neighbour() -> None:
    """How long a visitor on Iris waits while another grows whole trees on a large upload."""
    X, y = tables.floats(300_000, 20)
    large = pd.DataFrame(X).round(3).add_prefix("x").assign(label=y)

    async def waits(url: str, first_seed: int) -> list[float]:
        async with Visitor(url) as visitor:
            return [await visit(visitor, f"seed={first_seed + move}") for move in range(100)]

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
        visitors = [await Visitor(server.url).__aenter__() for _ in range(VISITORS)]
        for done in range(VISITORS, RERUNS + VISITORS, VISITORS):
            await asyncio.gather(*(visit(visitor, *any_view()) for visitor in visitors))
            if done % 500 < VISITORS:
                megabytes = psutil.Process(server.pid).memory_info().rss / 2**20
                print(f"| Memory after {done:,} reruns | {megabytes:.0f} MB | | |", flush=True)

    with tempfile.TemporaryDirectory() as cache, served(APP, NUMBA_CACHE_DIR=cache) as server:
        asyncio.run(roam(server))


if __name__ == "__main__":
    parts = {
        "student": student,
        "slider": slider,
        "class": classroom,
        "neighbour": neighbour,
        "start": start,
        "memory": memory,
    }
    print("| Measure | Ours | Plain app | Times as quick |\n|---|---|---|---|")
    for part in sys.argv[1:] or parts:
        parts[part]()
