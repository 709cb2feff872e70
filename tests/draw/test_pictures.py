import html
import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from explorer.analysis.forest import grow_forest, record_of
from explorer.analysis.rivals import rivals_at
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.scores import score_fit
from explorer.analysis.scoring.validation import cross_validate, sizes_of
from explorer.draw.palette import Palette, class_colour
from explorer.draw.regions import regions
from explorer.draw.regions.leaf_map import LeafMap
from explorer.draw.regions.plane import Plane
from explorer.pages.data.charts import Spread, spread_figure
from explorer.pages.forest import charts as forest_charts
from explorer.pages.forest.votes import votes_figure
from explorer.pages.predict.ballots_view import ballots_figure
from explorer.pages.prune.charts import curve_figure
from explorer.pages.score import charts as quality
from explorer.pages.splits.charts import split_figure
from explorer.text.phrases import shorten
from tests.samples import AWKWARD, awkward_table, example, fitted, random_fit

awkward = pytest.mark.parametrize("name", AWKWARD, ids=lambda name: name[:12])


def palette_of(fit):
    return Palette.spanning(fit.prepared.training.y if fit.prepared.regression else None)


def plane_of(fit, axes):
    held = {i: value for i, value in enumerate(fit.prepared.typical) if i not in axes}
    return Plane(fit.prepared, axes, held)


@pytest.mark.parametrize("seed", range(40))
def test_regions_tile_the_plane_and_agree_with_predict(seed):
    fit, rng = random_fit(seed)[1], np.random.default_rng(seed)
    plane = plane_of(fit, tuple(rng.choice(5, 2, replace=False).tolist()))
    rows = np.tile(fit.prepared.typical, (len(fit.prepared.sample.y), 1))
    for index in plane.axes:
        rows[:, index] = rng.permutation(fit.prepared.sample.X[:, index])
    x, y = (scale.place(rows[:, i]) for scale, i in zip(plane.scales, plane.axes, strict=True))
    boxes = plane.regions(fit.tree)
    for at_x, at_y, leaf in zip(x, y, fit.tree.apply(rows), strict=True):
        holders = [n.index for ((a, b), (c, d)), n, _ in boxes if a < at_x <= b and c < at_y <= d]
        assert holders == [leaf]


@pytest.mark.parametrize("seed", range(6))
def test_every_figure_is_valid_plotly(seed):
    table, fit = random_fit(seed)
    prepared, palette = fit.prepared, palette_of(fit)
    forest, sizes = grow_forest(prepared, fit.settings, 3, np.inf), sizes_of(fit, "max_depth")
    answers, sides = np.zeros(3), dict.fromkeys("ab", fit.tree.importances())
    scores = score_fit(fit, Goal())
    figures = [
        quality.importances_figure(fit),
        quality.predicted_figure(fit, prepared.test, palette),
        *filter(None, [quality.roc_figure(scores), quality.precision_figure(scores)]),
        forest_charts.roots_figure(forest.trees),
        forest_charts.record_figure(record_of(forest), 2, 0.5, 3),
        ballots_figure(fit.tree, answers, answers > 0, 1, palette),
        quality.paired_importances_figure(prepared.features, sides),
        curve_figure(sizes, cross_validate(sizes, "accuracy", Goal()), 2),
        *(spread_figure(Spread.of(table[name]), name == "y") for name in table),
    ]
    for rival in rivals_at(fit, fit.tree.root):
        figures.append(split_figure(fit, fit.tree.root, rival.feature, rival, rival.stump, palette))
    for axes in ((0,), (2, 4)):
        plane = plane_of(fit, axes)
        shown = regions.regions_figure(fit, plane, palette)
        shown = regions.highlighted(shown, fit, plane, fit.tree.at((0,)), palette)
        figures.append(regions.with_row(shown, plane, prepared.sample.X[0], 0))
        figures.append(votes_figure(forest, plane, palette).figure)
    figures.append(regions.regions_figure(fit, LeafMap(prepared), palette))
    for figure in figures:
        # The validator knows no hex colour with an alpha, though Plotly draws it.
        assert go.Figure(_opaque(json.loads(to_json_plotly(figure)))).data


def _opaque(part):
    if isinstance(part, dict):
        return {key: _opaque(value) for key, value in part.items()}
    if isinstance(part, list):
        return [_opaque(value) for value in part]
    return part[:7] if isinstance(part, str) and part.startswith("#") else part


@awkward
def test_awkward_names_stay_text_in_charts(name):
    fit = fitted(awkward_table(name))
    figure = regions.regions_figure(fit, plane_of(fit, (0, 1)), Palette(None))
    title = figure["layout"]["xaxis"]["title"]["text"]
    assert html.unescape(title) == shorten(name) and "<" not in title
    assert "<b>" not in str(figure)
    assert not any(name in trace.get("hovertemplate", "") for trace in figure["data"])


def test_a_hundred_classes_have_distinct_colours():
    assert len({class_colour(label) for label in range(100)}) == 100


def test_an_axis_of_very_many_categories_shows_the_commonest():
    rng = np.random.default_rng(0)
    names = [f"c{code:03}" for code in [*range(500), *[499] * 9]]
    fit = fitted(pd.DataFrame({"x": names, "z": rng.random(509), "y": rng.integers(0, 2, 509)}))
    plane = plane_of(fit, (0, 1))
    assert "40 commonest of 500" in plane.scales[0].axis()["title"]["text"]
    assert plane.scales[0].place(np.array([499.0, 0.0, 300.0])) == pytest.approx(
        [39, 0, np.nan], nan_ok=True
    )
    holder = next(leaf for ((a, b), _), leaf, _ in plane.regions(fit.tree) if a < 0 < b)
    assert holder.value == fit.predicted[0]


def test_too_many_regions_are_merged_and_still_cover_the_plane(monkeypatch):
    monkeypatch.setattr(regions, "MOST_REGIONS", 20)
    fit = example("xor")
    figure = regions.regions_figure(fit, plane_of(fit, (0, 1)), Palette(None))
    bars, layout = figure["data"][0], figure["layout"]
    assert len(bars["x"]) <= 21 < fit.tree.n_leaves and "merged" in layout["annotations"][0]["text"]
    area = np.ptp(layout["xaxis"]["range"]) * np.ptp(layout["yaxis"]["range"])
    assert bars["width"] @ bars["y"] == pytest.approx(area)
    assert fit.tree.nodes["n_samples"][bars["customdata"]].sum() == fit.tree.root.n_samples


def test_the_plotted_sample_has_its_share_of_test_rows():
    fit = example("digits", 0.25, max_depth=1)
    assert np.isin(regions.shown_rows(fit.prepared), fit.prepared.test).mean() == pytest.approx(
        0.25, abs=0.06
    )
