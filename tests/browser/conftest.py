import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.serving import APP, LAPTOP, chromium, find_browser, served, settle
from tests.browser.slow_line import behind_a_slow_line

MOST_MILLISECONDS = 60_000  # a busy machine is slow, not wrong
expect.set_options(timeout=MOST_MILLISECONDS)


@pytest.fixture(scope="session")
def browser():
    if not find_browser() and not os.environ.get("CI"):
        pytest.skip("No Chromium or Chrome was found on this machine.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with served(APP) as server:
        yield server
        assert "Unexpected" not in server.log.read_text()


@pytest.fixture(scope="session")
def far_server(server):
    """For `open_app(at=far_server)`."""
    with behind_a_slow_line(server) as far:
        yield far


@pytest.fixture
def open_app(browser, server):
    """Open a link as a new visitor. No page may throw, or ask another host for anything."""
    pages, faults = [], []

    def guard(route):
        faults.append(route.request.url)
        route.abort()

    def open_link(link="/", at=server, **options):
        page = browser.new_page(**{"viewport": LAPTOP} | options)
        page.set_default_timeout(MOST_MILLISECONDS)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.route(lambda url: urlsplit(url).netloc != urlsplit(at.url).netloc, guard)
        page.goto(at.url + link)
        page.wait_for_selector(".heading, .st-key-tour, [data-testid=stAlert]", timeout=120_000)
        settle(page)
        return page

    yield open_link
    for page in pages:
        page.close()
    assert faults == []
