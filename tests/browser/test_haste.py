"""A hand that does not wait for the page, at the far end of a slow line."""

from contextlib import contextmanager
from functools import partial

import pytest
from playwright.sync_api import expect

from benchmarks.serving import APP, served, settle, thumb_at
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


@contextmanager
def disconnected(page):
    with slow_line.cut():
        page.wait_for_selector("[data-testid=stApp]:not([data-test-connection-state=CONNECTED])")
        yield
    page.wait_for_selector("[data-test-connection-state=CONNECTED]")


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


def test_a_thumb_shows_no_frame_from_before_the_radio_just_clicked(open_far, slow_down):
    page = open_far("/?dataset=wine")
    page.mouse.move(*thumb_at(page, "max_depth", 1 / 19))
    settle(page)
    slow_down()
    page.get_by_role("radio", name="entropy").click()
    page.mouse.click(*thumb_at(page, "max_depth", 1 / 19))
    assert page.locator("body.outrun").count() == 1
    assert_ends_well(page, criterion="entropy", max_depth="2")
    expect(page.locator(".ahead, .outrun")).to_have_count(0)


def test_a_page_can_change_under_a_held_thumb(open_far):
    page = open_far("/grow")
    step = thumb_at(page, "step", 1)
    page.get_by_role("link", name="Splits").click()
    page.mouse.move(*step)
    page.mouse.down()
    page.wait_for_url("**/splits?**")
    expect(page.locator(".st-key-splits_tree")).to_be_visible()
    page.mouse.up()
    page.get_by_role("link", name="Score").click()
    press_depth(page, ["Left"])
    assert_ends_well(page, max_depth="2")
    assert "/score?" in page.url
    expect(page.locator(".ahead, .outrun")).to_have_count(0)


def test_a_move_made_while_the_line_is_down_counts_when_it_is_back(open_far):
    page = open_far()
    with disconnected(page):
        press_depth(page, ["Left"])
    page.wait_for_url("**max_depth=2**")
    assert_ends_well(page, max_depth="2")


def test_a_tab_that_outlives_its_session_repeats_no_old_move_and_loses_no_new_one(open_app):
    forgetful = served(APP, "--server.disconnectedSessionTTL=1")
    with forgetful as server, slow_line.behind_a_slow_line(server) as far:
        page = open_app(at=far)
        with disconnected(page):
            page.wait_for_timeout(2000)
        press_depth(page, ["Left"])
        page.wait_for_url("**max_depth=2**")
        settle(page)
        page.go_back()
        expect(page.get_by_role("slider", name="max_depth")).to_have_value("3")
        with disconnected(page):
            page.wait_for_timeout(2000)
        for name in ("Splits", "Grow"):
            page.get_by_role("link", name=name).click()
            expect(page.locator(f".st-key-{name.lower()}_tree")).to_be_visible()
            settle(page)
        assert address(page)["max_depth"] == "3"
