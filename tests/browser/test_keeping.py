import io

import pytest
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar
from playwright.sync_api import expect

from benchmarks.serving import settle
from explorer.data.catalogue import CATALOGUE
from tests.browser.actions import address, exported, open_export_menu, upload_named

BIRDS = CATALOGUE["penguins"].load().to_csv(index=False).encode()


def test_a_reload_keeps_the_file_and_the_pin_and_a_copied_link_does_not(open_app, far_server):
    page = open_app("/score", at=far_server)
    upload_named(page, "birds.csv", BIRDS)
    page.wait_for_url("**file=**")
    settle(page)
    page.get_by_role("button", name="Pin this tree").click()
    page.wait_for_url("**view=pinned**")
    settle(page)
    link = address(page)
    for _ in range(2):
        page.reload()
        expect(page.locator(".st-key-pinned_tree")).to_contain_text("Gentoo")
        settle(page)
        assert address(page) == link
    other = open_app(page.url.removeprefix(far_server.url), at=far_server)
    expect(other.get_by_test_id("stMain")).to_contain_text('made on "birds.csv"')
    upload_named(other, "work.zip", exported(page, "Save your work"))
    expect(other.locator(".st-key-pinned_tree")).to_contain_text("Gentoo")


def test_an_answer_survives_a_reload_and_is_handed_in_with_its_picture(open_app, far_server):
    page = open_app("/?tour=xor", at=far_server)
    page.wait_for_selector(".chart[data-drawn]")
    page.get_by_label("Your answer").fill("Cut x <first>")
    page.get_by_role("button", name="Back").click()
    page.wait_for_url("**tour=grow**")
    settle(page)
    page.reload()
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_label("Your answer")).to_have_value("Cut x <first>")
    page.get_by_label("Your name").fill("Sam")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download your answers").click()
    page.set_content(download.value.path().read_text("utf-8"))
    expect(page.locator("blockquote")).to_have_text("Cut x <first>")
    page.wait_for_function("document.querySelector('img').naturalWidth > 300")
    assert "dataset=xor" in page.locator("a").get_attribute("href")


def test_the_view_is_copied_as_a_step(open_app, server):
    page = open_app("/prune?dataset=wine", permissions=["clipboard-read", "clipboard-write"])
    open_export_menu(page)
    page.get_by_role("button", name="Copy as a lesson step").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert f"]({page.url}&tour=" in page.evaluate("navigator.clipboard.readText()")


def letters(item):
    if isinstance(item, LTChar):
        yield item
    for inner in item if hasattr(item, "__iter__") else ():
        yield from letters(inner)


@pytest.mark.parametrize("link", ["attrition&max_depth=4", "digits&max_depth=none"])
def test_no_text_in_the_printed_report_is_under_7_points(open_app, link):
    page = open_app(f"/score?dataset={link}")
    page.set_content(exported(page, "Report").decode())
    assert page.locator(".picture img").count() == 3
    frame = page.locator("#tree")
    assert "digits" in link or frame.evaluate("frame => frame.scrollWidth <= frame.clientWidth")
    found = list(letters(extract_pages(io.BytesIO(page.pdf(format="A4")))))
    text = "".join(each.get_text() for each in found)
    assert "≤" in text and "Test rows are drawn at random" in text.replace("\xa0", " ")
    assert min(each.size for each in found if each.upright and each.get_text().strip()) >= 7
