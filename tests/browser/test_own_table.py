"""A user's own table is never lost, and nothing changes behind their back."""

import io

import pandas as pd
from playwright.sync_api import expect

from benchmarks.serving import settle, slide
from tests.browser.actions import address, choose, upload_named

OURS = ".st-key-ours_tree"
PETS = b"size,pet\n1,cat\n1,cat\n9,dog\n"
BUGS = b"legs;bug\n1,5;ant\n1,5;ant\n9,5;bee\n"


def test_a_second_file_stays_and_back_returns_to_the_first_with_its_own_options(open_app):
    page = open_app("/?dataset=upload&decimal=point")
    upload_named(page, "pets.csv", PETS)
    expect(page.locator(OURS)).to_contain_text("cat")
    settle(page)
    upload_named(page, "bugs.csv", BUGS)
    expect(page.locator(OURS)).to_contain_text("5.5")
    settle(page)
    assert "decimal" not in address(page)
    slide(page, "max_depth", 1)
    page.wait_for_url("**max_depth=20**")
    settle(page)
    expect(page.locator(OURS)).to_contain_text("ant")
    page.go_back()
    page.go_back()
    expect(page.locator(OURS)).to_contain_text("cat")
    assert address(page)["decimal"] == "point"


def test_a_bad_file_leaves_the_good_one_until_it_is_forgotten(open_app):
    page = open_app()
    upload_named(page, "pets.csv", PETS)
    expect(page.locator(OURS)).to_contain_text("cat")
    settle(page)
    upload_named(page, "paper.pdf", b"%PDF-1.7\n\x00")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("PDF")
    expect(page.locator(OURS)).to_contain_text("cat")
    page.get_by_role("button", name="Forget your files").click()
    expect(page.locator(OURS)).to_contain_text("setosa")


def test_each_sheet_keeps_its_choices_and_back_undoes_the_change_of_sheet(open_app):
    with pd.ExcelWriter(workbook := io.BytesIO()) as excel:
        for sheet, kinds in (("Pets", ["cat", "dog"]), ("Birds", ["owl", "hen"])):
            table = {
                f"size of {sheet}": [1, 9] * 2,
                "home": ["flat", "farm"] * 2,
                "kind": kinds * 2,
            }
            pd.DataFrame(table).to_excel(excel, sheet_name=sheet, index=False)
    page = open_app()
    upload_named(page, "animals.xlsx", workbook.getvalue())
    for label, option, leaf in (
        (None, None, "cat"),
        ("Target", "home", "flat"),
        ("Sheet", "Birds", "owl"),
        ("Sheet", "Pets", "flat"),
    ):
        if label:
            choose(page, label, option)
        expect(page.locator(OURS)).to_contain_text(leaf)
        settle(page)
    page.go_back()
    expect(page.locator(OURS)).to_contain_text("owl")


def test_quick_presses_of_back_end_with_the_address_on_screen(open_app):
    page = open_app()
    for name in ("Penguins", "Titanic", "Wine", "Cars"):
        choose(page, "Dataset", name)
        page.wait_for_url(f"**dataset={name.lower()}**")
        settle(page)
    page.evaluate(
        """async () => {
            for (const _ of [1, 2, 3]) {
                const moved = new Promise((done) => addEventListener("popstate", done));
                history.back();
                await moved;
            }
        }"""
    )
    expect(page.locator(OURS)).to_contain_text("Gentoo")
    settle(page)
    assert address(page)["dataset"] == "penguins"
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Penguins")
    page.evaluate("History.prototype.replaceState.call(history, null, '', '/')")
    page.go_forward()
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Titanic")
    page.go_back()
    expect(page.locator(OURS)).to_contain_text("setosa")


def test_a_view_of_one_page_causes_no_warning_on_another(open_app):
    page = open_app("/splits?dataset=iris&view=alpha")
    page.get_by_role("link", name="Grow").click()
    expect(page.locator(".st-key-grow_tree")).to_be_visible()
    settle(page)
    assert "The link asks for" not in page.inner_text("body")


def test_text_is_read_in_the_code_page_of_the_browsers_language(open_app):
    data = "size,town\n1,Łódź\n1,Łódź\n9,Kraków\n".encode("cp1250")
    polish, english = open_app(locale="pl-PL"), open_app(locale="en-GB")
    for page in (polish, english):
        upload_named(page, "towns.csv", data)
    expect(polish.locator(OURS)).to_contain_text("Łódź")
    expect(english.locator(".st-key-ask_encoding")).to_contain_text("£ódŸ")
    settle(english)
    choose(english, "Encoding", "Central European")
    expect(english.locator(OURS)).to_contain_text("Łódź")


def test_a_file_left_by_back_is_still_read_as_the_user_answered(open_app):
    page = open_app("/?dataset=iris&criterion=gini&max_depth=3&min_samples_split=2")
    upload_named(page, "days.csv", b"day,pet\n01/02/2020,cat\n01/03/2020,dog\n")
    page.get_by_role("button", name="Day first").click()
    expect(page.locator(OURS)).to_contain_text("2020-02")
    settle(page)
    page.go_back()
    expect(page.locator(OURS)).to_contain_text("setosa")
    settle(page)
    choose(page, "Dataset", "days.csv")
    expect(page.locator(OURS)).to_contain_text("2020-02")


def test_a_bad_line_is_skipped_and_a_total_is_kept_with_a_click_each(open_app):
    rents = [300 + 7 * n * n for n in range(20)]
    lines = [f"{rent / 10},{rent},{'no' if rent > 900 else 'yes'}" for rent in rents]
    lines = ["Flats to let", "area,rent,let", *lines[:5], "7,8,9,no", *lines[5:], f",{sum(rents)},"]
    data = "\n".join(lines).encode()
    page = open_app("/data")
    upload_named(page, "flats.csv", data)
    expect(page.locator(".st-key-refusal")).to_contain_text("Line 8")
    page.get_by_role("button", name="Skip that line").click()
    prompt = page.locator(".st-key-ask_target")
    for named in ("Flats to let", "7,8,9,no", str(sum(rents))):
        expect(prompt).to_contain_text(named)
    expect(page.get_by_role("heading", name="20 rows and 3 columns")).to_be_visible()
    settle(page)
    page.locator(".st-key-keep_summaries button").click()
    expect(page.get_by_role("heading", name="21 rows and 3 columns")).to_be_visible()
    expect(prompt).not_to_contain_text("summary")
    settle(page)
    assert (address(page)["keep"], address(page)["skip"]) == ("summaries", "bad_lines")
    again = open_app("/data?" + page.url.partition("?")[2])
    upload_named(again, "flats.csv", data)
    expect(again.get_by_role("heading", name="21 rows and 3 columns")).to_be_visible()
    expect(again.locator(".st-key-ask_target")).to_contain_text("Flats to let")
