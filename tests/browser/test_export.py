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
    assert exported(page, "SQL").count(b"WHEN") == 1
