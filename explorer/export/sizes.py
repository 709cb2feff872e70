"""The most memory, in bytes, that making a download and encoding it will take.

The factors are measured. A text is counted each time that the file repeats it.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Tree
from explorer.data.limits import MEGABYTE
from explorer.draw.score_tables import MOST_LEAVES
from explorer.draw.tree.folding import drawn_nodes, top_splits
from explorer.draw.tree.image import MOST_LEVELS, MOST_SPLITS, png_pixels
from explorer.export.spreadsheet import CSV_PIECE, written_bytes
from explorer.text.phrases import LONGEST_NAME
from explorer.text.words import LONGEST_EXACT

_FIXED = 4 * MEGABYTE


def for_table(file_name: str, table: pd.DataFrame) -> int:
    if file_name.endswith(".xlsx"):  # a workbook holds each text once
        text = sum(written_bytes(cells.drop_duplicates()).sum() for _, cells in table.items())
        return int(_FIXED + 280 * table.size + 16 * text)
    text = sum(written_bytes(cells).sum() for _, cells in table.items())
    return int(_FIXED + 20 * min(text, CSV_PIECE) + 24 * len(table) + 1.15 * text)


def for_tree(file_name: str, fit: Fit) -> int:
    tree, rows, nodes = fit.tree, len(fit.prepared.sample.y), len(fit.tree.nodes)
    if file_name.endswith(".txt"):  # by `rules_file`
        conditions = _condition_bytes(tree, LONGEST_EXACT)
        size = 1.15 * conditions.sum() + 20 * np.count_nonzero(conditions) + 150 * nodes
    elif file_name.endswith(".svg"):
        size = _picture(tree)
    elif file_name.endswith(".png"):
        size = _picture(tree) + 9 * png_pixels(tree)
    elif file_name.endswith(".dot"):
        size = 400 * _width(fit) * nodes
    elif file_name.endswith(".html"):  # its rules name at most six categories
        rules = _condition_bytes(tree, LONGEST_NAME).clip(max=8 * LONGEST_NAME).sum(axis=1)
        size = 3 * _width(fit) * np.sort(rules)[-MOST_LEAVES:].sum()
        size += _picture(tree) + 200 * rows + 16 * tree.stats.shape[1] * len(fit.prepared.test)
    elif file_name.startswith("sklearn"):
        size = 2.2 * _width(fit) * _script_bytes(fit) + 100 * rows
    elif file_name.endswith(".sql"):
        size = 4 * _width(fit) * _code_bytes(tree, 1) + 24 * rows
    else:  # where gaps are shared, each branch also lists the categories of all
        size = 2.5 * _width(fit) * _code_bytes(tree, 3 if tree.fractional else 1) + 24 * rows
    return int(_FIXED + 150 * len(tree.listed) + size)


def _picture(tree: Tree) -> int:
    drawn = len(drawn_nodes(tree, set(top_splits(tree, MOST_SPLITS, MOST_LEVELS)), ()))
    return drawn * (35_000 + 400 * tree.stats.shape[1]) + 300 * len(tree.nodes)


def _labels(tree: Tree) -> list[object]:
    return [] if tree.classes is None else tree.classes.tolist()


def _width(fit: Fit) -> int:
    """One emoji makes each character of a string take four bytes."""
    texts = [text for feature in fit.tree.features for text in (feature.name, *feature.categories)]
    texts += [*_labels(fit.tree), fit.prepared.target]
    return 4 if any(not t.isascii() and max(t) > "\uffff" for t in map(str, texts)) else 2


def _lengths(texts: Iterable[object], longest: int | None = None) -> np.ndarray:
    """Of each text with its quotes, its escapes and a comma."""
    cut = (str(text)[:longest] for text in texts)
    return np.array([len(repr(text).encode()) + 5 * text.count("'") + 2 for text in cut], int)


def _named_bytes(tree: Tree, longest: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """For each node, the categories that its branch names as let in, and as kept out."""
    let_in, kept_out = np.zeros((2, len(tree.nodes)), int)
    lengths = [_lengths(feature.categories, longest) for feature in tree.features]
    for node in tree.nodes[tree.is_inner & (tree.nodes["n_listed"] > 0)]:
        codes, branches = tree.listed[node["first_listed"] :][: node["n_listed"]].T
        first, rest = node["first_child"], node["unlisted_branch"]
        named = lengths[node["feature"]][codes] * (branches != rest)
        np.add.at(let_in, first + branches, named)
        if rest >= 0:
            kept_out[first + rest] = named.sum()
    return let_in, kept_out


def _condition_bytes(tree: Tree, longest: int) -> np.ndarray:
    """For each leaf and each feature that the tree uses."""
    used = sorted(tree.features_used())
    features = [tree.features[index] for index in used]
    asked = np.searchsorted(used, tree.nodes["feature"][tree.nodes["parent"][1:]])

    def on_the_way(steps: np.ndarray, start: float, combine: np.ufunc) -> np.ndarray:
        values = np.full((len(steps), len(used)), start, np.float32)
        values[np.arange(1, len(steps)), asked] = steps[1:]
        return tree.passed_down(values, combine)[~tree.is_inner]

    let_in, kept_out = _named_bytes(tree, longest)
    fewest_in = on_the_way(np.where(let_in, let_in, np.inf), np.inf, np.minimum)
    all_out = on_the_way(kept_out + 1, 0, np.add)  # 0 if the leaf's rule lacks the feature
    total = np.array([_lengths(f.categories, longest).sum() for f in features], np.float32)
    # A rule names those let in or those kept out, whichever are the fewer.
    named = np.where(fewest_in < np.inf, fewest_in, np.minimum(all_out, total - all_out).clip(0))
    named += _lengths((feature.name for feature in features), longest) + 40
    return named * (all_out > 0)


def _script_bytes(fit: Fit) -> int:
    sample = fit.prepared.sample
    text = (20 if sample.classes is None else 4) * len(sample.y) + _lengths(_labels(fit.tree)).sum()
    for feature, values in zip(sample.features, sample.X.T, strict=True):
        lengths, known = _lengths(feature.categories), values[~np.isnan(values)]
        text += 4 * len(feature.name) + (4 * lengths + 100).sum() + 6 * (len(values) - len(known))
        if feature.kind == "category":
            text += lengths[known.astype(int)].sum()
        else:
            step = 1 + len(known) // 100
            cells = step * sum(len(repr(value)) + 2 for value in known[::step].tolist())
            text += 30 * len(known) if feature.kind == "date" else cells
    return text


def _code_bytes(tree: Tree, listings: int) -> int:
    """Of the SQL or the Python function."""
    used, labels = [tree.features[i] for i in tree.features_used()], _lengths(_labels(tree))
    text = sum(500 + 12 * len(f.name.encode()) + _lengths(f.categories).sum() for f in used)
    text += 100 * len(tree.nodes) + listings * _named_bytes(tree)[0].sum()
    if tree.fractional:
        return text + 4 * tree.stats.size + 60 * len(labels) ** 2 + labels.sum()
    if len(labels):
        text += labels[tree.nodes["value"][~tree.is_inner].astype(int)].sum()
    return text
