"""How many leaves should the tree have?"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring import validation
from explorer.analysis.scoring.decision import decided
from explorer.analysis.scoring.folds import has_folds
from explorer.analysis.scoring.measures import MEASURES
from explorer.analysis.scoring.validation import Curve, Sizes, unpruned
from explorer.cart.tree import Path
from explorer.choices import between
from explorer.draw import panels
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, columns, html, row, say
from explorer.pages.prune import sentences as pruning_words
from explorer.pages.prune.charts import curve_figure
from explorer.pages.shared import regions_view, tree_view
from explorer.text import holding_out
from explorer.text.phrases import leaves
from explorer.visit import edits, pruning
from explorer.visit.context import Context
from explorer.visit.visit import Action, Visit

WAYS = {"alpha": "cost-complexity", "depth": "depth", "reduced_error": "reduced error"}
YOURS = 0  # the slider's stop for the current tree, if pruning gives no such tree
HINT = "Click any question to prune the tree there."
CURVE_HEIGHT = "max(225px, 29vh)"


class Offer(NamedTuple):
    """A tree on show, and the setting that would make it the current tree."""

    fit: Fit
    setting: tuple[str, float] | None = None  # None if it is the current tree


def page(context: Context) -> Parts:
    way = parts.chosen(context.choices, "view", WAYS, "alpha")
    ways = parts.options("view", "Choose a size by", WAYS, way, look="radios")
    top = [
        parts.question("How many leaves should the tree have?"),
        row(ways, caption(pruning_words.HOW[way]), key="ways"),
    ]
    if way == "reduced_error":
        return top, by_validation_rows(context)
    if not has_folds(context.prepared):
        too_few = "There are too few training rows, or groups of them, to cross-validate."
        return top, parts.alert("info", too_few), beside_regions(context, Offer(context.fit))
    sizes = pruning.sizes(context, "max_depth" if way == "depth" else "ccp_alpha")
    curve = pruning.curve(context, sizes, context.choices["prune_by"] or context.goal.measure)
    slider, offer = leaves_slider(context, sizes, curve)
    return top, advice(context, sizes, curve), slider, with_curve(context, offer, sizes, curve)


def leaves_slider(context: Context, sizes: Sizes, curve: Curve) -> tuple[Parts, Offer]:
    n_leaves, own = sizes.n_leaves.tolist(), context.fit.tree.n_leaves
    titles = {
        n: f"{n:,} ({pruning_words.setting_text(sizes, value)})"
        for n, value in zip(n_leaves, sizes.values, strict=True)
    }
    if own not in titles or offer_at(context, sizes, own).setting:
        titles[YOURS] = f"{own:,} (yours)"
    usual = YOURS if YOURS in titles else own
    if context.choices["view"] and usual == YOURS:  # such a link asks for a pruned tree
        usual = n_leaves[curve.simplest_good]
    stop = context.choices.get("leaves", int, usual)
    if stop not in titles:
        stop = min(n_leaves, key=lambda n: abs(n - (stop or own)))
    stops = sorted(titles, key=lambda n: n or own)
    slider = parts.slider("leaves", "Leaves", stops, stop, titles=[titles[n] for n in stops])
    return slider if len(stops) > 1 else None, offer_at(context, sizes, stop)


def offer_at(context: Context, sizes: Sizes, stop: int) -> Offer:
    if stop == YOURS:
        return Offer(context.fit)
    step = int(np.searchsorted(sizes.n_leaves, stop))
    fit = context.work(Sizes.at, sizes, step)
    return offer_of(context, fit, sizes.limit, sizes.values[step])


def offer_of(context: Context, fit: Fit, name: str, value: float) -> Offer:
    if not context.fit.by_hand and validation.are_alike(fit.tree, context.fit.tree):
        return Offer(context.fit)
    return Offer(context.work(decided, fit, context.goal), (name, value))


def by_validation_rows(context: Context) -> Parts:
    settings = unpruned(context.settings)
    pruned = context.grow(context.prepared, replace(settings, reduced_error=True))
    whole = context.grow(pruned.prepared, settings)
    offer = offer_of(context, pruned, "reduced_error", True)
    return say(pruning_words.reduced_error(whole, pruned, context.goal)), beside_regions(
        context, offer
    )


def advice(context: Context, sizes: Sizes, curve: Curve) -> Parts:
    suggestions = {curve.best: "best", curve.simplest_good: "simplest"}
    buttons = [
        button(
            f"use_{name}",
            f"Use {leaves(sizes.n_leaves[step])}",
            pruning.using(sizes.limit, sizes.values[step]),
            "primary" * (name == "simplest"),
        )
        for step, name in sorted(suggestions.items())
        if offer_at(context, sizes, sizes.n_leaves[step]).setting
    ]
    titles = {name: f"Choose by {title}" for name, title in MEASURES.items()}
    measure = parts.select(
        "prune_by", "Choose by", titles, curve.measure, label_visibility="collapsed", width=230
    )
    is_in_use = not any(each.key == "use_simplest" for each in buttons)
    sentence = say(*pruning_words.advice(sizes, curve, is_in_use))
    return row(sentence, buttons, None if context.prepared.regression else measure, key="advice")


def with_curve(context: Context, offer: Offer, sizes: Sizes, curve: Curve) -> Parts:
    n_leaves = sizes.n_leaves.tolist()

    def pick(step: int) -> Action:
        return {"leaves": n_leaves[between(0, len(n_leaves) - 1)(step)]}

    figure = curve_figure(sizes, curve, offer.fit.tree.n_leaves)
    label, folds = "Score against the number of leaves", holding_out.folds(context.problem.hold_out)
    return [
        beside_regions(context, offer, parts.chart("curve", figure, label, CURVE_HEIGHT, pick)),
        caption(
            f"Unseen rows are those of cross-validation: {folds}. The band is ± one standard "
            "error. Test rows play no part."
        ),
    ]


def beside_regions(context: Context, offer: Offer, above_regions: Parts = None) -> Parts:
    fit, node = offer.fit, context.selected(offer.fit)
    layout = regions_view.layout(context, fit, node)
    height = parts.HALF_SCREEN if above_regions else tree_view.TALL.beside
    regions = regions_view.show(context, "prune_regions", fit, layout, node, height)
    heading = panels.heading("Not in use yet" if offer.setting else "Your tree", fit, context.goal)
    tree = tree_view.show(context, "prune_tree", fit, node, tree_view.TALL, hint=HINT)
    use = (
        button("use_tree", "Use this tree", pruning.using(*offer.setting), "primary")
        if offer.setting
        else None
    )
    return [
        columns(
            [html(heading, "prune_heading"), tree, row(use, at_the_node(context, offer))],
            [above_regions or html(panels.heading("Its regions")), regions],
        ),
        regions_view.footer(context, layout, [fit], mappable=True),
    ]


def at_the_node(context: Context, offer: Offer) -> Parts:
    if not (node := context.selected(offer.fit)):
        return None
    cuts = () if offer.setting else edits.pruned_paths(context.choices)
    if node.path in cuts:
        return button("grow_back", "Grow it back", edits.growing_back(context.choices, node.path))
    if node.is_leaf:
        return caption(HINT)
    if len(cuts) >= edits.MOST_PRUNED:
        return caption(f"A tree can be pruned by clicks at {edits.MOST_PRUNED} nodes at most.")
    return button("prune_here", "Prune here", partial(prune_here, offer.setting, node.path))


def prune_here(setting: tuple[str, float] | None, path: Path, visit: Visit) -> None:
    if setting:
        visit.change(pruning.using(*setting))
    visit.change({**edits.pruning_at(visit.choices, path), "leaves": YOURS})
