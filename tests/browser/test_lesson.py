import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle


def main(page):
    return page.get_by_test_id("stMain")


def test_splits(open_app):
    page = open_app("/splits?dataset=play_tennis")
    assert page.locator(".panel td.figure").all_inner_texts() == [
        "0.247",
        "0.152",
        "0.048",
        "0.029",
    ]
    page.get_by_role("button", name="Wind is").press("Enter")
    expect(page.locator(".katex-html")).to_contain_text("0.048")
    page.get_by_text("Try your own split").click()
    expect(main(page)).to_contain_text("Yours gains 0.048, less than 0.247")
    page.locator("[role=treeitem]").filter(has_text="4 rows").last.click()
    expect(main(page)).to_contain_text("all its rows have the same answer")
    page.get_by_text("The source of the search").click()
    expect(main(page)).to_contain_text("def best_split")


def test_grow_steps_without_moving_a_box(open_app):
    page = open_app("/grow")
    boxes = page.locator("[role=treeitem]")

    def places():
        frames = {box.get_attribute("id"): box.bounding_box() for box in boxes.all()}
        return {name: frame["x"] for name, frame in frames.items()}

    before = places()
    page.keyboard.press("n")
    expect(main(page)).to_contain_text("Split 2 of 4")
    page.get_by_role("button", name="Play").click()
    expect(main(page)).to_contain_text("the tree is finished")
    settle(page)
    expect(boxes).to_have_count(9)
    assert {name: places()[name] for name in before} == pytest.approx(before, abs=2)


def test_data(open_app):
    page = open_app("/data?dataset=iris")
    expect(page.locator(".chart")).to_contain_text("50 (33.3%)")
    page.get_by_text("Drop duplicate rows").click()
    expect(main(page)).to_contain_text("149 rows and 5 columns")


@pytest.mark.parametrize("link", ["/", "/splits", "/prune?view=alpha", "/predict"])
def test_a_phone_needs_no_sideways_scrolling(open_app, link):
    page = open_app(link, viewport={"width": 390, "height": 800}, color_scheme="dark")
    assert main(page).evaluate("main => main.scrollWidth <= main.clientWidth")
    expect(page.locator(".tree").first).to_be_in_viewport()
