"""A saved tree, kept as it was, on the table that is on show."""

from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.learn import Settings
from explorer.cart.tree import Tree
from explorer.data.hold_out import HoldOut
from explorer.export.saved.work import SavedWork, same_rows
from explorer.text.phrases import listed, quoted


def kept_fit(work: SavedWork, prepared: PreparedTable, settings: Settings) -> Fit:
    """On the rows that were saved it keeps its test rows. On others, all rows score it.

    ValueError says why it cannot be used on this table.
    """
    tree, prepared = _in_the_trees_codes(work.tree, prepared)
    if roles := same_rows(work, prepared):
        return Fit(replace(prepared, **roles), settings, tree)  # type: ignore[arg-type]
    rows = np.arange(len(prepared.sample.y))
    given = replace(prepared, train=rows, test=rows, is_given=True, hold_out=HoldOut(), units=None)
    return Fit(given, settings, tree)


def are_the_same(one: Tree, other: Tree) -> bool:
    names = "feature", "threshold", "n_children", "missing_branch", "n_samples"
    return (
        len(one.features) == len(other.features)
        and all(one.features[at] == other.features[at] for at in one.features_used())
        and np.array_equal(one.is_inner, other.is_inner)
        and all(np.array_equal(*(t.nodes[n][t.is_inner] for t in (one, other))) for n in names)
        and np.array_equal(one.listed, other.listed)
        and np.allclose(one.nodes["value"], other.nodes["value"], rtol=1e-12, atol=0)
    )


def _in_the_trees_codes(tree: Tree, prepared: PreparedTable) -> tuple[Tree, PreparedTable]:
    """Categories that are new to the tree are numbered after its own."""
    sample, features, columns = prepared.sample, [], []
    places = {(each.name, each.kind): at for at, each in enumerate(sample.features)}
    if lacking := [quoted(f.name) for f in tree.features if (f.name, f.kind) not in places]:
        raise ValueError(f"This table lacks {listed(lacking)}, or has another type there.")
    for own in tree.features:
        at = places[own.name, own.kind]
        new, values = sample.features[at], sample.X[:, at]
        codes = {
            name: code for code, name in enumerate(dict.fromkeys(own.categories + new.categories))
        }
        if own.kind == "category":
            recoded = np.array([*map(codes.get, new.categories), np.nan], float)
            values = recoded[np.nan_to_num(values, nan=-1).astype(int)]
        has_missing = own.has_missing or new.has_missing
        features.append(replace(own, categories=tuple(codes), has_missing=has_missing))
        columns.append(values)
    y = sample.y
    if (tree.classes is None) != prepared.regression:
        raise ValueError("This table's target is of another kind.")
    if tree.classes is not None and sample.classes is not None:
        known = {label: number for number, label in enumerate(tree.classes.tolist())}
        if strange := [quoted(label) for label in sample.classes.tolist() if label not in known]:
            raise ValueError(f"The tree has never met the class {listed(strange)}.")
        y = np.array([known[label] for label in sample.classes.tolist()], y.dtype)[y]
    X = np.array(columns).T
    sample = replace(sample, X=X, y=y, features=tuple(features), classes=tree.classes)
    return replace(tree, features=tuple(features)), replace(prepared, sample=sample)
