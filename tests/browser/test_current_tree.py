"""However the user arrives at a tree, it is the tree on every page, in the link and in exports."""

import re

from playwright.sync_api import expect

from benchmarks.serving import settle, slide
from tests.browser.actions import exported


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=not name.startswith(("Split (", "Undo:"))).click()
    settle(page)


def heading(page, title):
    return page.locator(".heading", has_text=title)


def test_a_tree_built_by_hand_is_used_shared_and_given_up(open_app):
    page = open_app("/grow?dataset=moons&view=hand")
    for leaves in (2, 3):
        press(page, "Split (gain")
        expect(heading(page, "Your tree")).to_contain_text(f"leaves {leaves}")
        settle(page)
    press(page, "Undo")
    expect(heading(page, "Your tree")).to_contain_text("leaves 2")
    press(page, "Use this tree")
    expect(page.get_by_text("This tree was built by hand.")).to_be_visible()
    press(page, "Compare", "link")
    expect(heading(page, "Our tree")).to_contain_text("leaves 2")
    assert len(re.findall(rb'as read" (<=|>) ', exported(page, "SQL"))) == 1

    shared = open_app("/?" + page.url.partition("?")[2])
    expect(heading(shared, "Our tree")).to_contain_text("leaves 2")
    expect(shared.locator(".st-key-sklearn_tree .details")).to_contain_text("by hand")
    press(shared, "Undo: use the algorithm")
    expect(heading(shared, "Our tree")).to_contain_text("depth 3")
    press(shared, "Grow", "link")
    press(shared, "Build by hand", "radio")
    expect(heading(shared, "Your tree")).to_contain_text("leaves 2")
    press(shared, "Let it finish")
    expect(heading(shared, "Your tree")).to_contain_text("depth 3")


def test_the_pruning_sliders_tree_is_used_and_then_pruned_by_a_click(open_app):
    page = open_app("/prune?dataset=cars&max_depth=none")
    slide(page, "leaves", 2 / int(page.get_by_role("slider", name="Leaves").get_attribute("max")))
    expect(heading(page, "Not in use yet")).to_contain_text("leaves 3")
    expect(page.get_by_role("treeitem")).to_have_count(5)
    settle(page)
    press(page, "Use this tree")
    expect(heading(page, "Your tree")).to_contain_text("leaves 3")

    page.get_by_role("treeitem").filter(has_text="horsepower").click()
    page.get_by_role("button", name="Prune here").click()
    expect(page.get_by_text("pruned by clicks at 1 node.")).to_be_visible()
    press(page, "Compare", "link")
    expect(heading(page, "Our tree")).to_contain_text("leaves 2")
    expect(heading(page, "scikit-learn")).to_contain_text("leaves 3")
    press(page, "Undo: use the algorithm")
    expect(heading(page, "Our tree")).to_contain_text("leaves 3")
