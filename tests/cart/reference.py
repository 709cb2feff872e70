"""A slow search written from the definitions. It shares no code with the learner."""

import itertools
import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from pytest import approx

CLOSE = 1e-9


def shares(y):
    return [count / len(y) for count in Counter(y).values()]


def entropy(y):
    return -sum(p * math.log2(p) for p in shares(y))


IMPURITIES = {
    "gini": lambda y: 1 - sum(p * p for p in shares(y)),
    "entropy": entropy,
    "gain_ratio": entropy,
    "squared_error": lambda y: sum((v - sum(y) / len(y)) ** 2 for v in y) / len(y),
}


class Candidate(NamedTuple):
    children: list[list[int]]
    gain: float
    ratio: float


def random_table(seed, n_classes, n_rows=40, most_categories=5):
    """Columns with ties, gaps, categories and a twin. No classes means a numeric target."""
    rng = np.random.default_rng(seed)
    columns = {
        "few": rng.integers(0, 4, n_rows) * 1.0,
        "many": rng.normal(size=n_rows).round(1),
        "word": rng.choice(list("abcdefghijklmnopqrstuvwxyz"[:most_categories]), n_rows),
        "side": rng.choice(["left", "right"], n_rows),
    }
    X = pd.DataFrame(columns).mask(rng.random((n_rows, 4)) < rng.choice([0, 0.1, 0.4], 4))
    X["twin"] = -X["few"]
    y = rng.integers(0, n_classes or 5, n_rows)
    return X[rng.permutation(X.columns)], y if n_classes else y * 0.1


def partitions(values, rows, model):
    """Every way to divide the rows on one column. Numbers go by rising threshold."""
    missing = [row for row in rows if pd.isna(values[row])]
    present = [row for row in rows if row not in missing]
    distinct = sorted({values[row] for row in present})
    words = bool(distinct) and isinstance(distinct[0], str)
    multiway = words and model.categorical_splits == "multiway"
    if multiway:
        ways = [[[value] for value in distinct]]
    elif words:
        ways = [
            [[distinct[0], *others], set(distinct[1:]) - set(others)]
            for size in range(len(distinct))
            for others in itertools.combinations(distinct[1:], size)
        ]
    else:
        ways = [[distinct[:i], distinct[i:]] for i in range(1, len(distinct) + 1)]
    for way in ways:
        parts = [[row for row in present if values[row] in branch] for branch in way]
        if not missing:
            yield parts
            continue
        if model.missing == "majority":
            homes = [max(range(len(parts)), key=lambda branch: (len(parts[branch]), branch))]
        elif multiway:
            parts, homes = [*parts, []], [len(parts)]
        else:
            homes = [1, 0]
        for home in homes:
            yield [sorted(part + missing * (branch == home)) for branch, part in enumerate(parts)]


def best_candidates(values, y, rows, model, impurity):
    """One column's splits of the highest gain, in the order of the tie rule."""
    found, before = [], impurity([y[row] for row in rows])
    for parts in partitions(values, rows, model):
        if len(parts) > 1 and min(map(len, parts)) >= model.min_samples_leaf:
            after = sum(len(part) * impurity([y[row] for row in part]) for part in parts)
            gain = before - after / len(rows)
            bits = entropy([branch for branch, part in enumerate(parts) for _ in part])
            found.append(Candidate(parts, gain, gain / bits))
    best = max((candidate.gain for candidate in found), default=0)
    return [candidate for candidate in found if candidate.gain > best - CLOSE]


def check_tree(model, X, y, impurity=None):
    """Assert that every node holds the split, or is the leaf, that the definitions call for."""
    impurity = impurity or IMPURITIES[model.criterion]
    columns, y, leaves = [X[name].tolist() for name in X], y.tolist(), model.apply(X)
    waiting = [(model.tree, list(range(len(y))))]
    while waiting:
        node, rows = waiting.pop()
        targets = [y[row] for row in rows]
        assert node.n_samples == len(rows)
        assert node.impurity == approx(impurity(targets), abs=CLOSE)
        rivals = {}
        deep = node.depth == model.max_depth
        if len(set(targets)) > 1 and len(rows) >= model.min_samples_split and not deep:
            for feature, values in enumerate(columns):
                if found := best_candidates(values, y, rows, model, impurity):
                    rivals[feature] = found if X.dtypes.iloc[feature] == "str" else found[:1]
        assert node.is_leaf == (not rivals)
        if node.is_leaf:
            assert node.leaf_value == approx(_prediction(targets, model))
            continue
        children = [np.flatnonzero(child.holds(leaves)).tolist() for child in node.children]
        chosen = [c for c in rivals[node.feature_idx] if c.children == children]
        assert chosen, f"{node} is not its column's best split"
        assert node.gain == approx(chosen[0].gain, abs=CLOSE)
        _check_winner(node.feature_idx, chosen[0], rivals, model.criterion)
        waiting += zip(node.children, children, strict=True)


def _prediction(targets, model):
    if hasattr(model, "classes_"):
        return max(sorted(set(targets)), key=targets.count)
    return sum(targets) / len(targets)


def _check_winner(winner, chosen, rivals, criterion):
    """The winner beats every earlier column, and no later column beats it."""
    scores, score = {feature: found[0].gain for feature, found in rivals.items()}, chosen.gain
    if criterion == "gain_ratio":
        least = sum(scores.values()) / len(scores) - CLOSE
        assert chosen.gain > least
        # Subsets of equal gain may differ in ratio, and any of them may stand for its column.
        scores = {f: min(c.ratio for c in rivals[f]) for f in rivals if scores[f] > least}
        score = chosen.ratio
    for feature, rival in scores.items():
        assert rival < score + (-CLOSE if feature < winner else CLOSE)


def outline(model):
    """What a tree asks and predicts, in a form that `==` compares."""
    nodes = model.tree_.nodes
    asks = ["feature", "threshold", "n_children", "missing_branch", "n_samples"]
    return nodes[asks].tolist(), model.tree_.listed.tolist(), nodes["value"].round(9).tolist()
