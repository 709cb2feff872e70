"""One action is one step of the browser's history, and Back leaves the steps ahead alone."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle, slide
from tests.browser.actions import choose


def entries(page):
    return page.evaluate("navigation.entries().map((entry) => entry.url)")


@pytest.mark.parametrize("line", ["server", "far_server"])
def test_each_action_is_one_entry_and_quick_presses_of_back_keep_them_all(open_app, request, line):
    page = open_app(at=request.getfixturevalue(line))
    earlier, links = entries(page)[:-1], [page.url]
    for act, sign in (
        (lambda: slide(page, "max_depth", 0), "max_depth=1"),
        (page.get_by_role("link", name="Splits").click, "/splits?"),
        (lambda: choose(page, "Dataset", "Wine"), "dataset=wine"),
        (page.get_by_role("radio", name="entropy").click, "criterion=entropy"),
    ):
        act()
        page.wait_for_url(lambda url, sign=sign: sign in url)
        settle(page)
        links.append(page.url)
    assert entries(page) == earlier + links

    for _ in range(3):
        page.evaluate("history.back()")
        page.wait_for_timeout(400)
    expect(page.locator(".st-key-ours_tree").get_by_role("treeitem")).to_have_count(3)
    settle(page, 800)
    assert (page.url, entries(page)) == (links[1], earlier + links)
    page.evaluate("history.go(3)")
    expect(page.get_by_role("radio", name="entropy")).to_be_checked()
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Wine")
    expect(page.locator(".st-key-splits_tree")).to_be_visible()


def test_play_is_one_entry(open_app):
    page = open_app("/grow")
    before = entries(page)
    page.get_by_role("button", name="Play").click()
    page.wait_for_url("**step=4**")
    settle(page)
    assert entries(page) == [*before, page.url]
    page.go_back()
    expect(page.get_by_role("slider", name="Splits made")).to_have_value("1")


@pytest.mark.parametrize("link", ["/", "/splits?dataset=wine"])
def test_opening_a_short_link_is_one_entry(open_app, link):
    page = open_app(link)
    assert "max_depth=3" in page.url
    assert entries(page) == [page.url]
    assert page.evaluate("history.length") == 2  # with the blank page that a tab starts on
