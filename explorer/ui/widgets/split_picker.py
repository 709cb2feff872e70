"""Controls with which a student makes up a split of one node."""

import numpy as np
import streamlit as st

from explorer.analysis import by_hand
from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Split
from explorer.text import words
from explorer.ui.state.context import Context
from explorer.ui.widgets import controls, messages


def show(context: Context, fit: Fit, node: Node, index: int, key: str) -> Split | None:
    """The split of feature `index` that the controls describe, if they describe one."""
    feature, sample = fit.prepared.features[index], fit.prepared.sample
    rows = fit.training_rows(node)
    values = sample.X[rows, index]
    # A control starts afresh whenever it speaks of other rows or another feature.
    key = f"{key}_{hash((context.problem, node.path, len(rows), index))}"
    if feature.kind == "category":
        present = np.unique(values[~np.isnan(values)]).astype(int).tolist()
        titles = controls.titled(str(feature.categories[code]) for code in present)
        codes = dict(zip(titles.values(), present, strict=True))
        left = st.multiselect("Send left", list(codes), list(codes)[:1], key=key, wrap=False)
        split = by_hand.subset_split(index, [codes[title] for title in left], values)
    else:
        splits = by_hand.threshold_splits(index, values)
        labels = {f"≤ {words.threshold_text(split, feature)}": split for split in splits}
        if not labels:
            messages.caption("This feature has one value here, so it has no threshold to try.")
            return None
        chosen = next(iter(labels))
        if len(labels) > 1:
            middle = list(labels)[len(labels) // 2]
            chosen = st.select_slider("Threshold", list(labels), middle, key=key)
        split = labels[chosen]
    try:
        return by_hand.with_missing_rule(split, fit, node)
    except ValueError as error:
        messages.caption(str(error))
        return None
