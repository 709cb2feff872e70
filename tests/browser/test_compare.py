import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks import tables
from benchmarks.serving import settle, slide
from benchmarks.stopwatch import upload
from tests.samples import AWKWARD

OURS, THEIRS = ".st-key-ours_tree", ".st-key-sklearn_tree"
# The arrow that opens a select box is part of it.
CONTROLS = "a[href], button:not([aria-label=Open]), input, select, summary, textarea, [role=note]"
ON_SCREEN = """(element) => {
    const {top, bottom, width} = element.getBoundingClientRect();
    const isDrawn = element.checkVisibility({visibilityProperty: true, opacityProperty: true});
    return isDrawn && width > 1 && bottom > 0 && top < innerHeight;
}"""


def nodes(page, tree=OURS):
    return page.locator(f"{tree} [role=treeitem]")


def test_iris_opens_with_two_trees_and_follows_the_slider(open_app):
    page = open_app()
    for tree in (OURS, THEIRS):
        expect(nodes(page, tree)).to_have_count(9)
    expect(page.locator(".chart .bars .point")).to_have_count(10)
    slide(page, "max_depth", 0)
    for tree in (OURS, THEIRS):
        expect(nodes(page, tree)).to_have_count(3)
    expect(page.locator(".chart .bars .point")).to_have_count(4)
    expect(page).to_have_url(re.compile("max_depth=1"))
    settle(page)
    page.go_back()
    expect(nodes(page)).to_have_count(9)


@pytest.mark.parametrize(
    ("link", "lowest"),
    [
        ("/", ".chart"),
        ("/?dataset=titanic", ".chart"),
        ("/?dataset=digits&max_depth=none", ".tree"),  # which gets the room of a map of leaves
    ],
)
def test_trees_open_legibly_and_their_regions_are_on_screen(open_app, link, lowest):
    page = open_app(link)
    expect(nodes(page, THEIRS).first).to_be_visible()
    sizes = page.locator(".tree text").evaluate_all(
        "texts => texts.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
    )
    assert min(sizes) >= 11
    expect(page.locator(".chart").first).to_be_in_viewport(ratio=0.5)
    box = page.locator(lowest).first.bounding_box()
    assert box["y"] + box["height"] <= 768


def test_a_click_selects_a_node_and_its_points(open_app):
    page = open_app()
    nodes(page).filter(has_text="setosa").click()
    expect(page).to_have_url(re.compile(r"node=r\.0"))
    settle(page)
    chosen = "chart => chart.data.find(trace => trace.name === 'selected rows').x.length"
    assert page.locator(".chart").first.evaluate(chosen) == 50  # every setosa, train and test


def test_hovering_a_region_gives_its_rule_and_two_features_can_be_retrained_on(open_app):
    page = open_app("/?dataset=wine")
    page.get_by_text("Axes and slice").click()
    page.get_by_role("button", name="Retrain on just these two").click()
    expect(page).to_have_url(re.compile("features=.*features="))
    expect(page.get_by_text("slice at")).to_have_count(0)
    page.locator(".chart .nsewdrag").first.hover(position={"x": 6, "y": 6}, force=True)
    expect(page.locator(".hovertext")).to_contain_text("≤")


def test_awkward_names_stay_text(open_app):
    names = [*AWKWARD[:-1], "![x](http://127.0.0.1:9/a)", "www.example.org", ":red[a] -> :smile:"]
    page = open_app()
    page.get_by_role("link", name="Data").click()
    constant = dict.fromkeys(names, 1)  # so that each is named among the decisions
    upload(page, pd.DataFrame(constant | {"x": [*range(len(names))] * 2, "y": names * 2}))
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("is left out")
    for name in names:
        assert f'"{name}" is left out' in main.inner_text().replace("\u2060", "")
    page.get_by_role("link", name="Splits").click()
    expect(page.locator(".legend")).to_contain_text("<b>x</b>")
    settle(page)
    for name in names:
        assert name in page.locator(".legend").inner_text()
    assert main.locator("img, a[href^=http]").count() == 0


def test_two_visitors_with_files_of_one_name_see_only_their_own(open_app):
    one, other = open_app(), open_app()
    upload(one, b"size,pet\n1,cat\n1,cat\n9,dog\n")
    upload(other, b"size,pet\n1,ant\n1,ant\n9,bee\n")
    expect(one.locator(OURS)).to_contain_text("cat")
    expect(other.locator(OURS)).to_contain_text("ant")
    third = open_app("/?" + one.url.split("?")[1])
    expect(third.get_by_text("Upload it in the sidebar")).to_be_visible()
    one.get_by_role("link", name="Grow").click()
    expect(one.locator(".st-key-grow_tree")).to_contain_text("dog")
    assert "bee" not in one.locator("body").inner_text()


def test_rapid_changes_on_a_large_table_end_on_the_last_one(open_app):
    X, y = tables.floats(60_000, 12)
    page = open_app()
    upload(page, pd.DataFrame(X).round(4).add_prefix("x").assign(label=y))
    expect(nodes(page).first).to_have_accessible_name(re.compile("45,000 rows"))
    settle(page)
    slide(page, "max_depth", 1)
    expect(page.locator(".heading").first).to_contain_text("depth 20")
    expect(page.locator(THEIRS)).to_contain_text("still working")
    assert nodes(page, THEIRS).count() == 0
    for share in (0.5, 0.8, 0.3, 0):
        slide(page, "max_depth", share)
    for tree in (OURS, THEIRS):
        expect(nodes(page, tree)).to_have_count(3)


def test_the_first_screen_has_few_controls(open_app):
    page = open_app()
    expect(nodes(page, THEIRS)).to_have_count(9)
    settle(page)
    controls = page.locator(CONTROLS).evaluate_all(
        f"""all => all.filter({ON_SCREEN})
            .map(each => each.ariaLabel || (each.labels?.[0] ?? each).innerText)"""
    )
    texts = page.locator("body *").evaluate_all(
        f"""all => all.filter({ON_SCREEN}).filter(each => !each.matches("[data-testid*=Icon]"))
            .flatMap(each => [...each.childNodes]).filter(node => node instanceof Text)
            .map(node => node.data)"""
    )
    words = [word for word in " ".join(texts).split() if re.search("[A-Za-z]", word)]
    print(f"{len(controls)} controls and {len(words)} words", controls, " ".join(words), sep="\n")
    assert {"max_depth", "min_samples_split", "gini", "entropy"} <= set(controls)
    assert len(controls) <= 28


def test_a_red_node_says_why_the_trees_differ(open_app):
    page = open_app("/?max_depth=none")
    for tree in (THEIRS, OURS):
        details = page.locator(f"{tree} .details")
        page.locator(f"{tree} .differs").first.click()
        settle(page)
        expect(details).to_contain_text(re.compile("Ours asks .* and scikit-learn's asks .* alike"))
        expect(details).to_be_in_viewport()
        page.keyboard.press("Escape")
        expect(page.locator(f"{THEIRS} .details")).to_contain_text("Click a red node")
