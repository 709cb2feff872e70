"""Pictures and scores follow a held thumb, and never stand beside settings not their own."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import APP, served, settle, slide, thumb_at
from tests.browser.actions import address


def nodes(page):
    return page.locator(".st-key-ours_tree").get_by_role("treeitem")


def shown(page):
    """The text and the shapes of everything that follows a slider."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    parts = page.locator(".part-text, .tree .viewport, .chart .cartesianlayer")
    return parts.evaluate_all(
        """(parts) => parts.map((part) => [
            part.textContent, [...part.querySelectorAll("path")].map((p) => p.getAttribute("d")),
        ])"""
    )


def hold(page, name, share):
    page.mouse.move(*thumb_at(page, name, share))
    settle(page)
    page.mouse.down()
    expect(page.locator("body.ahead:not(.outrun)")).to_be_attached()
    settle(page)


def expect_dimmed(page, selector, is_dimmed=True):
    expect(page.locator(selector).first).to_have_css("opacity", "0.35" if is_dimmed else "1")


@pytest.mark.parametrize(
    ("link", "name", "share"),
    [
        ("/?dataset=titanic", "max_depth", 0.22),
        ("/?dataset=wine", "min_samples_split", 0.6),
        ("/predict", "max_depth", 0),
        ("/score?dataset=attrition&threshold=0.2", "threshold", 0.12),
        ("/grow?dataset=titanic", "step", 0.6),
        ("/prune?dataset=cars", "leaves", 0.05),
        ("/forest?dataset=moons", "trees", 0.1),
        ("/forest?trees=5", "max_features", 0),
    ],
)
def test_a_held_thumb_shows_what_the_server_will(open_app, link, name, share):
    page = open_app(link)
    before, linked = shown(page), address(page)
    hold(page, name, share)
    held = shown(page)
    assert held != before and address(page) == linked
    page.mouse.up()
    expect(page.locator(".ahead")).to_have_count(0)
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


def test_an_own_threshold_is_live_and_its_arithmetic_is_dimmed_until_release(open_app):
    """No link holds this slider, so the other visitor gets there without frames."""
    page, other = open_app("/splits"), open_app("/splits")
    other.route("**/api/frame?*", lambda route: route.abort())
    for each in (page, other):
        each.get_by_text("Try your own split").click()
        expect(each.get_by_role("slider", name="Threshold")).to_be_visible()
        settle(each)
    before = shown(page)
    hold(page, "own_threshold", 0.8)
    expect_dimmed(page, ".katex-display")
    expect_dimmed(page, ".part-chart", False)
    slide(other, "own_threshold", 0.8)
    settle(other)
    assert before != shown(page) == shown(other)
    page.mouse.up()
    expect_dimmed(page, ".katex-display", False)


def test_without_frames_a_slider_dims_the_page_and_answers_on_release(open_app):
    page = open_app()
    page.route("**/api/frame?*", lambda route: route.fulfill(status=404, body="Not found"))
    page.reload()
    page.wait_for_selector(".chart[data-drawn]")
    settle(page)
    page.mouse.move(*thumb_at(page, "max_depth", 0))
    page.mouse.down()
    for part in (".part-tree", ".part-chart", ".part-text:has(.heading)"):
        expect_dimmed(page, part)
    expect(nodes(page)).to_have_count(9)
    page.mouse.up()
    expect(nodes(page)).to_have_count(3)
    expect(page.locator(".chart .bars .point")).to_have_count(4)
    expect_dimmed(page, ".part-tree", False)


def test_frames_come_from_below_a_base_path(open_app):
    with served(APP, "--server.baseUrlPath=class/trees") as server:
        page = open_app("/class/trees/splits", at=server)
        hold(page, "max_depth", 0)
        expect(page.get_by_role("treeitem")).to_have_count(3)
        page.mouse.up()
        page.wait_for_url("**/class/trees/splits?**max_depth=1**")


def test_a_drag_that_ends_where_it_began_changes_nothing(open_app):
    page = open_app("/score?dataset=attrition")
    before, linked = shown(page), page.url
    slider = page.locator(".st-key-threshold")
    start = float(slider.evaluate("slider => slider.style.getPropertyValue('--at')"))
    hold(page, "threshold", 0.1)
    page.mouse.move(*thumb_at(page, "threshold", start))
    page.mouse.up()
    settle(page)
    assert (shown(page), page.url) == (before, linked)


def test_the_keyboard_moves_the_pictures_and_the_link_catches_up(open_app):
    page = open_app()
    page.get_by_role("slider", name="max_depth").focus()
    for n_nodes in (5, 3):
        page.keyboard.down("ArrowLeft")  # held, so it repeats
        expect(nodes(page)).to_have_count(n_nodes)
    assert address(page)["max_depth"] == "3"
    page.keyboard.up("ArrowLeft")
    page.wait_for_url("**max_depth=1**")
