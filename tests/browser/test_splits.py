import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle
from benchmarks.stopwatch import upload


def line_at(page, position):
    box = page.locator(".chart .shapelayer path").nth(position).bounding_box()
    return box["x"] + box["width"] / 2


def test_the_slider_lines_up_with_the_chart_and_reaches_the_best_of_many_thresholds(open_app):
    x = np.random.default_rng(0).exponential(size=3000).round(5)
    page = open_app("/splits")
    upload(page, pd.DataFrame({"x": x, "kind": np.where(x > 2.5, "far", "near")}))
    expect(page.locator(".legend")).to_contain_text("near")
    page.get_by_text("Try your own split").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("less than")
    settle(page)
    slider = page.get_by_role("slider", name="Threshold")
    page.mouse.click(line_at(page, 0), slider.bounding_box()["y"] + 8)
    expect(page.get_by_test_id("stMain")).to_contain_text("as good as")
    settle(page)
    assert line_at(page, 1) == pytest.approx(line_at(page, 0))
    slider.press("ArrowLeft")
    expect(page.get_by_test_id("stMain")).to_contain_text("less than")


def test_branches_are_named_as_typed(open_app):
    names = ["$a$ *b*", "a\\}", "名前 ^_%&#~", "$$"]
    page = open_app("/splits?categorical_splits=multiway")
    upload(page, pd.DataFrame({"sign": names * 6, "kind": ["p", "q", "r", "s"] * 6}))
    working = page.locator(".katex-html")
    for name in names:
        expect(working).to_contain_text(name)
