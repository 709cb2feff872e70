import re
from itertools import pairwise

from playwright.sync_api import expect

from benchmarks.serving import APP, served, settle, thumb_at
from benchmarks.stopwatch import upload

DIGITS = "/?dataset=digits&max_depth=none"
SELECTED = "chart => chart.data.find(trace => trace.name === 'selected rows').hovertext.toSorted()"


def test_plotly_is_fetched_once_from_below_a_base_path(browser):
    with served(APP, "--server.baseUrlPath=class/trees") as server, browser.new_page() as page:
        fetched = """() => performance.getEntriesByType("resource")
            .filter(each => /plotly.min/.test(each.name)).map(each => each.transferSize > 0)"""
        for link, downloads in (("/class/trees/splits", [True]), ("/class/trees", [False])):
            page.goto(server.url + link)
            page.wait_for_selector(".chart[data-drawn]", timeout=120_000)
            assert page.evaluate(fetched) == downloads


def test_a_swipe_over_a_chart_scrolls_the_page_and_a_tap_selects(open_app):
    page = open_app(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
    chart, main = page.locator(".chart").first, page.get_by_test_id("stMain")
    chart.scroll_into_view_if_needed()
    box, before = chart.bounding_box(), main.evaluate("main => main.scrollTop")
    x, y, session = box["x"] + 200, box["y"] + 150, page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *(("touchMove", 20 * i) for i in range(1, 7))):
        touches = [{"x": x, "y": y - rise}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    page.wait_for_function(f"document.querySelector('.stMain').scrollTop > {before + 50}")
    session.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    chart.locator(".nsewdrag").tap(position={"x": 12, "y": 40}, force=True)
    expect(page).to_have_url(re.compile(r"node=r\.0"))


def test_a_tree_that_no_plane_shows_opens_as_a_map(open_app):
    page = open_app(DIGITS)
    expect(page.get_by_text("Each box is a leaf")).to_be_visible()
    page.get_by_text("Axes and slice").click()
    page.get_by_role("radio", name="Slice", exact=True).click()
    expect(page).to_have_url(re.compile("regions=slice"))
    expect(page.get_by_text("lie in the leaf behind them")).to_be_visible()


def test_a_link_holds_its_slice_until_the_user_goes_to_the_node(open_app):
    page = open_app("/?x=sepal+length&y=sepal+width&at.petal+length=5&node=r.0")
    expect(page.get_by_text("petal length = 5").last).to_be_visible()
    page.get_by_role("button", name="not in this slice").first.click()
    expect(page).not_to_have_url(re.compile(r"at\."))
    expect(page).to_have_url(re.compile("x=sepal"))


def test_show_scrolls_to_a_difference_on_any_page_and_selects_its_rows_in_both_trees(open_app):
    page = open_app(DIGITS)
    page.get_by_text("Where the trees differ").click()
    first_page = page.locator(".st-key-differences").inner_text()
    pager = page.get_by_role("spinbutton", name="Page, of")
    pager.fill("2")
    pager.press("Enter")
    expect(page.locator(".st-key-differences")).not_to_have_text(first_page, use_inner_text=True)
    settle(page)
    page.locator(".st-key-differences button").last.click()
    counts = []
    for tree in (".st-key-ours_tree", ".st-key-sklearn_tree"):
        node = page.locator(f"{tree} [role=treeitem][aria-selected=true]")
        expect(node).to_be_in_viewport()
        counts.append(re.search(r"\d+ (training )?rows", node.get_attribute("aria-label"))[0])
    assert counts[0] == counts[1]


def test_a_click_in_scikit_learns_regions_selects_its_own_leaf(open_app):
    page = open_app("/?dataset=penguins&criterion=gain_ratio&regions=leaves")
    chart = page.locator(".st-key-sklearn_regions .chart")
    chart.locator(".nsewdrag").click(position={"x": 8, "y": 8}, force=True)
    expect(page).to_have_url(re.compile(r"sklearn_node=r(\.0)+"))
    settle(page)
    ours = page.locator(".st-key-ours_regions .chart").evaluate(
        "chart => chart.data.findLast(trace => trace.hovertemplate).hovertext"
    )
    assert set(chart.evaluate(SELECTED)) <= set(ours)


def test_the_caption_of_a_point_shows_names_as_typed(open_app):
    page = open_app()
    upload(page, b"size,%{y},kind\n" + b"1,1,%{x}\n9,9,<b>x</b>\n" * 4)
    expect(page.locator(".legend")).to_contain_text("%{x}")
    settle(page)
    page.locator(".chart .scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(re.compile(r"%\{y\}: .*Predicted: [%<]"))


def test_the_names_on_an_upright_axis_do_not_overprint(open_app):
    rows = [f"{n % 7},town {n % 25:02},{'ab'[(n % 25 % 2) ^ (n % 7 > 4)]}\n" for n in range(700)]
    page = open_app()
    upload(page, ("size,town,kind\n" + "".join(rows)).encode())
    names = page.locator(".st-key-ours_regions .ytick text")
    expect(names.first).to_contain_text("town")
    settle(page)
    tops = sorted(name.bounding_box()["y"] for name in names.all())
    size = names.first.evaluate("name => parseFloat(getComputedStyle(name).fontSize)")
    assert len(tops) == 25 and all(lower - upper >= size for upper, lower in pairwise(tops))


def test_the_text_of_a_chart_and_of_its_spares_follows_the_theme(open_app):
    page = open_app(color_scheme="light")
    label = page.locator(".chart .xtick text").first
    page.mouse.move(*thumb_at(page, "max_depth", 2 / 19))
    settle(page)
    light = label.evaluate("label => getComputedStyle(label).fill")
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(20, 22, 28)")
    dark = page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).color")
    assert dark != light
    expect(label).to_have_css("fill", dark)
    page.get_by_role("slider", name="max_depth").press("ArrowLeft")
    expect(page.locator(".chart .bars .point")).to_have_count(6)
    expect(label).to_have_css("fill", dark)


def test_a_zoomed_chart_keeps_its_zoom_while_the_slider_moves(open_app):
    page = open_app()
    page.mouse.move(*thumb_at(page, "max_depth", 2 / 19))
    settle(page)  # with the next stops drawn ahead
    chart, span = page.locator(".chart").first, "chart => chart.layout.xaxis.range"
    whole, box = chart.evaluate(span), chart.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 60, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 250, box["y"] + 130, steps=5)
    page.mouse.up()
    settle(page)
    zoomed = chart.evaluate(span)
    assert whole[0] < zoomed[0] < zoomed[1] < whole[1]
    for key, depth, leaves in (("ArrowLeft", 2, 3), ("ArrowLeft", 1, 2), ("ArrowRight", 2, 3)):
        page.get_by_role("slider", name="max_depth").press(key)
        page.wait_for_url(f"**max_depth={depth}**")
        settle(page)
        expect(chart.locator(".bars .point")).to_have_count(leaves)
        assert chart.evaluate(span) == zoomed
