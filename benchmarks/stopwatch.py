"""Time a browser from a click or a key to the frame that shows the last change."""

from collections.abc import Callable

import pandas as pd
from playwright.sync_api import Page

from benchmarks.serving import settle

_WATCH = """(selector) => {
    window.watch?.observer.disconnect();
    const watch = (window.watch = {asked: performance.now()});
    for (const kind of ["pointerdown", "keydown", "change"]) {
        const start = (event) => (watch.started ??= event.timeStamp);
        addEventListener(kind, start, {capture: true, once: true});
    }
    const swapped = (target) => target.firstChild?.matches?.(selector);
    watch.observer = new MutationObserver((changes) => {
        if (!changes.some(({target}) => target.closest?.(selector) ?? swapped(target))) return;
        requestAnimationFrame(() => setTimeout(() => (watch.painted = performance.now())));
    });
    watch.observer.observe(document.body, {subtree: true, childList: true, attributeFilter: ["d"]});
}"""


def milliseconds(page: Page, pictures: str, act: Callable[[], object]) -> float:
    """`pictures` is a selector for the parts of the page whose changes count."""
    page.evaluate(_WATCH, pictures)
    act()
    page.wait_for_function("window.watch.painted", timeout=90_000, polling=100)
    settle(page, 700)
    return page.evaluate("watch.painted - (watch.started ?? watch.asked)")


def upload(page: Page, table: pd.DataFrame | bytes) -> None:
    data = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": data}
    page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(file)
