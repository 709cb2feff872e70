"""Controls with which a student makes up a split of one node."""

from dataclasses import replace

import numpy as np
import streamlit as st

from explorer.analysis.editing import by_hand
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import rivals_at
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Path, Split
from explorer.draw.scale import Scale
from explorer.text import words
from explorer.ui.state.context import Context
from explorer.ui.widgets import components, controls, messages


def show(
    context: Context, fit: Fit, node: Node, index: int, key: str, from_best: bool = True
) -> Split | None:
    """The split of feature `index` that the controls describe, if they describe one.

    They start at the feature's best split, or without `from_best` where they give nothing away.
    """
    feature, rows = fit.prepared.features[index], fit.training_rows(node)
    values = fit.prepared.sample.X[rows, index]
    # A control starts afresh whenever it speaks of other rows or another feature.
    key = f"{key}_{hash((context.problem, node.path, len(rows), index))}"
    best = context.memo(_best_in_two, fit, node.path, index)
    split: Split | None
    if feature.kind == "category":
        each = by_hand.multiway_split(index, values, fit.settings)
        usual = from_best and fit.settings.categorical_splits == "multiway"
        if each.n_children > 2 and st.toggle("A branch for each", usual, f"{key}_each"):
            split = each
        else:
            split = _subset(feature, index, values, best if from_best else None, key)
    elif not (split := _threshold(feature, index, values, best, from_best, key)):
        messages.caption("This feature has one value here, so it has no threshold to try.")
        return None
    try:
        return split if split is best else by_hand.with_missing_rule(split, fit, node)
    except ValueError as error:
        messages.caption(str(error))
        return None


def _subset(
    feature: Feature, index: int, values: np.ndarray, start: Split | None, key: str
) -> Split:
    present = np.unique(values[~np.isnan(values)]).astype(int).tolist()
    titles = controls.titled(str(feature.categories[code]) for code in present)
    codes = dict(zip(titles.values(), present, strict=True))
    first = {code for code, branch in start.listed if branch == 0} if start else present[:1]
    usual = [title for title, code in codes.items() if code in first]
    chosen = st.multiselect("In the first branch", list(codes), usual, key=key, wrap=False)
    return by_hand.subset_split(index, {codes[title] for title in chosen}, values)


def _threshold(
    feature: Feature, index: int, values: np.ndarray, best: Split | None, from_best: bool, key: str
) -> Split | None:
    by_threshold = {split.threshold: split for split in by_hand.threshold_splits(index, values)}
    by_threshold |= {best.threshold: best} if best else {}  # very many are thinned out
    if not (splits := [by_threshold[threshold] for threshold in sorted(by_threshold)]):
        return None
    scale, best_at = Scale.of(feature, values), splits.index(best) if best else None
    along = np.minimum(scale.place(np.array([split.threshold for split in splits])), scale.high)
    key += f"_{hash(tuple(by_threshold))}"
    at = st.session_state.get(key, {}).get("index")
    if at not in range(len(splits)):
        at = best_at if from_best and best_at is not None else len(splits) // 2
    data = {
        "places": ((along - scale.low) / (scale.end - scale.low)).tolist(),
        "labels": [
            "missing or not" if np.isinf(s.threshold) else f"≤ {words.threshold_text(s, feature)}"
            for s in splits
        ],
        "best": best_at,
        "index": at,
    }
    components.mount("threshold", key, data, index=lambda _: None)
    return splits[at]


def _best_in_two(fit: Fit, path: Path, index: int) -> Split | None:
    settings = replace(fit.settings, categorical_splits="binary")
    rivals = rivals_at(replace(fit, settings=settings), fit.tree.at(path), only=index)
    return rivals[0].stump.question if rivals else None
