"""Every interaction and export in a browser, on small and large tables.

python -m benchmarks.interactions [part of a table's name]
"""

import sys
import time
from collections.abc import Iterator
from functools import partial

import pandas as pd
from playwright.sync_api import Page

from benchmarks import tables
from benchmarks.serving import APP, LAPTOP, chromium, served, settle, slide
from benchmarks.stopwatch import milliseconds, upload

TABLES = {
    "Iris": None,
    "300,000 × 10, a number": partial(tables.floats, 300_000, 10, tables.REGRESSION, 0.02),
    "2,000 × 1,500": partial(tables.floats, 2_000, 1_500),
    "50,000 × 5, 500 categories": partial(tables.words, 50_000, 5, 500, 3),
    "50,000 × 20, 80 classes": partial(tables.floats, 50_000, 20, 80),
}
OURS = ".st-key-ours_tree .viewport, .st-key-ours_regions"


def walk(page: Page, table: pd.DataFrame | None) -> Iterator[tuple[str, float]]:
    def timed(act, pictures: str = ".viewport, .chart, .text, .panel") -> float:
        return milliseconds(page, pictures, act)

    def press(name: str, role: str = "button"):
        return page.get_by_role(role, name=name).first.click

    def text(words: str):
        return page.get_by_text(words, exact=True).click

    if table is not None:
        yield "Upload to first tree", timed(partial(upload, page, table), OURS)
    yield "Move max_depth to 8", timed(partial(slide, page, "max_depth", 7 / 19), OURS)
    yield "Click a node", timed(page.locator("[role=treeitem]").nth(2).click)
    yield "Unfold", timed(press("Unfold"))
    timed(press("Fold"))
    for label in ("Report", "PNG", "SVG", "DOT", "Rules", "SQL", "Python function", "scikit-learn"):
        press("Export")()
        settle(page)
        started = time.perf_counter()
        with page.expect_download(timeout=300_000):
            page.locator(".st-key-downloads").get_by_role("button", name=label).first.click()
        yield f"Export: {label}", (time.perf_counter() - started) * 1000
        page.keyboard.press("Escape")
        page.locator(".st-key-downloads").wait_for(state="hidden")
    yield "Open Score", timed(press("Score", "link"))
    if page.locator(".st-key-threshold").count():
        yield "Score: threshold", timed(partial(slide, page, "threshold", 0.3))
        yield "Score: reset it", timed(press("Reset"))
    yield "Score: leaves", timed(press("Leaves", "radio"))
    yield "Score: sort", timed(page.locator("[data-pick=rows]").click)
    yield "Score: pin", timed(press("Pin this tree"))
    yield "Open Splits", timed(press("Splits", "link"))
    yield "Splits: another node", timed(page.locator("[role=treeitem]", has_text="?").last.click)
    yield "Splits: try your own", timed(text("Try your own split"))
    yield "Open Grow", timed(press("Grow", "link"))
    yield "Grow: next", timed(press("Next"))
    yield "Grow: by hand", timed(press("Build by hand", "radio"))
    yield "Grow: split", timed(press("Split (gain"))
    yield "Grow: let it finish", timed(press("Let it finish"))
    yield "Open Prune", timed(press("Prune", "link"))
    yield "Prune: slide", timed(partial(slide, page, "leaves", 0.8))
    yield "Prune: reduced error", timed(press("reduced error", "radio"))
    yield "Prune: by depth", timed(press("depth", "radio"))
    yield "Open Forest", timed(press("Forest", "link"))
    yield "Forest: fewer trees", timed(partial(slide, page, "trees", 0.1))
    yield "Forest: scikit-learn's", timed(press("Against scikit-learn", "radio"))
    yield "Forest: the members", timed(press("The members", "radio"))
    yield "Open Predict", timed(press("Predict", "link"))
    if page.get_by_role("button", name="Next mistake").is_enabled():
        yield "Predict: next mistake", timed(press("Next mistake"))
    yield "Predict: a forest's vote", timed(press("What a forest says", "radio"))
    yield "Open Data", timed(press("Data", "link"))


if __name__ == "__main__":
    times = {}
    with chromium() as browser, served(APP) as server:
        for name, make in TABLES.items():
            if sys.argv[1:] and sys.argv[1] not in name:
                continue
            table = None
            if make:
                X, y = make()
                table = pd.DataFrame(X).add_prefix("f").assign(target=y).round(4)
                if y.dtype.kind != "f":
                    table["target"] = "class " + table["target"].astype(str)
            with browser.new_page(viewport=LAPTOP) as page:
                page.goto(f"{server.url}?dataset=titanic")  # so that all is compiled
                page.wait_for_selector(".js-plotly-plot", timeout=120_000)
                page.goto(server.url)
                page.wait_for_selector(".js-plotly-plot", timeout=120_000)
                settle(page)
                times[name] = dict(walk(page, table))
                print(name, "done", file=sys.stderr)
        assert "Unexpected" not in server.log.read_text()
    print(f"| Milliseconds | {' | '.join(times)} |\n|{'---|' * (len(times) + 1)}")
    for action in max(times.values(), key=len):
        cells = [f"{row[action]:,.0f}" if action in row else "–" for row in times.values()]
        print(f"| {action} | {' | '.join(cells)} |")
