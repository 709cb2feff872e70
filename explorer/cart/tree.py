"""A grown tree as flat arrays, and light views of its nodes and splits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from explorer.cart.criteria import TIE
from explorer.cart.engine.descend import Arrivals, route, spread
from explorer.cart.features import Feature
from explorer.cart.routing import EVERY_BRANCH, NODE, Stop

Path = tuple[int, ...]  # the branches taken from the root; it means the same in any tree


@dataclass(frozen=True)
class Split:
    """One node's question. See `routing.NODE` for the fields."""

    feature: int
    threshold: float = 0.0
    listed: tuple[tuple[int, int], ...] = ()
    n_children: int = 2
    missing_branch: int = 1
    unlisted_branch: int = 1
    low: float = 0.0
    high: float = 0.0

    def write(self, nodes: np.ndarray, index: int, first_child: int, first_listed: int) -> None:
        node = nodes[index]
        for field in _SPLIT_FIELDS:
            node[field] = getattr(self, field)
        node["first_child"], node["first_listed"] = first_child, first_listed
        node["n_listed"] = len(self.listed)

    def branches(self, values: np.ndarray) -> np.ndarray:
        """The branch that each value of this split's feature takes. It may be `EVERY_BRANCH`."""
        stump = np.zeros(2 + self.n_children, NODE)  # with a leaf to stand for every branch
        self.write(stump, 0, 1 - EVERY_BRANCH, 0)
        stump["feature"] = 0
        listed = np.array(self.listed, np.int32).reshape(-1, 2)
        return route(values[:, None], stump, listed) - (1 - EVERY_BRANCH)


_SPLIT_FIELDS = [name for name in Split.__dataclass_fields__ if name != "listed"]


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    nodes: np.ndarray
    stats: np.ndarray  # per node: class counts, or (n, Σy, Σy²)
    listed: np.ndarray
    features: tuple[Feature, ...]
    classes: np.ndarray | None
    fractional: bool = False  # whether a missing value goes down every branch
    centre: str = "mean"  # or "median": what a node predicts, if the target is a number
    class_weights: np.ndarray | None = None  # what a row of each class counts as in `stats`

    @property
    def root(self) -> "Node":
        return Node(self, 0)

    @property
    def is_inner(self) -> np.ndarray:
        return self.nodes["n_children"] > 0

    @property
    def depth(self) -> int:
        return int(self.nodes["depth"].max())

    @property
    def n_leaves(self) -> int:
        return int((~self.is_inner).sum())

    @property
    def decreases(self) -> np.ndarray:
        """How much each split lowers the whole tree's impurity: gain × its share of the weight."""
        nodes = self.nodes
        decreases = nodes["gain"] * nodes["weight"]
        if self.fractional:  # there a gain is measured on the known rows only
            totals = nodes["impurity"] * nodes["weight"]
            removed = totals - np.bincount(nodes["parent"][1:], totals[1:], len(nodes))
            decreases = np.where(self.is_inner & (nodes["known"] < 1), removed.clip(0), decreases)
        return decreases / nodes["weight"][0]

    @property
    def shares(self) -> np.ndarray:
        """For each node, each class's share of its weight."""
        return self.stats / self.nodes["weight"][:, None]

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each node's rows. One that a gap sent down several branches counts in part in each."""
        if not self.fractional:
            return self.nodes["n_samples"]
        return self.nodes["weight"] if self.classes is None else self.unweighted(self.stats).sum(1)

    @cached_property
    def levels(self) -> list[np.ndarray]:
        """The nodes at depth 1, at depth 2, and so on."""
        order = np.argsort(self.nodes["depth"], kind="stable")
        return np.split(order, np.bincount(self.nodes["depth"]).cumsum()[:-1])[1:]

    def skeleton(self) -> "Tree":
        """For finding nodes and paths. It holds no features, whose categories may be many."""
        return replace(self, features=())

    def at(self, path: Path) -> "Node":
        """The node at the end of the path, or the last one on it that this tree has."""
        index = 0
        for branch in path:
            if branch >= self.nodes["n_children"][index]:
                break
            index = int(self.nodes["first_child"][index]) + branch
        return Node(self, index)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """The leaf that each row reaches, or the one that gets the largest part of it."""
        if not self.fractional:
            return route(X, self.nodes, self.listed)
        reached = np.empty(len(X), np.intp)
        for rows, leaves, shares in self.arrivals(X):
            starts = np.flatnonzero(np.diff(rows, prepend=-1))
            largest = np.maximum.reduceat(shares, starts)[rows - rows[0]]
            leaves = np.where(shares >= largest * (1 - TIE), leaves, len(self.nodes))
            reached[rows[starts]] = np.minimum.reduceat(leaves, starts)
        return reached

    def arrivals(self, X: np.ndarray) -> Iterator[Arrivals]:
        """In blocks: rows, every leaf that they reach, and the share of the row that gets there."""
        if self.fractional:
            yield from spread(X, self.nodes, self.listed)
        else:
            yield np.arange(len(X)), self.apply(X), np.ones(len(X))

    def leaf_shares(self, row: np.ndarray) -> list[tuple["Node", float]]:
        """The leaves that one row reaches, from left to right, with the share of it in each."""
        [(_, leaves, shares)] = self.arrivals(row[None, :])
        pairs = zip(leaves.tolist(), shares.tolist(), strict=True)
        return [(Node(self, leaf), share) for leaf, share in pairs]

    def mix(self, X: np.ndarray, per_node: np.ndarray) -> np.ndarray:
        """For each row, its leaf's entry of `per_node`, or the mean over its leaves by share."""
        if not self.fractional:
            return per_node.take(self.apply(X), axis=0)
        mixed = np.empty((len(X), *per_node.shape[1:]))
        for rows, leaves, shares in self.arrivals(X):
            parts = csr_array((shares, (rows - rows[0], leaves)), (np.ptp(rows) + 1, len(per_node)))
            mixed[rows[0] : rows[-1] + 1] = parts @ per_node
        return mixed

    def proba(self, X: np.ndarray) -> np.ndarray:
        """Each class's share, for each row."""
        return self.mix(X, self.shares)

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Class numbers, or numbers."""
        values = self.nodes["value"]
        if self.classes is None:
            return self.mix(X, values.copy())
        if not self.fractional:
            return values.astype(np.intp)[self.apply(X)]
        # If a row's leaves all predict one class, that is its class. If not, their shares decide.
        votes = self.mix(X, np.eye(len(self.classes))[values.astype(np.intp)])
        predicted, divided = votes.argmax(axis=1), np.count_nonzero(votes, axis=1) > 1
        predicted[divided] = self.answers(self.proba(X[divided]))
        return predicted

    def answers(self, shares: np.ndarray) -> np.ndarray:
        """The class that it gives for each row of class shares."""
        return likeliest(shares)

    def unweighted(self, stats: np.ndarray) -> np.ndarray:
        """Class counts with the class weights taken out. A class of no weight has no rows."""
        weights = self.class_weights
        return stats if weights is None else stats / np.where(weights > 0, weights, 1)

    def rates(self, stats: np.ndarray) -> np.ndarray:
        """Rows of weighted class counts or shares, as shares of real rows."""
        counts = self.unweighted(stats)
        return counts / counts.sum(axis=-1, keepdims=True)

    def importances(self) -> np.ndarray:
        totals = np.bincount(self.nodes["feature"], self.decreases, len(self.features))
        return totals / (totals.sum() or 1.0)

    def features_used(self) -> list[int]:
        """The features that the tree asks about, the most important first."""
        used = np.unique(self.nodes["feature"][self.is_inner])
        return used[np.argsort(-self.importances()[used], kind="stable")].tolist()

    def passed_down(self, values: np.ndarray, combine: np.ufunc) -> np.ndarray:
        """Combine each node's value with those of all its ancestors."""
        values = values.copy()
        for level in self.levels:
            values[level] = combine(values[level], values[self.nodes["parent"][level]])
        return values

    def summed_up(self, values: np.ndarray) -> np.ndarray:
        """Add to each node's value those of all its descendants."""
        values = values.copy()
        for level in reversed(self.levels):
            np.add.at(values, self.nodes["parent"][level], values[level])
        return values

    def survivors(self, keep_split: np.ndarray) -> np.ndarray:
        """Which nodes remain if only the marked splits are kept."""
        remains = keep_split[self.nodes["parent"]]
        remains[0] = True
        return self.passed_down(remains, np.logical_and)

    def cut(self, keep_split: np.ndarray, reason: Stop = Stop.CUT) -> "Tree":
        """The smaller tree in which every unmarked node is a leaf."""
        remains = self.survivors(keep_split)
        nodes, renumbered = self.nodes[remains], remains.cumsum() - 1
        nodes["first_child"] = renumbered[nodes["first_child"]]
        nodes["parent"][1:] = renumbered[nodes["parent"][1:]]
        nodes["stop"][~keep_split[remains] & (nodes["n_children"] > 0)] = reason
        for field in ("n_children", "gain"):
            nodes[field][~keep_split[remains]] = 0
        return replace(self, nodes=nodes, stats=self.stats[remains])


def likeliest(shares: np.ndarray) -> np.ndarray:
    """For each row of class shares, the class of the largest; on a tie, the first."""
    return (shares >= shares.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)


@dataclass(frozen=True)
class Node:
    """One node of a tree. It copies nothing."""

    tree: Tree
    index: int

    def _field(self, name: str) -> Any:
        return self.tree.nodes[name].item(self.index)

    @property
    def is_leaf(self) -> bool:
        return self._field("n_children") == 0

    @property
    def feature_idx(self) -> int | None:
        return None if self.is_leaf else self._field("feature")

    @property
    def split(self) -> float | None:
        """The threshold. None on a leaf and on a split of categories; infinite for "is missing"."""
        return None if self.is_leaf or self._field("n_listed") else self._field("threshold")

    @cached_property
    def categories(self) -> list[list[Any]] | None:
        """For a split of categories, those that training sent to each child."""
        if self.is_leaf or not self._field("n_listed"):
            return None
        question = self.question
        names = self.tree.features[question.feature].categories
        sent: list[list[Any]] = [[] for _ in range(question.n_children)]
        for code, branch in question.listed:
            sent[branch].append(names[code])
        return sent

    @cached_property
    def question(self) -> Split:
        """All of an inner node's split."""
        node = dict(zip(NODE.names or (), self.tree.nodes.item(self.index), strict=True))
        listed = self.tree.listed[node["first_listed"] :][: node["n_listed"]].tolist()
        fields = {name: node[name] for name in _SPLIT_FIELDS}
        return Split(listed=tuple(map(tuple, listed)), **fields)

    @property
    def children(self) -> list["Node"]:
        first = self._field("first_child")
        return [Node(self.tree, first + branch) for branch in range(self._field("n_children"))]

    @property
    def left(self) -> "Node | None":
        return None if self.is_leaf else self.children[0]

    @property
    def right(self) -> "Node | None":
        return None if self.is_leaf else self.children[-1]

    @property
    def parent(self) -> "Node | None":
        return Node(self.tree, self._field("parent")) if self.index else None

    @property
    def depth(self) -> int:
        return self._field("depth")

    @property
    def n_samples(self) -> int:
        return self._field("n_samples")

    @property
    def size(self) -> float:
        """Its rows, whole or in part. Unlike `n_samples`, the children's add up to it."""
        return self.tree.sizes.item(self.index)

    @property
    def weight(self) -> float:
        return self._field("weight")

    @property
    def known(self) -> float:
        """The share of an inner node's weight that goes down a single branch."""
        return self._field("known")

    @property
    def stop(self) -> Stop:
        return Stop(self._field("stop"))

    @property
    def shares(self) -> np.ndarray:
        """Each class's share of the node's weight."""
        return self.stats / self.weight

    @property
    def counts(self) -> np.ndarray:
        """Its rows of each class, with no class weighing more than another."""
        return self.tree.unweighted(self.stats)

    @cached_property
    def rates(self) -> np.ndarray:
        """Each class's share of those rows."""
        return self.tree.rates(self.stats)

    @property
    def impurity(self) -> float:
        return self._field("impurity")

    @property
    def gain(self) -> float:
        return self._field("gain")

    @property
    def stats(self) -> np.ndarray:
        return self.tree.stats[self.index]

    @property
    def value(self) -> float:
        """The class number, mean or median that this node would predict as a leaf."""
        return self._field("value")

    @property
    def leaf_value(self) -> Any:
        """A leaf's class or number. None on an inner node."""
        if not self.is_leaf:
            return None
        classes = self.tree.classes
        return self.value if classes is None else classes.item(int(self.value))

    def steps(self) -> list[tuple["Node", int]]:
        """The way from the root: each ancestor, with the branch taken from it."""
        steps, node = [], self
        while parent := node.parent:
            steps.append((parent, node.index - parent._field("first_child")))
            node = parent
        return steps[::-1]

    @property
    def path(self) -> Path:
        return tuple(branch for _, branch in self.steps())

    def holds(self, leaves: np.ndarray) -> np.ndarray:
        """Which rows pass through this node, given the leaf that each one reaches."""
        is_this = np.arange(len(self.tree.nodes)) == self.index
        return self.tree.passed_down(is_this, np.logical_or)[leaves]

    def fractions(self, X: np.ndarray) -> np.ndarray:
        """How much of each row reaches this node: 0 or 1, or a part below a fractional split."""
        fractions = np.ones(len(X))
        for ancestor, branch in self.steps():
            rows = np.flatnonzero(fractions)
            taken = ancestor.question.branches(X[rows, ancestor.question.feature])
            share = ancestor.children[branch].weight / ancestor.weight
            fractions[rows] *= np.where(taken == EVERY_BRANCH, share, taken == branch)
        return fractions

    def __repr__(self) -> str:
        what = f"leaf_value={self.leaf_value!r}"
        if not self.is_leaf:
            what = f"feature_idx={self.feature_idx}, split={self.categories or self.split}"
        return f"Node({what}, depth={self.depth}, n_samples={self.n_samples})"
