"""Controls with which a student makes up a split of one node."""

from dataclasses import replace

import numpy as np

from explorer.analysis.editing import by_hand
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival, rivals_at
from explorer.cart.tree import Node, Path, Split
from explorer.draw.scale import Scale
from explorer.pages import parts
from explorer.pages.parts import Parts, caption
from explorer.text import words
from explorer.visit.context import Context
from explorer.work import costs


def rivals(context: Context, fit: Fit, node: Node) -> list[Rival]:
    """Each feature's best split of the node."""
    needs = costs.of_a_fit(fit)
    return context.work(_rivals, fit, node.path, doing="Trying every split…", needs=needs)


def show(
    context: Context, fit: Fit, node: Node, index: int, from_best: bool = True
) -> tuple[Parts, Split | None]:
    """The controls, and the split of feature `index` that they describe, if they describe one.

    They start at the feature's best split, or without `from_best` where they give nothing away.
    """
    feature = fit.prepared.features[index]
    values = fit.prepared.sample.X[fit.training_rows(node), index]
    best = context.work(_best_in_two, fit, node.path, index)
    if feature.kind == "category":
        controls, split = _categories(context, index, values, best, from_best)
    elif picked := _threshold(context, index, values, best, from_best):
        controls, split = picked
    else:
        return caption("This feature has one value here, so it has no threshold to try."), None
    try:
        return controls, split if split is best else by_hand.with_missing_rule(split, fit, node)
    except ValueError as error:
        return [controls, caption(str(error))], None


def _categories(
    context: Context, index: int, values: np.ndarray, best: Split | None, from_best: bool
) -> tuple[Parts, Split]:
    each, switch = by_hand.multiway_split(index, values, context.settings), None
    if each.n_children > 2:
        usual = from_best and context.settings.categorical_splits == "multiway"
        is_on = context.choices.get("own_branches", bool, usual)
        switch = parts.switch("own_branches", "A branch for each", is_on)
        if is_on:
            return switch, each
    categories = context.prepared.features[index].categories
    codes = {str(categories[code]): code for code, _ in each.listed}
    first = {code for code, side in best.listed if side == 0} if best and from_best else None
    start = [name for name, code in codes.items() if code in first] if first else list(codes)[:1]
    chosen = [name for name in context.choices["own_group"] or start if name in codes]
    group = parts.select(
        "own_group",
        "In the first branch",
        parts.titled(codes),
        chosen,
        lambda names: {"own_group": names or [""]},
        wrap=False,
    )
    return [switch, group], by_hand.subset_split(index, {codes[name] for name in chosen}, values)


def _threshold(
    context: Context, index: int, values: np.ndarray, best: Split | None, from_best: bool
) -> tuple[Parts, Split] | None:
    splits = {split.threshold: split for split in by_hand.threshold_splits(index, values)}
    splits |= {best.threshold: best} if best else {}  # very many are thinned out
    if not (stops := sorted(splits)):
        return None
    if (chosen := context.choices["own_threshold"]) not in splits:
        chosen = best.threshold if from_best and best else stops[len(stops) // 2]
    feature = context.prepared.features[index]
    scale = Scale.of(feature, values)
    along = np.minimum(scale.place(np.array(stops)), scale.high)
    slider = parts.slider(
        "own_threshold",
        "Threshold",
        stops,
        chosen,
        titles=[
            "missing or not"
            if np.isinf(stop)
            else f"≤ {words.threshold_text(splits[stop], feature)}"
            for stop in stops
        ],
        places=((along - scale.low) / (scale.end - scale.low)).round(5),
        magnet=stops.index(best.threshold) if best else None,
    )
    return slider, splits[chosen]


def _rivals(fit: Fit, path: Path) -> list[Rival]:
    return rivals_at(fit, fit.tree.at(path))


def _best_in_two(fit: Fit, path: Path, index: int) -> Split | None:
    settings = replace(fit.settings, categorical_splits="binary")
    found = rivals_at(replace(fit, settings=settings), fit.tree.at(path), only=index)
    return found[0].stump.question if found else None
