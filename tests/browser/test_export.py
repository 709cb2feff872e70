from playwright.sync_api import expect

from benchmarks.serving import settle, slide
from tests.browser.actions import exported


def test_the_menu_exports_the_tree_on_show_from_any_page(open_app):
    page = open_app("/?max_depth=2")
    for item, start in (("SVG", b"<?xml"), ("PNG", b"\x89PNG"), ("Python function", b'"""A d')):
        assert exported(page, item).startswith(start)
    assert len(exported(page, "Rules").splitlines()) == 3
    page.get_by_role("link", name="Data").click()
    settle(page)
    slide(page, "max_depth", 0)
    page.wait_for_url("**max_depth=1*")
    settle(page)
    for item, database in (("SQL", b"SQLite"), ("MariaDB", b"MariaDB")):
        query = exported(page, item)
        assert (b"for " + database in query, query.count(b" 2.35")) == (True, 1)


def test_the_report_opens_offline_zooms_and_leads_back(open_app, browser, tmp_path):
    app = open_app("/?dataset=titanic&max_depth=2")
    (file := tmp_path / "report.html").write_bytes(exported(app, "Report"))
    page, asked = browser.new_page(offline=True), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    expect(page.get_by_role("heading", level=1)).to_contain_text("fate")
    expect(page.locator(".leaves tr[data-pick]")).to_have_count(4)
    before = page.locator("#tree svg").bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator("#tree svg").bounding_box()["width"] > 1.2 * before
    assert page.get_by_role("link").evaluate("link => link.href") == app.url
    assert asked == [file.as_uri()]
    page.close()
