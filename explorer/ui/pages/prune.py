"""How many leaves should the tree have?"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring import validation
from explorer.analysis.scoring.decision import decided
from explorer.analysis.scoring.measures import MEASURES
from explorer.analysis.scoring.validation import Curve, Limit, Sizes, unpruned
from explorer.draw import panels
from explorer.draw.charts.curves import curve_figure
from explorer.text import pruning as pruning_words
from explorer.text.pruning import leaves
from explorer.ui.compute import fits, pruning
from explorer.ui.state import edits, link
from explorer.ui.state.context import Context, current
from explorer.ui.views import intro, live, regions_view, tree_view
from explorer.ui.widgets import components, controls, messages
from explorer.ui.widgets.layout import halves

VIEWS = {"alpha": "Weakest splits first", "depth": "By depth", "reduced_error": "Reduced error"}
YOURS = 0  # the slider's stop for the current tree, if pruning gives no such tree
CURVE_HEIGHT = "max(225px, 29vh)"


class Offer(NamedTuple):
    """A tree on show, and the setting that would make it the current tree."""

    fit: Fit
    setting: tuple[str, float] | None = None  # None if it is the current tree


def prune(context: Context) -> None:
    if link.get("view", str, None) == "stability":  # saved links name this view, of twenty trees
        link.put("trees", 20)
        link.move_view("Forest", "members")
        st.switch_page(Path(__file__).with_name("forest.py"))
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        intro.heading("How many leaves should the tree have?")
        view = controls.tabs("view", VIEWS)
    if view == "reduced_error":
        by_validation_rows(context)
    elif not pruning.can_cross_validate(context):
        st.info(f"Cross-validation needs at least {pruning.FEWEST_ROWS} training rows.")
        show_beside_regions(context, Offer(context.fit))
    elif view == "depth":
        sizes, curve = advise(context, "max_depth")
        live.follow_depth(context)
        show_with_curve(context, Offer(context.fit), sizes, curve)
    else:
        by_weakest_splits(context)


def by_weakest_splits(context: Context) -> None:
    sizes, curve = advise(context, "ccp_alpha")
    n_leaves, own = sizes.n_leaves.tolist(), context.fit.tree.n_leaves
    stops = {n: f"{n:,}" for n in n_leaves}
    if own not in stops or offer_at(context, sizes, own).setting:
        stops[YOURS] = f"{own:,} (yours)"
    usual = YOURS if YOURS in stops else own
    if link.get("view", str, None) and usual == YOURS:  # such a link asks for a pruned tree
        usual = n_leaves[curve.simplest_good]
    stop = link.get("leaves", link.between(YOURS), usual)
    if stop not in stops:
        stop = min(n_leaves, key=lambda n: abs(n - (stop or own)))
    if len(stops) > 1:
        in_order = dict(sorted(stops.items(), key=lambda item: item[0] or own))
        options = controls.listing(in_order)
        advice = "A tree with no depth limit loses its splits, the least useful first (ccp_alpha)."
        controls.bound(st.select_slider, "leaves", "Leaves", stop, **options, help=advice)
        live.follow(context, "leaves", list(in_order), stop)
    show_leaves(context, sizes, curve, stop)


def show_leaves(context: Context, sizes: Sizes, curve: Curve, stop: int) -> None:
    """All that depends on the slider."""
    show_with_curve(context, offer_at(context, sizes, stop), sizes, curve)


def offer_at(context: Context, sizes: Sizes, stop: int) -> Offer:
    if stop == YOURS:
        return Offer(context.fit)
    step = int(np.searchsorted(sizes.n_leaves, stop))
    fit = context.memo(Sizes.at, sizes, step)
    return offer_of(context, fit, sizes.limit, sizes.values[step])


def offer_of(context: Context, fit: Fit, name: str, value: float) -> Offer:
    if not context.fit.by_hand and validation.are_alike(fit.tree, context.fit.tree):
        return Offer(context.fit)
    return Offer(context.memo(decided, fit, context.goal), (name, value))


def by_validation_rows(context: Context) -> None:
    settings = unpruned(context.settings)
    pruned = fits.grow(context.cache, context.prepared, replace(settings, reduced_error=True))
    whole = fits.grow(context.cache, pruned.prepared, settings)
    messages.say(pruning_words.reduced_error(whole, pruned, context.goal))
    show_beside_regions(context, offer_of(context, pruned, "reduced_error", True))


def advise(context: Context, limit: Limit) -> tuple[Sizes, Curve]:
    with st.container(key="advice", horizontal=True, vertical_alignment="center"):
        measure = link.get("prune_by", link.one_of(MEASURES), context.goal.measure)
        sizes = pruning.sizes(context, limit)
        curve = pruning.curve(context, sizes, measure)
        messages.say(*pruning_words.advice(sizes, curve))
        suggestions = {curve.best: "best", curve.simplest_good: "simplest"}
        for step, name in sorted(suggestions.items()):
            st.button(
                f"Use {leaves(sizes.n_leaves[step])}",
                f"use_{name}",
                on_click=use,
                args=[limit, sizes.values[step]],
                type="primary" if name == "simplest" else "secondary",
            )
        if not context.prepared.regression:
            titles = {name: f"Choose by {title}" for name, title in MEASURES.items()}
            options = {"label_visibility": "collapsed", "width": 230}
            controls.choice(st.selectbox, "prune_by", "Choose by", titles, measure, **options)
    return sizes, curve


def use(name: str, value: float) -> None:
    pruning.use(name, value)
    st.toast("Every page now uses this tree.")


def show_with_curve(context: Context, offer: Offer, sizes: Sizes, curve: Curve) -> None:
    n_leaves, by_depth = sizes.n_leaves.tolist(), sizes.limit == "max_depth"

    def pick(step: int) -> None:
        if 0 <= step < len(n_leaves):  # the curve may have changed since the click
            link.put("leaves", n_leaves[step])

    left, right = halves()
    with left:
        show_tree(context, offer)
    with right:
        figure = curve_figure(sizes, curve, offer.fit.tree.n_leaves)
        label = "Score against the number of leaves"
        components.chart("curve", figure, label, CURVE_HEIGHT, None if by_depth else pick)
    show_regions(context, offer.fit, right, components.HALF_SCREEN)
    st.caption(
        "Unseen rows are those of cross-validation: each fifth of the training rows in turn scores "
        "a tree grown on the rest. The band is ± one standard error. Test rows play no part."
    )


def show_beside_regions(context: Context, offer: Offer) -> None:
    left, right = halves()
    with left:
        show_tree(context, offer)
    with right:
        st.html(panels.heading("Its regions"))
    show_regions(context, offer.fit, right, tree_view.BESIDE_TALL)


def show_regions(context: Context, fit: Fit, column: DeltaGenerator, height: str) -> None:
    node = context.selected(fit)
    layout = regions_view.layout(context, fit, node)
    with column:
        regions_view.show(context, "prune_regions", fit, layout, node, height)
    regions_view.footer(context, layout, [fit], mappable=True)


def show_tree(context: Context, offer: Offer) -> None:
    fit, node = offer.fit, context.selected(offer.fit)
    components.html(
        "prune_heading", panels.heading("Not in use yet" if offer.setting else "Your tree", fit)
    )
    hint = "Click any question to prune the tree there."
    tree_view.show(context, "prune_tree", fit, node, tree_view.TALL, hint=hint)
    with st.container(horizontal=True, vertical_alignment="center"):
        if offer.setting:
            st.button("Use this tree", "use_tree", on_click=use, args=offer.setting, type="primary")
        if node is None:
            return
        if not offer.setting and node.path in edits.pruned_paths():
            st.button("Grow it back", "grow_back", on_click=edits.grow_back, args=[node.path])
        elif node.is_leaf:
            st.caption(hint)
        elif not offer.setting and len(edits.pruned_paths()) >= edits.MOST_PRUNED:
            st.caption(f"A tree can be pruned by clicks at {edits.MOST_PRUNED} nodes at most.")
        else:
            cut = partial(prune_here, offer.setting, node.path)
            st.button("Prune here", "prune_here", on_click=cut, icon=":material/content_cut:")


def prune_here(setting: tuple[str, float] | None, path: tuple[int, ...]) -> None:
    if setting:
        pruning.use(*setting)
    edits.prune_at(path)
    link.put("leaves", YOURS)


prune(current())
