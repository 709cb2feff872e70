import re

import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle

OURS = ".st-key-ours_tree"
DEEP = "/?dataset=digits&max_depth=none"


def nodes(page):
    return page.locator(f"{OURS} [role=treeitem]")


def scale(page):
    return page.locator(f"{OURS} [role=tree]").evaluate("svg => svg.getScreenCTM().a")


def lies_within(inner, outer):
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_leaves_are_in_view_and_text_stands_out_in_either_theme(open_app, theme):
    page = open_app("/?dataset=titanic", color_scheme=theme)
    expect(nodes(page)).to_have_count(15)
    viewport = page.locator(f"{OURS} .viewport").bounding_box()
    assert all(lies_within(node.bounding_box(), viewport) for node in nodes(page).all())
    assert scale(page) * 12 >= 11
    colours = nodes(page).first.evaluate(
        """node => [getComputedStyle(node.querySelector("text")).fill,
                    getComputedStyle(node.closest(".tree")).backgroundColor]"""
    )
    ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in colours)
    assert (paper - ink if theme == "light" else ink - paper) > 180


def test_keys_alone_select_a_node_whose_rule_stays_until_escape(open_app):
    page = open_app()
    details = page.locator(f"{OURS} .details")
    expect(nodes(page)).to_have_count(9)
    page.get_by_role("button", name="Is deeper better?").focus()
    page.keyboard.press("Tab")
    expect(nodes(page).first).to_be_focused()
    for key in ("ArrowRight", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"node=r\.1\.0"))
    settle(page)
    page.keyboard.press("Tab")
    expect(details).to_contain_text("petal length > 2.35 and petal width ≤ 1.75")
    expect(details).to_contain_text("versicolor: 36")
    reopened = open_app("/splits?" + page.url.split("?")[1])
    selected = reopened.locator("[role=treeitem][aria-selected=true]")
    expect(selected).to_have_accessible_name(re.compile(r"petal width ≤ 1\.75\. 40 rows"))
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("node="))
    expect(details).to_contain_text("Click a leaf")
    expect(page.locator("[role=treeitem][aria-selected=true]")).to_have_count(0)


def test_on_a_phone_a_tap_writes_the_rule_and_a_pinch_zooms(open_app):
    page = open_app(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    nodes(page).filter(has_text="setosa").tap()
    expect(page).to_have_url(re.compile(r"node=r\.0"))
    settle(page)
    expect(page.locator(f"{OURS} .details")).to_contain_text("setosa: 37")
    before, box = scale(page), page.locator(f"{OURS} .viewport").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    fingers = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 50), ("touchMove", 60), ("touchEnd", 0)):
        points = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1) if apart]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert scale(page) == pytest.approx(2 * before, rel=0.05)
    assert page.evaluate("visualViewport.scale") == 1
    page.locator(OURS).get_by_role("button", name="Clear").tap()
    expect(page).not_to_have_url(re.compile("node="))


def test_stubs_open_at_the_same_zoom_and_the_tree_pans_and_fills_the_screen(open_app):
    page = open_app(DEEP)
    viewport, tools = page.locator(f"{OURS} .viewport"), page.locator(f"{OURS} .tools")
    expect(tools.get_by_label("Zoom in")).to_be_hidden()  # while the folded tree fits
    viewport.hover()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -30)
    page.keyboard.up("Control")
    for _ in range(2):
        tools.get_by_label("Zoom in").click()
    zoomed, before = scale(page), nodes(page).count()
    page.locator(f"{OURS} .folded").first.click()
    expect(nodes(page)).to_have_count(before + 2)
    settle(page)
    assert scale(page) == pytest.approx(zoomed, rel=0.01)

    address, box = page.url, viewport.bounding_box()
    viewport.evaluate("v => v.scrollTo(0, 0)")
    page.mouse.move(box["x"] + 250, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 50, box["y"] + 100, steps=5)
    page.mouse.up()
    assert viewport.evaluate("v => v.scrollLeft") > 100
    assert page.evaluate("getSelection().toString()") == "" and page.url == address
    tools.get_by_text("Fit").click()
    assert viewport.evaluate("v => v.scrollWidth <= v.clientWidth")
    tools.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement?.clientWidth > 1300")


def test_a_frame_that_may_not_fill_the_screen_has_no_button_for_it(open_app):
    page = open_app()
    iframe = f"""<iframe src="{DEEP}&embed=true" allow="fullscreen 'none'" width=1200 height=700>"""
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", iframe)
    tools = page.frame_locator("iframe").locator(f"{OURS} .tools")
    expect(tools.get_by_text("Unfold")).to_be_visible()
    expect(tools.get_by_label("Full screen")).to_be_hidden()


def test_one_tree_takes_the_full_width_and_shows_its_data(open_app):
    page = open_app()
    page.get_by_role("radio", name="scikit-learn").click()
    expect(page).to_have_url(re.compile("tree=sklearn"))
    expect(page.locator(".tree")).to_have_count(1)
    expect(page.locator(".st-key-sklearn_tree #n0 path[stroke-dasharray]")).to_have_count(1)
    assert page.locator(".tree").bounding_box()["width"] > 1000


def test_on_a_projector_the_tree_its_regions_and_the_rule_share_the_screen(open_app):
    page = open_app("/?projector=1&dataset=titanic&node=r.0.1")
    expect(page.locator(".details")).to_contain_text("sex is female")
    screen = {"x": 0, "y": 0} | page.viewport_size
    for part in (".viewport", ".details", ".chart"):
        assert lies_within(page.locator(part).bounding_box(), screen)
    assert scale(page) * 12 >= 14


def test_unfold_fit_and_fold_leave_a_readable_tree(open_app):
    page = open_app(DEEP)
    tools, folded = page.locator(f"{OURS} .tools"), nodes(page).count()
    tools.get_by_text("Unfold").click()
    expect(nodes(page)).not_to_have_count(folded)
    settle(page)
    tools.get_by_text("Fit").click()
    assert scale(page) < 0.5
    tools.get_by_text("Fold", exact=True).click()
    expect(nodes(page)).to_have_count(folded)
    settle(page)
    assert scale(page) * 12 >= 11
