"""Crowds and large tables against a small server: python -m benchmarks.memory [scene ...]

Name scenes as in 690, workbooks or 1000/class_with_files. Those with the same budget share one
server, and each starts when the last one's visitors have gone. The first server compiles the
learner, as on a new host, unless NUMBA_CACHE_DIR is set. This reads the kernel's own record of the
peak, so it needs Linux.
"""

import asyncio
import io
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.csv
import xlsxwriter
import xlwt

from benchmarks.serving import APP, Server, served
from benchmarks.visitor import MOST_SECONDS, Visitor
from explorer.pages import screen
from explorer.ui.streamlit_internals import SWEEP_SECONDS

Scene = Coroutine[None, None, str]  # it returns what the visitors got
PAGES = list(screen.PAGES)
CLASS = 30
RESUME_SECONDS = 3  # in place of Streamlit's two minutes
OTHER_VIEWS = {"prune": ["alpha", "reduced_error"]}


def as_csv(columns: dict) -> bytes:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), file := io.BytesIO(), options)
    return file.getvalue()


def numbers(megabytes: float, seed: int = 0, regression: bool = False) -> bytes:
    """Twenty columns of numbers with three decimals, and a noisy target."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(int(megabytes * 2**20 / 131), 20)).round(3)
    y = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=len(X))
    target = y.round(3) if regression else np.where(y > 0, "yes", "no")
    return as_csv({f"x{n}": column for n, column in enumerate(X.T)} | {"target": target})


def towns(seed: int = 0) -> bytes:
    random = np.random.default_rng(seed)
    town, age = random.integers(900, size=100_000), random.integers(18, 90, size=100_000)
    says_yes = random.random(len(town)) < (town % 7 + age / 30) / 9
    table = {"town": [f"town{n}" for n in town], "age": age, "target": np.where(says_yes, "y", "n")}
    return as_csv(table)


def sparse_workbooks() -> dict[str, bytes]:
    """A few cells, one of them far from the rest."""
    old, new, book = io.BytesIO(), io.BytesIO(), xlwt.Workbook()
    with xlsxwriter.Workbook(new, {"in_memory": True}) as modern:
        far = [(book.add_sheet(str(number)), (65_000, 255)) for number in range(3)]
        for sheet, corner in [*far, (modern.add_worksheet(), (1_000_000, 40))]:
            for row, column in [(0, 0), (0, 1), (1, 0), corner]:
                sheet.write(row, column, 1)
    book.save(old)
    return {"table.xls": old.getvalue(), "table.xlsx": new.getvalue()}


def megabytes(server: Server, field: str = "VmRSS") -> int:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) // 1024


def outcome(visitor: Visitor) -> str:
    if not visitor.has_tree or "dataset=iris" in visitor.query:
        return "refused"
    if "only if you ask" in visitor.line["frame"]:
        return "our tree, and scikit-learn's on a click"
    return "our tree only" if "no room for it" in visitor.line["frame"] else "both trees"


def tally(outcomes: list[str]) -> str:
    return "; ".join(f"{count} × {what}" for what, count in Counter(outcomes).most_common())


async def arrive(visitor: Visitor, query: str, data: bytes | None = None) -> str:
    await visitor.open(query)
    if data:
        await visitor.upload(data)
    return outcome(visitor)


async def crowd(server: Server, arrivals: list[tuple]) -> str:
    """All come at once, and stay until the last has an answer."""
    before = megabytes(server)
    async with AsyncExitStack() as stack:
        visitors = [await stack.enter_async_context(Visitor(server.url)) for _ in arrivals]
        visits = (arrive(v, *arrival) for v, arrival in zip(visitors, arrivals, strict=True))
        outcomes = await asyncio.gather(*visits)
        return f"{tally(outcomes)}; {(megabytes(server) - before) / len(visitors):.1f} MB each"


def one_town_table(server: Server) -> Scene:
    return crowd(server, [("", towns())])


def four_town_tables(server: Server) -> Scene:
    return crowd(server, [("", towns(seed)) for seed in range(4)])


async def closed_tab(server: Server) -> str:
    """No depth limit. The tab is closed a second into Prune, the longest work that it can start."""
    async with Visitor(server.url) as visitor:
        seen = await arrive(visitor, "max_depth=none", towns())
        with suppress(TimeoutError):
            await asyncio.wait_for(visitor.open(visitor.query, "prune"), 1)
    return seen


async def every_page(server: Server, data: bytes) -> str:
    async with Visitor(server.url) as visitor:
        seen, refused = await arrive(visitor, "max_depth=none", data), []
        if "dataset=upload" not in (query := visitor.query):
            return f"{seen}: {visitor.messages}"
        for page in PAGES[1:]:
            for view in ["", *OTHER_VIEWS.get(page, [])]:
                await visitor.open(query + f"&view={view}" * bool(view), page)
                refused += [f"{page} {view}".strip()] * ("MB of memory" in visitor.messages)
    return f"{seen}; pages refused: {', '.join(refused) or 'none'}"


def regression_20_mb(server: Server) -> Scene:
    return every_page(server, numbers(20, regression=True))


def regression_at_the_limit(server: Server) -> Scene:
    return every_page(server, numbers(6.5, regression=True))


def class_with_files(server: Server) -> Scene:
    return crowd(server, [("", numbers(3, seed)) for seed in range(CLASS)])


def class_at_the_limit(server: Server) -> Scene:
    return crowd(server, [("", numbers(6.5))] * CLASS)


def class_on_sine(server: Server) -> Scene:
    query = "dataset=sine&size=20000&max_depth=none"
    return crowd(server, [(f"{query}&seed={seed}",) for seed in range(CLASS)])


async def class_downloads(server: Server) -> str:
    """Ten students with files of 1 to 3 MB ask for a PNG at once."""

    async def student(seed: int) -> str:
        async with Visitor(server.url) as visitor:
            await arrive(visitor, "max_depth=6", numbers(1 + seed % 3, seed))
            await all_have_trees.wait()
            await visitor.click("download_tree.png")
            return "a PNG" if visitor.shown("download_button") else visitor.messages

    all_have_trees = asyncio.Barrier(10)
    return tally(await asyncio.gather(*map(student, range(10))))


async def workbooks(server: Server) -> str:
    outcomes = []
    for name, data in sparse_workbooks().items():
        async with Visitor(server.url) as visitor:
            await visitor.open()
            await visitor.upload(data, name)
            outcomes.append(outcome(visitor))
    return tally(outcomes)


SCENES = {
    690: [
        *(one_town_table, four_town_tables, closed_tab, regression_20_mb, regression_at_the_limit),
        *(class_with_files, class_at_the_limit, class_on_sine, class_downloads, workbooks),
    ],
    1000: [class_with_files],
    2700: [regression_20_mb],
}


async def play(scene, server: Server) -> list[object]:
    """Meanwhile a visitor on Iris asks for a new tree every second."""
    before, waits, process = megabytes(server), [], psutil.Process(server.pid)
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # starts the peak afresh
    async with Visitor(server.url) as on_iris:
        playing = asyncio.create_task(scene(server))
        while not playing.done():
            started = time.perf_counter()
            await on_iris.open(f"seed={len(waits)}")
            assert on_iris.has_tree
            waits.append(time.perf_counter() - started)
            await asyncio.wait([playing], timeout=1)
    worked = sum(process.cpu_times()[:2])
    await asyncio.sleep(RESUME_SECONDS + 2 * SWEEP_SECONDS)
    return [
        playing.result(),
        f"{before} | {megabytes(server, 'VmHWM')} | {megabytes(server)}",
        f"{sum(process.cpu_times()[:2]) - worked:.1f} s",
        f"{median(waits):.2f} s, {max(waits):.1f} s",
    ]


async def warm_up(server: Server) -> list[object]:
    """Every page, with numbers and with categories, until the learner is compiled."""

    async def walk() -> None:
        async with Visitor(server.url) as visitor:
            for page in ["", *PAGES[1:]]:
                for dataset in ("iris", "titanic"):
                    await visitor.open(f"dataset={dataset}", page)

    process, walking = psutil.Process(server.pid), asyncio.create_task(walk())
    peak = idle_since = 0
    for tick in range(10 * MOST_SECONDS):
        await asyncio.sleep(0.1)
        helpers = process.children()
        with suppress(psutil.NoSuchProcess):  # libraries that both have loaded count once
            helping = sum(each.memory_full_info().uss for each in helpers) // 2**20
            peak = max(peak, megabytes(server) + helping)
        if helpers or not walking.done() or process.cpu_percent() > 5:
            idle_since = tick
        elif tick > idle_since + 20:
            break
    await walking
    return ["every page, with the compiler's process", f"| {peak} | {megabytes(server)}", "", ""]


def report(name: str, budget: int, cells: list[object]) -> None:
    print("|", " | ".join(map(str, [name, budget, *cells])), "|", flush=True)


def main(wanted: set[str], numba_cache: str) -> None:
    print(
        "| Scene | Budget | Outcome | MB before | Peak | After | CPU after | Iris: median, most |"
    )
    print("|---" * 8 + "|")
    for budget, scenes in SCENES.items():
        names = {s: {str(budget), s.__name__, f"{budget}/{s.__name__}"} for s in scenes}
        if chosen := [scene for scene in scenes if not wanted or names[scene] & wanted]:
            resume = f"--server.disconnectedSessionTTL={RESUME_SECONDS}"
            environment = {"TREE_EXPLORER_MEMORY_MB": str(budget), "NUMBA_CACHE_DIR": numba_cache}
            with served(APP, resume, **environment) as server:
                report("start", budget, asyncio.run(warm_up(server)))
                for scene in chosen:
                    report(scene.__name__, budget, asyncio.run(play(scene, server)))
                    assert megabytes(server, "VmHWM") <= budget


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(set(sys.argv[1:]), os.environ.get("NUMBA_CACHE_DIR", folder))
