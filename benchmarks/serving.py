"""Start an app and a browser on this machine. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[1]
APP, BASELINE = ROOT / "app.py", ROOT / "benchmarks" / "baseline.py"
LAPTOP = {"width": 1366, "height": 768}
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


@dataclass
class Server:
    url: str
    pid: int
    log: Path


@contextmanager
def served(command: Path | Sequence[str], *flags: str, **environment: str) -> Iterator[Server]:
    """Serve a script, or run a command, from an empty folder: no config applies but its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    if isinstance(command, Path):
        command = [sys.executable, "-m", "streamlit", "run", str(command)]
    flags += ("--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true")
    flags += ("--browser.gatherUsageStats=false",)
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        process = subprocess.Popen(
            [*command, *flags], cwd=folder, env=os.environ | environment, stdout=log, stderr=log
        )
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError(Path(log.name).read_text())
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid, Path(log.name))
        finally:
            process.kill()
            process.wait()


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        yield browser
        browser.close()


def settle(page: Page, quiet_ms: int = 250) -> None:
    """Wait until the script has finished and the page has stopped changing."""
    page.wait_for_selector("[data-testid=stMain] .stElementContainer:visible")
    page.evaluate(
        """(quiet) => new Promise((resolve, reject) => {
            setTimeout(() => reject(new Error("The page did not settle.")), 300000);
            let changed = performance.now();
            const observer = new MutationObserver(() => (changed = performance.now()));
            observer.observe(document.body, {subtree: true, childList: true, attributes: true});
            const timer = setInterval(() => {
                const busy = !document.querySelector("[data-test-script-state=notRunning]")
                    || document.querySelector("[data-testid*=Skeleton], [data-fetching-frames]")
                    || document.querySelector("[data-unheard]")
                    || document.querySelector(".chart:not([data-drawn], [style*=hidden])");
                if (busy) changed = performance.now();
                if (performance.now() - changed < quiet) return;
                clearInterval(timer);
                observer.disconnect();
                resolve();
            }, 25);
        })""",
        quiet_ms,
    )


def thumb_at(page: Page, key: str, share: float) -> tuple[float, float]:
    """The point on a slider's track this share of the way along."""
    box = page.locator(f"[class*=st-key-{key}] input[type=range]").bounding_box()
    return box["x"] + 8 + (box["width"] - 16) * share, box["y"] + box["height"] / 2


def slide(page: Page, key: str, share: float) -> None:
    page.mouse.click(*thumb_at(page, key, share))


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
