import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from explorer.cart.tree import Node
from explorer.compare.reference import fit_reference
from explorer.draw.palette import Palette
from explorer.draw.regions import regions
from explorer.draw.regions.best_slice import best_slice, best_slice_through, steady_tree
from explorer.draw.regions.leaf_map import HEIGHT, WIDTH, LeafMap
from explorer.draw.regions.mixed import mixed_regions
from explorer.draw.regions.plane import Plane
from tests.samples import example, fitted, random_family_fit, random_fit


def usual_plane(fit, *beside):
    steady = steady_tree(fit.prepared, fit.settings.criterion, fit.settings.categorical_splits)
    return Plane.through(fit.prepared, *best_slice([fit, *beside], steady, []))


def figure_of(fit, layout, node=None):
    palette = Palette.spanning(fit.prepared.training.y if fit.prepared.regression else None)
    figure = regions.regions_figure(fit, layout, palette)
    figure = regions.highlighted(figure, fit, layout, node, palette) if node else figure
    return {trace.get("name"): trace for trace in figure["data"]}


def leaves_behind(traces, name="rows"):
    """For each point, the leaf of the one drawn rectangle that holds it."""
    bars, points = traces["regions"], traces[name]
    x, y = points["x"][:, None] - bars["x"], points["y"][:, None] - bars["base"]
    inside = (x > 0) & (x <= bars["width"]) & (y > 0) & (y <= bars["y"])
    assert (inside.sum(axis=1) == 1).all()
    return np.array(bars["customdata"])[inside.argmax(axis=1)]


def is_solid(points):
    return np.array(points["marker"]["symbol"]) != "circle-open"


def explained(fit, plane):
    return plane.over_own_leaf(fit, fit.prepared.train).mean()


@pytest.mark.parametrize("seed", range(30))
def test_a_point_is_solid_just_when_its_own_leaf_is_behind_it(seed):
    fit = random_fit(seed)[1]
    for layout in (usual_plane(fit), LeafMap(fit.prepared)):
        traces = figure_of(fit, layout)
        own = leaves_behind(traces) == traces["rows"]["customdata"]
        assert (is_solid(traces["rows"]) == own).all()
    assert own.all()


@pytest.mark.parametrize("seed", range(10))
def test_the_map_gives_each_leaf_an_area_by_its_rows(seed):
    fit = random_fit(seed)[1]
    bars = figure_of(fit, LeafMap(fit.prepared))["regions"]
    rows = fit.tree.nodes["n_samples"][bars["customdata"]]
    assert len(rows) == fit.tree.n_leaves
    assert bars["width"] * bars["y"] / (WIDTH * HEIGHT) == pytest.approx(rows / rows.sum())


def test_the_default_slice_is_as_good_as_any_through_a_row():
    fit = example("titanic", 0.25, max_depth=3)
    prepared = fit.prepared
    others = [
        Plane.through(prepared, axes, row)
        for axes in combinations(range(len(prepared.features)), 2)
        for row in prepared.training.X[::40]
    ]
    assert explained(fit, usual_plane(fit)) >= max(explained(fit, plane) for plane in others) > 0.8


@pytest.mark.parametrize(
    ("name", "seed"), [("breast_cancer", 0), ("wine", 42), ("penguins", 1), ("penguins", 2)]
)
def test_two_trees_that_agree_on_the_rows_look_alike_on_the_slice_that_they_share(name, seed):
    ours = example(name, 0.25, seed)
    theirs = fit_reference(ours.prepared, ours.settings)

    def coloured_differently(plane):
        rows = ours.prepared.sample.X.copy()
        rows[:, list(plane.held)] = list(plane.held.values())
        return (ours.tree.predict(rows) != theirs.tree.predict(rows)).mean()

    shared = usual_plane(ours, theirs)
    assert coloured_differently(shared) < 0.03 and coloured_differently(usual_plane(ours)) > 0.3
    assert min(explained(ours, shared), explained(theirs, shared)) > 0.7


def test_a_slice_of_one_colour_gives_way_to_one_that_shows_a_decision():
    table = pd.DataFrame(np.random.default_rng(0).random((400, 4)), columns=list("abcd"))
    fit = fitted(table.assign(y=(table > 0.3).all(axis=1)))
    assert len({leaf.value for _, leaf, _ in usual_plane(fit).regions(fit.tree)}) == 2


def test_axes_and_points_stay_put_as_the_tree_deepens():
    fits = [example("iris", 0.25, max_depth=depth) for depth in (1, 2, 3, 4, None)]
    assert {frozenset(usual_plane(fit).axes) for fit in fits} == {frozenset((2, 3))}
    first, last = (figure_of(fit, usual_plane(fit))["rows"] for fit in (fits[0], fits[-1]))
    assert all(list(first[part]) == list(last[part]) for part in ("x", "y", "hovertext"))


def test_every_leaf_of_either_tree_shows_its_own_points_on_its_own_region():
    ours = example("digits", 0.25)
    axes = usual_plane(ours).axes
    for fit in (ours, fit_reference(ours.prepared, ours.settings)):
        for index in np.flatnonzero(~fit.tree.is_inner)[::7].tolist():
            leaf = Node(fit.tree, index)
            plane = Plane.through(fit.prepared, axes, best_slice_through(fit.prepared, leaf, axes))
            traces = figure_of(fit, plane, leaf)
            assert set(leaves_behind(traces, "selected rows")) == {index}
            assert is_solid(traces["selected rows"]).all() and traces["selection"]["x"]


def test_a_node_of_a_rare_category_gets_a_band():
    towns = [f"town {i}" for i in range(60) for _ in range(3)] + ["village"]
    fit = fitted(pd.DataFrame({"town": towns, "x": 1, "y": [town == "village" for town in towns]}))
    leaf = min(fit.tree.root.children, key=lambda node: node.n_samples)
    row = best_slice_through(fit.prepared, leaf, (0, 1))
    assert Plane.through(fit.prepared, (0, 1), row).boxes_of(leaf)


def test_stacked_points_grow_and_show_their_number():
    table = pd.DataFrame({"a": [0] * 9 + [1, 2], "b": [0] * 9 + [1, 2], "y": list("pppppppqqqq")})
    fit = fitted(table)
    traces = figure_of(fit, usual_plane(fit))
    assert traces["rows stacked"]["text"] == ["9"]
    sizes = traces["rows"]["marker"]["size"]
    assert sizes[0] > sizes[7] > sizes[-1]  # all nine, the two of the other class, and one alone


@pytest.mark.parametrize("seed", range(40))
def test_with_fractional_gaps_every_spot_shows_what_the_tree_predicts(seed):
    fit, rng = random_family_fit(seed), np.random.default_rng(seed)
    X, axes = fit.prepared.sample.X, tuple(rng.choice(5, 2, replace=False).tolist())
    through = X[np.isnan(X).sum(axis=1).argmax()]
    plane, rows = Plane.through(fit.prepared, axes, through), np.tile(through, (len(X), 1))
    rows[:, axes] = X[:, axes]
    boxes = [(box, leaf.value) for box, leaf, _ in plane.regions(fit.tree)]
    boxes += mixed_regions(plane, fit.tree)
    spots = zip(*plane.positions(fit, np.arange(len(X))), fit.tree.predict(rows), strict=True)
    for x, y, answer in spots:
        drawn = [value for ((a, b), (c, d)), value in boxes if a < x <= b and c < y <= d]
        assert drawn == [pytest.approx(answer)]
    for layout in (plane, LeafMap(fit.prepared)):
        fills = figure_of(fit, layout)["regions"]["marker"]["color"]
        assert all(re.fullmatch("#[0-9a-f]{8}", fill) for fill in fills)

    for index in np.flatnonzero(~fit.tree.is_inner).tolist():
        leaf = Node(fit.tree, index)
        row = best_slice_through(fit.prepared, leaf, axes)
        assert Plane.through(fit.prepared, axes, row).boxes_of(leaf)
