"""The app where people put it: updated by a push, inside another site, and short of memory."""

import shutil
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from benchmarks.serving import APP, LAPTOP, served, settle, slide
from benchmarks.stopwatch import upload
from explorer.ui.hosting.reloading import CHECK_SECONDS

PETS = b"size,pet\n" + b"1,cat\n9,dog\n" * 20_000
WITH_NO_ROOM_FOR_FILES = """
import sys
from streamlit.web import cli
sys.path.insert(0, sys.argv.pop(1))
from explorer.ui.hosting import uploads
uploads.FILES_SHARE = 0
cli.main()
"""


def test_a_push_reaches_new_and_open_tabs_and_keeps_their_files(open_app, tmp_path):
    for folder in ("explorer", "datasets", ".streamlit"):
        shutil.copytree(APP.parent / folder, tmp_path / folder)

    def push(old, new):
        module = tmp_path / "explorer/ui/views/every_page/sidebar.py"
        module.write_text(module.read_text("utf-8").replace(old, new), "utf-8")
        page.wait_for_timeout(1000 * CHECK_SECONDS)

    shutil.copy(APP, tmp_path)
    with served(tmp_path / APP.name) as server:
        page = open_app(at=server)
        page.goto("about:blank")
        push("Or upload a table", "Pushed to nobody")

        page = open_app(at=server)
        expect(page.get_by_text("Pushed to nobody")).to_be_visible()
        upload(page, PETS)
        expect(page.locator(".st-key-sklearn_tree")).to_contain_text("dog")
        settle(page)
        push("Pushed to nobody", "Pushed in a lesson")
        slide(page, "max_depth", 0)
        expect(page.get_by_text("Pushed in a lesson")).to_be_visible()
        settle(page)
        expect(page.locator(".st-key-ours_tree")).to_contain_text("dog")
        assert "max_depth=1" in page.url
        assert "Unexpected" not in server.log.read_text()


@contextmanager
def course_site(browser, server, folder):
    """To a browser, localhost and 127.0.0.1 are different sites."""
    frame = f'<iframe src="{server.url}/?embed=true&max_depth=2" width="1300" height="720">'
    (folder / "index.html").write_text(frame)
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            with browser.new_page(viewport=LAPTOP) as page:
                page.set_default_timeout(120_000)
                page.goto(f"http://localhost:{site.server_port}")
                page.frame_locator("iframe").get_by_role("treeitem").first.wait_for()
                yield page.frame_locator("iframe")
        finally:
            site.shutdown()


def test_a_frame_shows_no_button_that_cannot_work(browser, server, tmp_path):
    with course_site(browser, server, tmp_path) as app:
        address = app.get_by_role("link", name="new tab").first.get_attribute("href")
        assert "max_depth=2" in address and "embed" not in address
        expect(app.locator("input[type=file]")).to_have_count(0)
        expect(app.get_by_role("button", name="Full screen")).to_have_count(0)


def test_a_frame_takes_uploads_with_the_documented_settings(browser, tmp_path):
    flags = "--server.xsrfCookieSameSite=none", "--server.xsrfCookiePartitioned=true"
    with served(APP, *flags) as server, course_site(browser, server, tmp_path) as app:
        upload(app, PETS)
        expect(app.locator(".st-key-ours_tree")).to_contain_text("dog")


def test_an_upload_that_cannot_be_kept_is_refused_in_words(open_app):
    command = [sys.executable, "-c", WITH_NO_ROOM_FOR_FILES, str(APP.parent), "run", str(APP)]
    with served(command) as server:
        page = open_app(at=server)
        upload(page, PETS)
        expect(page.get_by_text("no room for your file")).to_be_visible()
        expect(page.locator(".st-key-ours_tree")).to_contain_text("setosa")
