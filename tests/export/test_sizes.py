"""Downloads take memory in step with their size, and no more than was said beforehand."""

import io
import tracemalloc
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from PIL import Image

from explorer.analysis.new_rows import predict_file, predicting_bytes
from explorer.analysis.scoring.decision import Goal
from explorer.data.limits import MEGABYTE
from explorer.data.options import ReadOptions
from explorer.data.read import adjust
from explorer.draw.palette import Palette
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import png_pixels, to_image
from explorer.export import sizes, spreadsheet
from explorer.export.python_function import python_function
from explorer.export.report.from_app import Origin, app_report
from explorer.export.rules import rules_file
from explorer.export.sklearn_script import sklearn_script
from explorer.export.sql import select
from tests.samples import example, fitted

LONG = " word" * 2000
_POOLS = []  # a pool must outlive what it gave out


def measured(make):
    """What `make` gives, encoded if it is text, and the peaks of Python and Arrow together."""
    usual = pa.default_memory_pool()
    _POOLS.append(pool := pa.proxy_memory_pool(usual))
    pa.set_memory_pool(pool)
    tracemalloc.start()
    try:
        made = make()
        peak = tracemalloc.get_traced_memory()[1] + pool.max_memory()
    finally:
        tracemalloc.stop()
        pa.set_memory_pool(usual)
    return (made.encode() if isinstance(made, str) else made), peak


def long_categories(count, rows):
    codes = np.random.default_rng(0).integers(0, count, rows)
    return pd.Categorical.from_codes(codes, [f"{code}{LONG}" for code in range(count)])


@cache
def grown(shape):
    rng = np.random.default_rng(0)
    if shape == "chain":  # each split takes off one row, by a feature of its own
        names = [f"{index}{LONG[:190]}😀" for index in range(300)]
        table = pd.DataFrame(np.eye(305, 300), columns=names).assign(y=["a"] * 300 + ["b"] * 5)
    elif shape == "long classes":
        table = pd.DataFrame({"x": rng.random(1500), "y": long_categories(2, 1500)})
    else:
        kinds = long_categories(100, 1000)
        table = pd.DataFrame({"kind": kinds, "x": rng.random(1000), "y": rng.integers(0, 2, 1000)})
    return fitted(table), adjust(table)


EXPORTS = {
    "tree_rules.txt": lambda fit, _: rules_file(fit.tree, "y"),
    "tree.sql": lambda fit, reading: select(fit, reading.formats),
    "tree.py": lambda fit, reading: python_function(fit, reading.formats),
    "sklearn_tree.py": lambda fit, reading: sklearn_script(fit, reading.formats),
    "tree.dot": lambda fit, _: to_dot(fit.tree, Palette(None)),
    "tree.svg": lambda fit, _: to_image(fit.tree, "svg"),
    "tree_report.html": lambda fit, reading: app_report(
        fit, Goal(), Palette(None), Origin("a.csv", True, reading, {}, [], "")
    ),
}


@pytest.mark.parametrize(
    ("shape", "file_name"),
    [("chain", name) for name in EXPORTS if name != "tree_report.html"]
    + [("long classes", name) for name in ("tree.sql", "tree.py", "tree_report.html")]
    + [("long categories", name) for name in list(EXPORTS)[:4]],
)
def test_an_export_takes_about_what_was_said(shape, file_name):
    fit, reading = grown(shape)
    _, peak = measured(lambda: EXPORTS[file_name](fit, reading))
    assert peak < sizes.for_tree(file_name, fit) < 4 * peak + 12 * MEGABYTE


def test_the_rules_of_a_deep_tree_are_held_once():
    tree = grown("chain")[0].tree
    file, peak = measured(lambda: rules_file(tree, "y"))
    assert file.count(b" AND ") == sum(range(300)) + 299
    assert peak < 1.5 * len(file)


@pytest.mark.parametrize("depth", [4, 6])
def test_a_png_keeps_to_its_pixels_and_stays_readable(depth):
    fit = example("titanic", max_depth=depth)
    png = Image.open(io.BytesIO(to_image(fit.tree, "png")))
    drawn_width = int(to_image(fit.tree, "svg").split(b'width="')[1].split(b'"')[0])
    assert png.width * png.height < 1.01 * png_pixels(fit.tree) < 3e6
    assert png.width > 1.3 * drawn_width
    assert sizes.for_tree("tree.png", fit) > 8 * png.width * png.height


def test_a_long_text_in_every_row_is_held_once_in_csv_and_not_repeated_in_excel():
    table = pd.DataFrame({"x": np.arange(3000), "note": long_categories(2, 3000)})
    file, peak = measured(lambda: spreadsheet.to_csv(table))
    assert 3000 * len(LONG) < len(file) < peak < sizes.for_table("a.csv", table) < 2.2 * len(file)
    spreadsheet.to_excel(table[:1])  # imports its writer
    _, peak = measured(lambda: spreadsheet.to_excel(table))
    assert peak < sizes.for_table("a.xlsx", table) < 8 * MEGABYTE


@pytest.mark.parametrize("shape", ["long classes", "unused features", "many classes"])
def test_predicting_takes_no_more_than_was_said(shape):
    labels = {"long classes": long_categories(2, 40), "many classes": np.arange(40)}
    table = pd.DataFrame(np.zeros((40, 300 if shape == "unused features" else 1))).add_prefix("f")
    table = table.assign(x=np.arange(40), y=labels.get(shape, np.arange(40) // 20))
    fit, reading, data = fitted(table), adjust(table), b"x,y\n" + b"1,0\n30,\n" * 15_000
    predict_file(data[:8], ReadOptions(), reading, fit, Goal())  # imports and compiles
    _, peak = measured(lambda: predict_file(data, ReadOptions(), reading, fit, Goal()))
    assert peak < predicting_bytes(data, ReadOptions(), fit) < 60 * MEGABYTE
