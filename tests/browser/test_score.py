from playwright.sync_api import expect

from benchmarks.serving import settle
from tests.browser.actions import address, choose, enter, upload_named


def test_the_tree_says_when_a_threshold_chooses_its_answers(open_app):
    page = open_app("/score?dataset=attrition&view=leaves&threshold=0.2")
    expect(page.locator(".tree .note")).to_contain_text("“quit” if at least 20%")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".tree .note")).to_be_hidden()


def test_the_leaves_sort_and_select(open_app):
    page = open_app("/score?dataset=attrition&view=leaves")
    page.locator("[data-pick=rows]").click()
    expect(page.locator("[aria-sort=descending]")).to_have_text("rows")
    rows = page.locator(".leaves [data-pick] td:nth-child(4)").all_inner_texts()
    assert len(rows) == 8 and rows == sorted(rows, key=int, reverse=True)
    page.locator(".leaves tr[data-pick] button").first.click()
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
    expect(page.get_by_text("class_weight from equal to balanced")).to_be_visible()
    expect(page.get_by_text("cannot be compared")).to_have_count(0)
    choose(page, "Dataset", "Iris")
    expect(page.get_by_text("grown on another table")).to_be_visible()
    assert pinned.all_text_contents() == before


def test_the_threshold_on_show_is_the_one_in_force_for_a_very_rare_class(open_app):
    kinds = ["rare"] * 4 + ["some"] * 600 + ["most"] * 2400
    rows = "".join(f"{n // 4},{kind}\n" for n, kind in enumerate(kinds))
    page = open_app("/score")
    upload_named(page, "rare.csv", f"size,kind\n{rows}".encode())
    page.wait_for_url("**target=kind**")
    slider = page.get_by_role("slider", name="Threshold")
    settle(page)
    choose(page, "Class that matters", "some")
    page.wait_for_url("**positive=some**")
    settle(page)
    slider.press("Home")
    page.wait_for_url("**threshold=**")
    settle(page)
    choose(page, "Class that matters", "rare")
    page.wait_for_url(lambda url: "threshold" not in url)
    settle(page)
    expect(slider).to_have_attribute("aria-valuetext", "50%")
    expect(page.locator(".st-key-threshold output")).to_have_text("50%")


def test_a_cleared_box_keeps_its_value_unless_it_may_be_empty(open_app):
    link = "dataset=cars&task=cut&cut=25&class_weight=costs&miss_cost=7&seed=4&min_samples_leaf=3"
    page = open_app(f"/score?{link}&max_leaf_nodes=6&row=9")
    page.get_by_text("More", exact=True).click()
    enter(page, "A miss", "8", "spinbutton")
    page.wait_for_url("**miss_cost=8**")
    settle(page)
    before = address(page)

    def clear(name, value):
        enter(page, name, "", "spinbutton")
        settle(page)
        expect(page.get_by_role("spinbutton", name=name, exact=True)).to_have_value(value)

    kept = {"A miss": "8", "Is mpg above…": "25", "Seed": "4", "min_samples_leaf": "3"}
    for name, value in kept.items():
        clear(name, value)
    page.get_by_role("link", name="Predict").click()
    clear("Row", "9")
    assert address(page) == before
    clear("max_leaf_nodes", "")
    assert "max_leaf_nodes" not in address(page)


def test_more_stays_open_from_page_to_page(open_app):
    page = open_app()
    page.get_by_text("More", exact=True).click()
    rarer = page.get_by_role("radio", name="gain ratio")
    expect(rarer).to_be_visible()
    for name in ("Score", "Splits"):
        settle(page)
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_url(f"**/{name.lower()}?**")
        settle(page)
        expect(rarer).to_be_visible()
    rarer.click()
    page.wait_for_url("**criterion=gain_ratio**")


def test_groups_are_held_out_and_a_second_file_can_take_their_place(open_app, far_server):
    rows = [f"{n // 4 + 100},{n // 4 * 37 % 101},{'ab'[n // 4 * 7 % 11 % 2]}\n" for n in range(240)]
    header, page = "patient_id,age,outcome\n", open_app("/score", at=far_server)
    upload_named(page, "visits.csv", (header + "".join(rows)).encode())
    box = page.locator(".st-key-about_the_table")
    expect(box).to_contain_text('held out by "patient_id"')
    page.wait_for_url("**hold_out=group&hold_by=patient_id**")
    settle(page)
    choose(page, "Test rows", "a second file")
    file = {
        "name": "t.csv",
        "mimeType": "text/csv",
        "buffer": (header + "".join(rows[:9])).encode(),
    }
    box.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".st-key-scores")).to_contain_text("On 9 test rows")
