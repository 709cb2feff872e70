from playwright.sync_api import expect

from benchmarks.serving import settle
from tests.browser.actions import address, choose


def test_the_tree_says_when_a_threshold_chooses_its_answers(open_app):
    page = open_app("/score?dataset=attrition&view=leaves&threshold=0.2")
    expect(page.locator(".tree .note")).to_contain_text("“quit” if at least 20%")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".tree .note")).to_be_hidden()


def test_the_leaves_sort_and_select(open_app):
    page = open_app("/score?dataset=attrition&view=leaves")
    page.locator("[data-sort=rows]").click()
    expect(page.locator("[aria-sort=descending]")).to_have_text("rows")
    rows = page.locator(".leaves [data-pick] td:nth-child(4)").all_inner_texts()
    assert len(rows) == 8 and rows == sorted(rows, key=int, reverse=True)
    page.locator(".leaves [data-pick] button").first.click()
    expect(page.locator(".leaves .chosen")).to_have_count(1)
    settle(page)
    assert address(page)["node"].count(".") == 3
    page.get_by_role("treeitem").first.click()
    expect(page.locator(".leaves .chosen")).to_have_count(8)


def test_a_pinned_tree_survives_any_change(open_app):
    page = open_app("/score?dataset=attrition")
    page.get_by_role("button", name="Pin this tree").click()
    pinned = page.locator(".st-key-pinned_tree [role=treeitem]")
    expect(pinned).to_have_count(15)
    settle(page)
    before = pinned.all_text_contents()
    choose(page, "Mistakes", "balance the classes")
    expect(page.get_by_text("class_weight from default to balanced")).to_be_visible()
    expect(page.get_by_text("cannot be compared")).to_have_count(0)
    choose(page, "Dataset", "Iris")
    expect(page.get_by_text("grown on another table")).to_be_visible()
    assert pinned.all_text_contents() == before
