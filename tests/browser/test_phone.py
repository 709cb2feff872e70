from playwright.sync_api import expect

from benchmarks.serving import settle, thumb_at

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def expect_uncovered(part):
    expect(part).to_be_in_viewport(ratio=1)
    assert part.evaluate(
        """part => {
            const {x, y, width, height} = part.getBoundingClientRect();
            return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def test_a_teachers_link_shows_the_slider_the_tree_and_its_score_and_pages_stay_in_reach(open_app):
    page = open_app("/?projector=1", **PHONE)
    slider = page.get_by_role("slider", name="max_depth")
    pages = page.get_by_role("radiogroup", name="Page", exact=True)
    nodes = page.locator(".st-key-ours_tree").get_by_role("treeitem")
    score = page.locator(".heading", has_text="Our tree")
    expect(pages).to_be_visible()
    expect(nodes).to_have_count(9)
    expect(score).to_contain_text("test")
    settle(page)
    for part in (slider, score, *nodes.all(), *pages.get_by_role("radio").all()):
        expect_uncovered(part)

    page.touchscreen.tap(*thumb_at(page, "max_depth", 0))
    expect(nodes).to_have_count(3)
    page.wait_for_url("**max_depth=1**")
    settle(page)

    main = page.get_by_test_id("stMain")
    for name, shown in (("Predict", ".st-key-predict_tree"), ("Compare", ".st-key-ours_tree")):
        assert main.evaluate("main => (main.scrollTop = main.scrollHeight) && main.scrollTop") > 300
        expect_uncovered(slider)
        expect_uncovered(pages)
        pages.get_by_role("radio", name=name).tap()
        expect(page.locator(shown).get_by_role("treeitem")).to_have_count(3)
        settle(page)
        expect(pages.get_by_role("radio", name=name)).to_be_checked()
        expect_uncovered(page.locator(".question h2"))
