"""A slow search written from the definitions. It shares no code with the learner's search."""

import itertools
import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from pytest import approx

from explorer.cart.features import encode

CLOSE = 1e-9


def class_weights(y, weights=None):
    totals = Counter()
    for label, weight in zip(y, [1] * len(y) if weights is None else weights, strict=True):
        totals[label] += weight
    return totals


def shares(y, weights=None):
    totals = class_weights(y, weights)
    return [total / totals.total() for total in totals.values() if total]


def entropy(y, weights=None):
    return -sum(p * math.log2(p) for p in shares(y, weights))


def variance(y, weights=None):
    return np.average((np.array(y) - np.average(y, weights=weights)) ** 2, weights=weights)


def mean_distance(y, weights, centre):
    return np.average(np.abs(np.array(y) - centre), weights=weights)


IMPURITIES = {
    "gini": lambda y, weights=None: 1 - sum(p * p for p in shares(y, weights)),
    "entropy": entropy,
    "gain_ratio": entropy,
    "misclassification": lambda y, weights=None: 1 - max(shares(y, weights)),
    "squared_error": variance,
    "absolute_error": lambda y, weights=None: min(mean_distance(y, weights, v) for v in set(y)),
}


class Candidate(NamedTuple):
    children: list[dict[int, float]]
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


class Reference:
    """Below, `rows` maps each row of a node to the fraction of it that is there."""

    def __init__(self, model, y, weights):
        self.model, self.y, self.weights = model, y, weights

    def weigh(self, rows):
        return [self.weights[row] * fraction for row, fraction in rows.items()]

    def weight(self, rows):
        return sum(self.weigh(rows))

    def total_impurity(self, rows):
        impurity = IMPURITIES[self.model.criterion]
        return self.weight(rows) * impurity([self.y[row] for row in rows], self.weigh(rows))

    def partitions(self, values, rows):
        """Every way to divide the rows on one column. Numbers go by rising threshold."""
        missing = {row: part for row, part in rows.items() if pd.isna(values[row])}
        present = {row: part for row, part in rows.items() if row not in missing}
        distinct = sorted({values[row] for row in present})
        words = bool(distinct) and isinstance(distinct[0], str)
        multiway = words and self.model.categorical_splits == "multiway"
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
            parts = [{r: f for r, f in present.items() if values[r] in branch} for branch in way]
            if not missing or self.model.missing == "fractional":
                yield parts
                continue
            if self.model.missing == "majority":
                homes = [max((round(self.weight(part), 9), i) for i, part in enumerate(parts))[1]]
            elif multiway:
                parts, homes = [*parts, {}], [len(parts)]
            else:
                homes = [1, 0]
            for home in homes:
                yield [part | missing if i == home else part for i, part in enumerate(parts)]

    def is_large(self, rows):
        least_weight = self.model.min_weight_fraction_leaf * sum(self.weights)
        enough_rows = sum(rows.values()) > self.model.min_samples_leaf - CLOSE
        return enough_rows and self.weight(rows) > least_weight - CLOSE

    def best_candidates(self, values, rows):
        """One column's splits of the highest gain, in the order of the tie rule."""
        found = []
        for parts in self.partitions(values, rows):
            if len(parts) < 2 or not all(map(self.is_large, parts)):
                continue
            placed = {row: rows[row] for part in parts for row in part}
            shared = {row: rows[row] for row in rows if row not in placed}
            after = sum(map(self.total_impurity, parts))
            gain = (self.total_impurity(placed) - after) / self.weight(rows)
            bits = entropy(range(len(parts) + 1), [*map(self.weight, [*parts, shared])])
            children = [
                part | {r: f * self.weight(part) / self.weight(placed) for r, f in shared.items()}
                for part in parts
            ]
            found.append(Candidate(children, gain, gain / bits))
        best = max((candidate.gain for candidate in found), default=0)
        return [candidate for candidate in found if candidate.gain > best - CLOSE]

    def check_value(self, node, rows):
        y, weights = [self.y[row] for row in rows], self.weigh(rows)
        if hasattr(self.model, "classes_"):
            totals = class_weights(y, weights)
            assert node.leaf_value == max(sorted(totals), key=lambda k: round(totals[k], 9))
        elif self.model.criterion == "absolute_error":
            medians = [v for v in y if mean_distance(y, weights, v) < node.impurity + CLOSE]
            assert node.leaf_value == approx((min(medians) + max(medians)) / 2)
        else:
            assert node.leaf_value == approx(np.average(y, weights=weights))


def check_tree(model, X, y, weights=None):
    """Assert that every node holds the split, or is the leaf, that the definitions call for."""
    weights = [1] * len(y) if weights is None else weights.tolist()
    reference, encoded = Reference(model, y.tolist(), weights), encode(X, model.tree_.features)
    columns = [X[name].tolist() for name in X]
    waiting = [(model.tree, {row: 1 for row, weight in enumerate(weights) if weight})]
    while waiting:
        node, rows = waiting.pop()
        assert (node.n_samples, node.weight) == (len(rows), approx(reference.weight(rows)))
        assert node.impurity == approx(reference.total_impurity(rows) / node.weight, abs=CLOSE)
        rivals, is_mixed = {}, len({y[row] for row in rows}) > 1
        is_large = sum(rows.values()) > model.min_samples_split - CLOSE
        if is_mixed and is_large and node.depth != model.max_depth:
            for feature, values in enumerate(columns):
                if found := reference.best_candidates(values, rows):
                    rivals[feature] = found if X.dtypes.iloc[feature] == "str" else found[:1]
        assert node.is_leaf == (not rivals)
        if node.is_leaf:
            reference.check_value(node, rows)
            continue
        reached = [child.fractions(encoded) for child in node.children]
        children = [approx({row: f[row] for row in rows if f[row]}) for f in reached]
        chosen = [c for c in rivals[node.feature_idx] if c.children == children]
        assert chosen, f"{node} is not its column's best split"
        assert node.gain == approx(chosen[0].gain, abs=CLOSE)
        _check_winner(node.feature_idx, chosen[0], rivals, model.criterion)
        waiting += zip(node.children, chosen[0].children, strict=True)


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


def outline(model, size="n_samples"):
    """What a tree asks and predicts, in a form that `==` compares."""
    nodes = model.tree_.nodes
    asks = ["feature", "threshold", "n_children", "missing_branch", size]
    return nodes[asks].tolist(), model.tree_.listed.tolist(), nodes["value"].round(9).tolist()
