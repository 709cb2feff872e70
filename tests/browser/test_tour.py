from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.serving import settle
from tests.browser.actions import address, choose, upload_named

PETS = b"weight,home,animal\n" + b"1,flat,cat\n2,farm,cat\n8,flat,dog\n9,farm,dog\n3,farm,dog\n" * 8


def bar(page):
    return page.locator(".st-key-tour")


def press(page, name):
    bar(page).get_by_role("button", name=name, exact=True).click()


def arrive(page, step, path):
    page.wait_for_url(f"**tour={step}**")
    settle(page)
    assert (urlsplit(page.url).path, address(page)["tour"]) == (path, step)


def test_steps_follow_the_buttons_the_browsers_history_and_a_reload(open_app):
    page = open_app()
    page.get_by_role("button", name="Take the tour").click()
    arrive(page, "table", "/data")
    press(page, "Next")
    arrive(page, "question", "/")
    expect(page.locator(".st-key-ours_tree").get_by_role("treeitem")).to_have_count(3)
    page.go_back()
    arrive(page, "table", "/data")
    expect(bar(page)).to_contain_text("150 iris flowers")
    page.go_forward()
    arrive(page, "question", "/")

    page.reload()
    expect(bar(page)).to_contain_text("asks just one")
    settle(page)
    expect(page.get_by_role("treeitem")).to_have_count(3)
    for untaught in (page.get_by_test_id("stSidebar"), page.get_by_role("link", name="Splits")):
        expect(untaught).to_be_hidden()
    press(page, "Next")
    arrive(page, "leaf", "/")
    assert address(page).items() >= {"dataset": "iris", "max_depth": "2"}.items()
    press(page, "Back")
    arrive(page, "question", "/")


def test_a_step_in_the_whole_app_survives_a_detour_and_the_next_opens_as_written(open_app):
    page = open_app("/?dataset=iris&max_depth=none&tour=tie")
    choose(page, "Dataset", "Wine")
    page.wait_for_url("**dataset=wine**")
    settle(page)
    page.get_by_role("link", name="Splits", exact=True).click()
    page.wait_for_url("**/splits?**dataset=wine**")
    page.reload()
    expect(bar(page)).to_contain_text("This is the whole app")
    settle(page)
    press(page, "Next")
    arrive(page, "export", "/")
    assert address(page).items() >= {"dataset": "penguins", "max_depth": "3"}.items()


def test_an_answer_is_hidden_until_it_is_asked_for(open_app):
    page = open_app("/?dataset=titanic&tree=ours&tour=titanic")
    answer = bar(page).locator("details")
    assert "Boys" not in answer.inner_text()
    bar(page).get_by_text("Answer", exact=True).click()
    expect(answer).to_contain_text("Boys", use_inner_text=True)
    bar(page).get_by_role("button", name="Chapters").click()
    page.get_by_role("button", name="How is it built?").click()
    arrive(page, "grow", "/grow")
    press(page, "Next")
    arrive(page, "xor", "/grow")
    assert address(page)["view"] == "hand" and answer.inner_text() == "Answer"


def test_leaving_gives_back_the_users_table_and_settings(open_app):
    page = open_app("/?max_depth=5&criterion=entropy")
    upload_named(page, "pets.csv", PETS)
    page.wait_for_url("**target=animal**")
    settle(page)
    choose(page, "Target", "home")
    page.wait_for_url("**target=home**")
    settle(page)
    own = address(page)
    choose(page, "Dataset", "Wine")  # the tour is not offered on one's own table
    page.wait_for_url("**dataset=wine**")
    settle(page)
    before = address(page)
    page.get_by_role("button", name="Take the tour").click()
    arrive(page, "table", "/data")
    press(page, "Leave")
    page.wait_for_url("**dataset=wine**")
    settle(page)
    assert address(page) == before
    expect(bar(page)).to_have_count(0)
    choose(page, "Dataset", "pets.csv")
    expect(page.locator(".st-key-ours_tree")).to_contain_text("weight")
    settle(page)
    assert address(page) == own


def test_each_step_opens_as_written_and_is_one_step_of_history(open_app):
    """From Compare to Prune the page changes, and then the view of the regions."""
    page = open_app("/?dataset=diabetes&max_depth=none&tree=ours&tour=memorise")
    for step in ("prune", "cross-validation"):
        entries = page.evaluate("history.length")
        press(page, "Next")
        arrive(page, step, "/prune")
        assert page.evaluate("history.length") == entries + 1 and "regions" not in address(page)
