"""How to notice that a file's cells were misread before exported code got them."""

import io
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.cart.features import Feature
from explorer.cart.tree import Tree
from explorer.data.column_format import ColumnFormat
from explorer.export.branches import inner_nodes


class Misreading(NamedTuple):
    test: str  # on the number {0}, in words that Python and SQL share
    remedy: str


def misreading_of(values: np.ndarray, column: ColumnFormat) -> Misreading | None:
    """`values` are the column's in the training table. None of them passes the test."""
    sizes = np.abs(values[~np.isnan(values)])
    is_whole = not (sizes % 1).any()
    if is_whole and column.decimal == "," and any("." in each for each in column.examples):
        return Misreading("{0} != round({0})", "Its point marks thousands: load it as text.")
    if not is_whole and column.holds_fractions and sizes.max() <= 1:
        return Misreading("abs({0}) > 1.5", "The tree learned fractions: give 25% as 0.25.")
    if column.units == ("%",) and not ((sizes > 0) & (sizes < 1)).any():
        test = "abs({0}) > 0 and abs({0}) < 1"
        return Misreading(test, "The tree learned percentages: give 25% as 25.")
    return None


def telltales(values: np.ndarray) -> list[float]:
    """Made-up values that `misreading_of` cannot tell from these."""
    sizes = np.abs(values[~np.isnan(values)])
    has = ((sizes > 0) & (sizes < 1)).any(), (sizes[sizes > 1] % 1).any(), (sizes > 1).any()
    return [value * bool(is_there) for value, is_there in zip((0.5, 1.5, 2.0), has, strict=True)]


def lost_by_pandas(feature: Feature, column: ColumnFormat, tree: Tree | None) -> list[str]:
    """The categories that `pandas.read_csv` takes for gaps in some spelling, such as "None".

    One that the tree sends the way of a gap anyway is given as "".
    """
    meanings = {each: each for each in feature.categories} | dict(column.spellings)
    written = pd.Series(list(meanings), name="cell")
    read = pd.read_csv(io.StringIO(written.to_csv(quoting=1)), dtype=str)["cell"]
    lost = [meanings[each] for each in written[read.isna()]]
    lost = [each for each in lost if each in feature.categories]  # not only in rows with no target
    return ["" if tree and _goes_like_a_gap(tree, feature, each) else each for each in lost]


def _goes_like_a_gap(tree: Tree, feature: Feature, category: str) -> bool:
    code, index = feature.categories.index(category), tree.features.index(feature)
    splits = [node.question for node in inner_nodes(tree) if node.question.feature == index]
    return all(dict(s.listed).get(code, s.unlisted_branch) == s.missing_branch for s in splits)
