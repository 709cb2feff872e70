"""How big should the tree be?"""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from explorer.analysis import validation
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.stability import LEAVES_KEPT, RESAMPLES, resampled_trees
from explorer.analysis.validation import Curve, cross_validate, pruning_path, unpruned
from explorer.cart import prune as pruning
from explorer.cart.learn import Settings, learn
from explorer.draw import panels
from explorer.draw.charts import stability
from explorer.draw.charts.curves import curve_figure
from explorer.text import words
from explorer.ui.state import choices, fits, jobs, link
from explorer.ui.state.context import Context, current
from explorer.ui.views import regions_view, tree_view
from explorer.ui.widgets import components, controls, messages
from explorer.ui.widgets.layout import halves

VIEWS = {
    "depth": "Depth",
    "alpha": "Pruning path",
    "reduced_error": "Reduced-error pruning",
    "stability": "Stability",
}
FEWEST_ROWS = 2 * validation.FOLDS


def prune(context: Context) -> None:
    view = controls.tabs("view", VIEWS)
    if len(context.prepared.train) < FEWEST_ROWS and view in ("depth", "alpha"):
        st.info(f"Cross-validation needs at least {FEWEST_ROWS} training rows.")
        return
    show = {"depth": by_depth, "alpha": by_alpha, "reduced_error": by_validation_rows}
    show.get(view, by_resampling)(context)


def by_depth(context: Context) -> None:
    fit, whole = context.fit, whole_tree(context)
    depths = range(1, min(max(whole.tree.depth, 2), validation.DEEPEST) + 1)
    curve = jobs.with_progress(
        "Cross-validating…", context.cache, curve_of, whole, "max_depth", tuple(depths)
    )
    advise(context, curve, "max_depth", lambda depth: apply(max_depth=int(depth)))
    left, right = halves()
    with left:
        st.html(panels.heading("Your tree now", fit))
        tree_view.show(context, "depth_tree", fit, context.selected(fit), tree_view.TALL)
        st.html(panels.legend(fit.prepared, context.palette, points=False))
    with right:
        st.html(panels.heading("Deeper is not always better"))
        show_curve(context, curve, "max_depth", tree_view.BESIDE_TALL)


def by_alpha(context: Context) -> None:
    whole = whole_tree(context)
    goes_at, alphas, sizes = jobs.with_status(
        "Finding the weakest links…", context.cache, path_of, whole
    )
    curve = jobs.with_progress(
        "Cross-validating…", context.cache, curve_of, whole, "ccp_alpha", tuple(alphas)
    )
    advise(context, curve, "ccp_alpha", lambda alpha: apply(ccp_alpha=float(alpha)))
    applied = context.settings.ccp_alpha
    usual = context.fit.tree.n_leaves if applied else sizes[curve.simplest_good]
    leaves = link.get("leaves", link.between(1), usual)
    step = int(np.abs(sizes - min(leaves, sizes[-1])).argmin())
    left, right = halves()
    with left:
        if len(sizes) > 1:
            label = f"Leaves kept of a tree with no depth limit (ccp_alpha = {alphas[step]:g})"
            controls.bound(
                st.select_slider, "leaves", label, int(sizes[step]), options=sizes.tolist()
            )
        kept = pruning.stronger_than(goes_at, alphas[step])
        pruned = context.memo(cut, whole, kept.tobytes())
        show_cut_tree(context, whole, pruned, kept)
    with right:
        show_curve(context, curve, "ccp_alpha", "max(235px, 30vh)", step)
        plane = regions_view.layout(context, whole, node := context.selected(pruned))
        regions_view.show(context, "prune_regions", pruned, plane, node)
    regions_view.footer(context, plane, [pruned], mappable=True)


def by_validation_rows(context: Context) -> None:
    prepared = context.prepared.split_for(Settings(reduced_error=True))
    whole = jobs.with_status(
        "Growing the tree…",
        context.cache,
        grown_without_pruning,
        prepared,
        unpruned(context.settings),
    )
    kept = context.memo(Fit.kept_by_validation, whole)
    pruned = context.memo(cut, whole, kept.tobytes())
    before, after = (
        words.score(prepared.score(fit.predicted, prepared.validation), prepared.regression)
        for fit in (whole, pruned)
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        messages.say(
            f"We set aside {len(prepared.validation):,} training rows and grow a tree on the "
            "rest, with no depth limit. From the leaves up, we cut each split that does not help "
            f"on the rows set aside. That keeps {pruned.tree.n_leaves:,} of "
            f"{whole.tree.n_leaves:,} leaves, and the score on those rows goes from {before} to "
            f"{after}."
        )
        st.button("Use this tree", on_click=apply, kwargs={"reduced_error": True}, type="primary")
    left, right = halves()
    with left:
        show_cut_tree(context, whole, pruned, kept)
    with right:
        st.html(panels.heading("Its regions"))
        plane = regions_view.layout(context, whole, node := context.selected(pruned))
        regions_view.show(context, "prune_regions", pruned, plane, node, tree_view.BESIDE_TALL)
    regions_view.footer(context, plane, [pruned], mappable=True)


def by_resampling(context: Context) -> None:
    fit = context.fit
    trees = jobs.with_progress(
        "Refitting on resamples…", context.cache, resampled_trees, fit.prepared, fit.settings
    )
    st.markdown(
        f"We drew the training rows again, with replacement, {RESAMPLES} times, and grew a tree on "
        "each draw. Where the lines pile up the trees agree. Where they scatter, the boundary is "
        "an accident of the sample. Try a smaller max_depth."
        + f" Only each tree's first {LEAVES_KEPT} leaves are drawn."
        * (fit.tree.n_leaves > LEAVES_KEPT)
    )
    plane, height = regions_view.plane(context, fit), tree_view.BESIDE_TALL
    left, right = halves()
    with left:
        st.html(panels.heading("The first question"))
        figure = stability.roots_figure(trees)
        components.chart("roots", figure, "Root splits", "170px")
        tree_view.show(context, "stability_tree", fit, context.selected(fit))
    with right:
        st.html(panels.heading("The boundary"))
        figure = stability.boundaries_figure(trees, fit, plane, context.palette)
        components.chart("boundaries", figure, "Boundaries", height)
    regions_view.footer(context, plane, [fit], keys=False)


def whole_tree(context: Context) -> Fit:
    return fits.grow(context.cache, context.prepared, unpruned(context.settings))


def curve_of(whole: Fit, name: Any, values: tuple, progress: validation.Progress) -> Curve:
    return cross_validate(whole.prepared.training, whole.settings, name, np.array(values), progress)


def path_of(whole: Fit) -> validation.PruningPath:
    return pruning_path(whole.tree)


def grown_without_pruning(prepared: PreparedTable, settings: Settings) -> Fit:
    return Fit(prepared, settings, learn(prepared.training, settings))


def cut(whole: Fit, kept: bytes) -> Fit:
    return whole.cut(np.frombuffer(kept, bool))


def advise(context: Context, curve: Curve, name: str, use: Callable[[Any], None]) -> None:
    best, simplest = curve.settings[[curve.best, curve.simplest_good]]
    score = words.score(curve.validation[:, curve.best].mean(), context.prepared.regression)
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.say(
            f"Cross-validation scores best, {score}, at {name} = {best:g}. The simplest tree "
            f"within one standard error of that has {name} = {simplest:g}."
        )
        st.button(f"Use the best: {best:g}", "use_best", on_click=use, args=[best])
        label = f"Use the simplest: {simplest:g}"
        st.button(label, "use_simplest", on_click=use, args=[simplest], type="primary")


def apply(
    max_depth: int | None = None, ccp_alpha: float = 0.0, reduced_error: bool = False
) -> None:
    """One way of limiting the size, and no other: that is the tree that was scored."""
    choices.put_depth(max_depth)
    link.put("ccp_alpha", ccp_alpha or None)
    link.put("reduced_error", reduced_error or None)
    link.put("max_leaf_nodes", None)
    link.put("leaves", None)
    st.toast("Applied. Every page now uses this tree.")


def show_curve(
    context: Context, curve: Curve, name: str, height: str, at: int | None = None
) -> None:
    if name == "max_depth" and context.settings.max_depth in curve.settings:
        at = list(curve.settings).index(context.settings.max_depth)
    figure = curve_figure(curve, name, context.prepared.regression, at)
    components.chart("curve", figure, f"Score against {name}", height)
    st.caption("Five folds of the training rows, ± one standard deviation. Test rows play no part.")


def show_cut_tree(context: Context, whole: Fit, pruned: Fit, kept: np.ndarray) -> None:
    st.html(panels.heading("Pruned", pruned))
    tree_view.show(context, "prune_tree", whole, context.selected(whole), tree_view.TALL, kept=kept)


prune(current())
