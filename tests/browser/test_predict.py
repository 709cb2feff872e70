import pandas as pd
from playwright.sync_api import expect

from benchmarks.serving import APP, served, settle
from tests.browser.actions import address, enter, upload_named


def main(page):
    return page.get_by_test_id("stMain")


def values(page):
    fields = main(page).locator("input[type=number], input[type=text]:not([role=combobox])")
    return dict(fields.evaluate_all("all => all.map((f) => [f.ariaLabel, f.value])"))


def test_predict(open_app):
    page = open_app("/predict")
    expect(main(page)).to_contain_text("The true answer is virginica")
    field = page.get_by_role("textbox", name="petal length")
    field.fill("1.5")
    field.press("Enter")
    expect(main(page)).to_contain_text("The tree says setosa")
    expect(page.locator("[role=treeitem][aria-selected=true]")).to_contain_text("setosa")
    field.fill("")
    field.press("Enter")
    expect(main(page)).to_contain_text("instead of missing")

    page.get_by_text("Predict a file of new rows").click()
    for rows in (b"note,petal width\n=1+1,0.2\n", b"note;petal width;petal length\n=1+1;0,2;1,4\n"):
        file = {"name": "new.csv", "mimeType": "text/csv", "buffer": rows}
        main(page).locator("input[type=file]").set_input_files(file)
        if b"length" not in rows:
            expect(main(page)).to_contain_text('asks about: "petal length"')
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    answered = pd.read_csv(download.value.path(), sep=";")
    assert answered.loc[0, ["predicted species", "note"]].tolist() == ["setosa", "'=1+1"]


def test_neither_the_row_nor_a_typed_value_moves_with_max_depth(open_app):
    page = open_app("/predict")
    slider, opened = page.get_by_role("slider", name="max_depth"), values(page)
    slider.press("ArrowLeft")
    page.wait_for_url("**max_depth=2**")
    settle(page)
    assert values(page) == opened
    enter(page, "petal width", "1.23")
    expect(main(page)).to_contain_text("with your petal width")
    for key, depth in [("ArrowLeft", 1), ("ArrowRight", 2), ("ArrowRight", 3)]:
        settle(page)
        slider.press(key)
        page.wait_for_url(f"**max_depth={depth}**")
        settle(page)
        assert values(page) == opened | {"petal width": "1.23"}
    page.get_by_role("button", name="Undo my changes").click()
    expect(page.get_by_role("textbox", name="petal width")).to_have_value(opened["petal width"])


def test_any_row_and_the_next_mistake(open_app):
    page = open_app("/predict?dataset=titanic")
    enter(page, "Row", "1309", "spinbutton")
    expect(page.get_by_role("textbox", name="age")).to_have_value("29")
    for _ in range(2):
        settle(page)
        before = address(page)["row"]
        page.get_by_role("button", name="Next mistake").click()
        page.wait_for_url(lambda url, before=before: f"row={before}" not in url.split("&"))
        settle(page)
        said, true = main(page).locator(".heading").all_inner_texts()
        assert ("died" in said) != ("died" in true)


def test_a_value_beyond_the_training_rows_is_named_and_drawn_where_it_is(open_app):
    page = open_app("/predict?set.petal+length=20")
    expect(main(page)).to_contain_text("ran from 1.1 to 6.9, so the tree treats 20 just like 6.9")
    x, (_, end) = page.locator(".js-plotly-plot").evaluate(
        "plot => [plot.calcdata.at(-1)[0].x, plot.layout.xaxis.range]"
    )
    assert x == 20 < end


def test_a_divided_row_shows_every_path_and_later_charts_still_load(open_app):
    """The first chart of this new server is in a frame: at depth 1 the row is not divided."""
    with served(APP) as server:
        page = open_app("/predict?dataset=titanic&row=2&set.age=&missing=fractional", at=server)
        expect(page.locator(".st-key-paths tr")).to_have_count(3)
        expect(page.locator(".tree .way")).to_have_count(5)
        page.get_by_role("button", name="Undo my changes").click()
        expect(page.locator(".chart .bars .point").first).to_be_visible()


def test_a_value_is_typed_as_the_file_writes_it(open_app):
    rows = [
        f"{n}.500;{n % 28 + 1:02}.03.2024;1,5;{'high' if n > 20 else 'low'}" for n in range(1, 41)
    ]
    page = open_app("/predict")
    upload_named(page, "cars.csv", "\n".join(["km;sold;litres;target", *rows]).encode())
    expect(page.get_by_role("textbox", name="km")).to_be_visible()
    for name, typed, linked in (("km", "35.144", "35144"), ("sold", "01.02.2024", "2024-02-01")):
        settle(page)
        enter(page, name, typed)
        page.wait_for_url(f"**set.{name}={linked}*")
        expect(page.get_by_role("textbox", name=name)).to_have_value(linked)
    expect(main(page)).to_contain_text("The tree says high")
    enter(page, "km", "far")
    expect(page.get_by_text("cannot be read as a number")).to_be_visible()
    expect(page.get_by_role("textbox", name="km")).to_have_value("35144")


def test_a_screen_reader_gets_a_columns_name_as_typed(open_app):
    page = open_app("/predict")
    upload_named(page, "flats.csv", ("Fläche (m²),kind\n" + "20,small\n90,large\n" * 8).encode())
    expect(page.get_by_role("textbox", name="Fläche (m²)", exact=True)).to_be_visible()
