"""The app where people put it: updated by a push, inside another site, and short of memory."""

import select
import shutil
import socket
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.serving import APP, LAPTOP, served, settle, slide, thumb_at
from benchmarks.stopwatch import upload
from explorer.ui.hosting.reloading import CHECK_SECONDS
from tests.browser.actions import exported, open_export_menu

PETS = b"size,pet\n" + b"1,cat\n9,dog\n" * 20_000
ALTERED = """
import sys
from streamlit.web import cli
sys.path.insert(0, sys.argv.pop(1))
from explorer.export import sizes
from explorer.ui.hosting import uploads
{}
cli.main()
"""


def served_with(change):
    program = ALTERED.format(change)
    return served([sys.executable, "-c", program, str(APP.parent), "run", str(APP)])


def test_a_push_reaches_new_and_open_tabs_and_keeps_their_files(open_app, tmp_path):
    for folder in ("explorer", "datasets", ".streamlit"):
        shutil.copytree(APP.parent / folder, tmp_path / folder)

    def push(old, new):
        module = tmp_path / "explorer/pages/around/sidebar.py"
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

        assert b"dog" in exported(page, "Rules")
        page.mouse.move(*thumb_at(page, "max_depth", 1 / 19))
        settle(page)  # with a frame of the old code's
        push('"Projector"', '"Pushed to a frame"')
        assert b"dog" in exported(page, "Rules")
        page.mouse.move(*thumb_at(page, "max_depth", 1 / 19))
        page.mouse.down()
        expect(page.locator("body.ahead:not(.outrun)")).to_be_attached()
        expect(page.get_by_text("Pushed to a frame")).to_be_visible()
        page.mouse.up()
        settle(page)

        push("Pushed in a lesson", "Pushed before an upload")
        upload(page, PETS.replace(b"dog", b"hen"))
        expect(page.locator(".st-key-ours_tree")).to_contain_text("hen")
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
    with served_with("uploads.FILES_SHARE = 0") as server:
        page = open_app(at=server)
        upload(page, PETS)
        expect(page.get_by_text("no room for your file")).to_be_visible()
        expect(page.locator(".st-key-ours_tree")).to_contain_text("setosa")


def test_a_download_that_cannot_be_made_says_why_where_the_user_is_looking(open_app):
    with served_with("sizes.for_tree = lambda *_: 10**12") as server:
        page = open_app(at=server, viewport={"width": 1366, "height": 500})
        page.locator(".legend").scroll_into_view_if_needed()
        open_export_menu(page)
        page.get_by_role("button", name="PNG", exact=True).click()
        expect(page.get_by_text("more than this server can give")).to_be_in_viewport(ratio=1)
        expect(page.locator(".st-key-ours_tree")).to_contain_text("setosa")


def test_an_upload_that_goes_silent_ends_and_holds_up_nobody(open_app):
    with served_with("uploads.LONGEST_SILENCE_SECONDS = 30") as server:
        page, other = open_app(at=server), open_app(at=server)
        with page.expect_request(lambda request: request.method == "PUT") as sent:
            upload(page, PETS)
        url = urlsplit(sent.value.url)
        headers = {
            "Host": url.netloc,
            "Cookie": "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies()),
            "X-Xsrftoken": sent.value.headers["x-xsrftoken"],
            "Content-Type": "multipart/form-data; boundary=b",
            "Content-Length": 2 * 10**7,
        }
        head = [f"PUT {url.path} HTTP/1.1", *(f"{name}: {text}" for name, text in headers.items())]
        part = 'Content-Disposition: form-data; name="file"; filename="half.csv"'
        with socket.create_connection((url.hostname, url.port), timeout=60) as silent:
            silent.sendall("\r\n".join([*head, "", "--b", part, "", "x" * 10**7]).encode())
            upload(other, PETS)
            expect(other.locator(".st-key-ours_tree")).to_contain_text("dog")
            assert exported(other, "PNG").startswith(b"\x89PNG")
            assert not select.select([silent], [], [], 0)[0], "The other visitor had to wait."
            assert silent.recv(100).startswith(b"HTTP/1.1 408")
