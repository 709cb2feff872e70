"""A hand that does not wait for the page, at the far end of a slow line."""

from functools import partial

import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle
from tests.browser import slow_line
from tests.browser.actions import address, choose

PETS = b"size,pet\n" + b"1,cat\n5,dog\n9,horse\n" * 20
FLOWERS = b"sepal length,sepal width,petal length,petal width\n" + b"5,3,1.4,0.2\n" * 7


@pytest.fixture
def open_far(open_app, far_server):
    """The next run wipes an error from the page, so each is noted as it appears."""

    def open_link(link="/"):
        page = open_app(link, at=far_server)
        page.evaluate(
            """() => {
                window.errors = new Set();
                const kinds = "[data-testid=stException], [data-testid=stAlertContentError]";
                new MutationObserver(() => {
                    document.querySelectorAll(kinds).forEach((each) => errors.add(each.innerText));
                }).observe(document.body, {subtree: true, childList: true});
            }"""
        )
        return page

    return open_link


@pytest.fixture
def slow_down(monkeypatch):
    """So slow that the server has finished a run long before the browser hears of it."""
    return partial(monkeypatch.setattr, slow_line, "ONE_WAY_SECONDS", 2)


def press_depth(page, keys, milliseconds_apart=0):
    page.get_by_role("slider", name="max_depth").focus()
    for key in keys:
        page.keyboard.press(f"Arrow{key}")
        page.wait_for_timeout(milliseconds_apart)


def send_file(page, uploader, data):
    """Return as the browser tells the app of the file, which has not answered yet."""
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": data}
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator(f"[class*=st-key-{uploader}_] input[type=file]").set_input_files(file)


def assert_ends_well(page, **link):
    page.wait_for_timeout(3000 * slow_line.ONE_WAY_SECONDS)
    expect(page.get_by_text("Connection error")).to_have_count(0, timeout=1)
    settle(page, 1000 + 2000 * slow_line.ONE_WAY_SECONDS)
    assert page.evaluate("[...errors]") == []
    assert link.items() <= address(page).items()
    expect(page.get_by_role("slider", name="max_depth")).to_have_value(address(page)["max_depth"])


@pytest.mark.parametrize("is_known", [False, True])
def test_a_table_and_a_move_right_after_it_both_count(open_far, slow_down, is_known):
    page = open_far()
    if is_known:
        send_file(page, "upload", PETS)
        assert_ends_well(page, dataset="upload")
        choose(page, "Dataset", "Titanic")
        assert_ends_well(page, dataset="titanic")
    slow_down()
    send_file(page, "upload", PETS)
    page.wait_for_timeout(2000)
    press_depth(page, ["Left"])
    assert_ends_well(page, dataset="upload", target="pet", max_depth="2")
    expect(page.locator(".st-key-ours_tree")).to_contain_text("horse")


def test_new_rows_and_a_move_right_after_them_both_count(open_far):
    page = open_far("/predict")
    page.get_by_text("Predict a file of new rows").click()
    send_file(page, "new_rows", FLOWERS)
    press_depth(page, ["Left"])
    assert_ends_well(page, max_depth="2")
    expect(page.get_by_text("mine.csv: 7 rows")).to_be_visible()


def test_a_control_that_comes_back_shows_its_value(open_far, slow_down):
    page = open_far()
    slow_down()
    choose(page, "Dataset", "Titanic")
    page.wait_for_timeout(2000)
    choose(page, "Dataset", "Iris")
    assert_ends_well(page, dataset="iris")
    expect(page.get_by_role("combobox", name="Target", exact=True)).to_have_value("species")


def test_depth_can_go_back_and_forth_at_three_keys_a_second(open_far):
    page = open_far("/?dataset=titanic")
    press_depth(page, (["Right"] * 3 + ["Left"] * 3) * 6 + ["Left"], 333)
    assert_ends_well(page, max_depth="2")
    expect(page.locator(".st-key-ours_tree").get_by_role("treeitem")).to_have_count(7)
