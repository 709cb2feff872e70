from playwright.sync_api import expect

from benchmarks.serving import settle, slide


def test_a_saved_link_to_stability_leads_into_the_forest(open_app):
    page = open_app("/prune?dataset=breast_cancer&view=stability")
    page.wait_for_url("**/forest?**")
    main = page.get_by_test_id("stMain")
    expect(page.locator(".st-key-roots")).to_contain_text("mean concave points")
    settle(page)
    slide(page, "max_features", 0)
    expect(main).to_contain_text("picks each question from 1 of the 30 features")
    expect(page.locator(".st-key-roots")).to_contain_text("other features")

    page.get_by_role("radio", name="One row").click()
    expect(main).to_contain_text("The forest says")
    settle(page)
    tile = page.locator(".st-key-ballots .point").nth(6).bounding_box()
    page.mouse.click(tile["x"] + tile["width"] / 2, tile["y"] + tile["height"] / 2, delay=100)
    expect(page.get_by_role("spinbutton", name="Member")).to_have_value("7")

    page.get_by_role("link", name="Prune").click()
    expect(main).to_contain_text("How many leaves")
