from pathlib import Path

from playwright.sync_api import expect

from benchmarks.serving import settle, slide
from tests.browser.actions import exported, open_export_menu


def test_the_menu_exports_the_tree_on_show_from_any_page(open_app):
    page = open_app("/?max_depth=2")
    for item, start in (("SVG", b"<?xml"), ("PNG", b"\x89PNG"), ("Python function", b'"""A d')):
        assert exported(page, item).startswith(start)
    assert len(exported(page, "A rule for each leaf").splitlines()) == 3
    page.get_by_role("link", name="Data").click()
    settle(page)
    slide(page, "max_depth", 0)
    page.wait_for_url("**max_depth=1*")
    settle(page)
    for item, database in (("SQL", b"SQLite"), ("MariaDB", b"MariaDB")):
        query = exported(page, item)
        assert (b"for " + database in query, query.count(b" 2.35")) == (True, 1)


def test_each_click_gives_one_file_though_the_menu_closes_at_once(open_app, far_server):
    page, files = open_app(at=far_server), []
    page.on("download", lambda file: files.append(file))
    for items in (["SVG"], ["Rules", "DOT"]):
        open_export_menu(page)
        with page.expect_download(lambda file: len(files) in (1, 3)):
            for item in items:
                page.get_by_role("button", name=item, exact=True).click()
            page.keyboard.press("Escape")
        settle(page)
    slide(page, "max_depth", 0)
    page.wait_for_url("**max_depth=1*")
    settle(page)
    assert [file.suggested_filename for file in files] == ["tree.svg", "tree_rules.txt", "tree.dot"]
    assert all(b"setosa" in Path(file.path()).read_bytes() for file in files)


def test_the_report_opens_offline_zooms_and_leads_back(open_app, browser, server, tmp_path):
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
    back = page.get_by_role("link").evaluate("link => link.href")
    assert asked == [file.as_uri()]
    page.close()
    assert open_app(back.removeprefix(server.url)).url == app.url


def test_build_by_hand_exports_the_tree_on_screen_before_it_is_used(open_app):
    page = open_app("/grow?view=hand")
    page.get_by_role("button", name="Split (gain").click()
    expect(page.get_by_role("treeitem")).to_have_count(3)
    settle(page)
    assert len(exported(page, "A rule for each leaf").splitlines()) == 2
    expect(page.get_by_role("button", name="Use this tree")).to_be_visible()
