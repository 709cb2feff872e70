"""Pictures and scores follow a held thumb, and never stand beside settings not their own."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle, thumb_at
from tests.browser.actions import address


def shown(page):
    """The text and the shapes of everything that follows a slider."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    parts = page.locator(".text, .tree .viewport, .chart .cartesianlayer")
    return parts.evaluate_all(
        """(parts) => parts.map((part) => [
            part.textContent, [...part.querySelectorAll("path")].map((p) => p.getAttribute("d")),
        ])"""
    )


def hold(page, name, share):
    page.mouse.move(*thumb_at(page, name, share))
    settle(page)
    page.mouse.down()
    expect(page.locator("[data-live]").first).to_be_attached()
    settle(page)


@pytest.mark.parametrize(
    ("link", "name", "share"),
    [
        ("/?dataset=titanic", "max_depth", 0.22),
        ("/predict", "max_depth", 0),
        ("/score?dataset=attrition&threshold=0.2", "threshold", 0.12),
        ("/grow?dataset=titanic", "step", 0.6),
        ("/prune?dataset=cars", "leaves", 0.05),
        ("/forest?dataset=moons", "trees", 0.1),
    ],
)
def test_a_held_thumb_shows_what_the_server_will(open_app, link, name, share):
    page = open_app(link)
    before, linked = shown(page), address(page)
    hold(page, name, share)
    held = shown(page)
    assert held != before and address(page) == linked
    page.mouse.up()
    expect(page.locator("[data-live]")).to_have_count(0)
    settle(page)
    assert address(page)[name] != linked.get(name)
    page.reload()
    page.wait_for_selector(".heading")
    settle(page)
    assert shown(page) == held


def test_frames_are_not_reused_under_other_settings(open_app):
    page = open_app("/?dataset=wine&max_depth=2")
    page.get_by_text("entropy", exact=True).click()
    page.wait_for_url("**criterion=entropy**")
    hold(page, "max_depth", 0)
    assert shown(page) == shown(open_app("/?dataset=wine&max_depth=1&criterion=entropy"))


def test_the_keyboard_moves_the_pictures_and_the_link_catches_up(open_app):
    page = open_app()
    page.get_by_role("slider", name="max_depth").press("ArrowLeft")
    expect(page.locator(".st-key-ours_tree").get_by_role("treeitem")).to_have_count(5)
    page.wait_for_url("**max_depth=2**")
