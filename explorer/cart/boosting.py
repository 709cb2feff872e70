"""Gradient boosting: fit a small tree to what is still wrong, add a part of it, and repeat.

Each row has a running score. For a number that is the prediction itself. For two classes it is the
log-odds of the second, and with more there is a score for each class.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.special import expit, logit, softmax

from explorer.cart.engine.sorting import sort_sample
from explorer.cart.features import Sample
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, learn
from explorer.cart.tree import Tree

TINY = float(np.finfo(float).eps)  # keeps a share of 0 or 1 from giving an infinite score


def rounds(
    sample: Sample,
    settings: Settings,
    learning_rate: float,
    subsample: float = 1.0,
    pause: Pause | None = None,
) -> Iterator[list[Tree]]:
    """Each round's trees, one for each score. A leaf's value is what it adds to the score."""
    columns = sort_sample(sample, with_target=False)  # only the targets change, so sort once
    random = np.random.RandomState(settings.random_state % 2**32)
    truth = as_columns(sample)
    scores = np.tile(first_scores(sample), len(sample.y))
    while True:
        rows = some_rows(sample, subsample, random)
        predicted = scores if sample.classes is None else chances(scores)
        trees = []
        for score, residuals in enumerate(truth - predicted):
            still_wrong = replace(rows, y=residuals, classes=None)
            own = replace(settings, random_state=random.randint(2**31 - 1))
            tree = learn(still_wrong, own, pause, sorted_columns=columns)
            leaves, values = tree.apply(sample.X), tree.nodes["value"]
            if sample.classes is not None:
                values[:] = newton_steps(tree, leaves, still_wrong, predicted[score], len(scores))
            values *= learning_rate
            scores[score] += values[leaves]
            trees.append(tree)
        yield trees


def as_columns(sample: Sample) -> np.ndarray:
    """What each score aims at: the number, or 1 for the rows of its class and 0 for the rest."""
    if sample.classes is None:
        return sample.y[None, :]
    is_of_class = sample.y == np.arange(len(sample.classes))[:, None]
    return is_of_class[1:] if len(sample.classes) == 2 else is_of_class


def first_scores(sample: Sample) -> np.ndarray:
    """Before any tree, every row gets the mean, or the classes' shares."""
    means = np.average(as_columns(sample), axis=1, weights=sample.weights, keepdims=True)
    if sample.classes is None:
        return means
    shares = means.clip(TINY, 1 - TINY)
    return logit(shares) if len(shares) == 1 else np.log(shares) - np.log(shares).mean()


def chances(scores: np.ndarray) -> np.ndarray:
    return expit(scores) if len(scores) == 1 else softmax(scores, axis=0)


def class_shares(scores: np.ndarray) -> np.ndarray:
    """A line for each row, with a chance for every class."""
    first_of_two = [chances(-scores)] if len(scores) == 1 else []
    return np.vstack([*first_of_two, chances(scores)]).T


def newton_steps(
    tree: Tree, leaves: np.ndarray, residuals: Sample, chance: np.ndarray, n_scores: int
) -> np.ndarray:
    """A leaf's mean residual is a change in chance. Dividing by the slope turns it into a score."""
    weights, n_nodes = residuals.row_weights, len(tree.nodes)
    errors = np.bincount(leaves, weights * residuals.y, n_nodes)
    slopes = np.bincount(leaves, weights * chance * (1 - chance), n_nodes)
    steps = np.divide(errors, slopes, out=np.zeros(n_nodes), where=slopes > 1e-150)
    return steps if n_scores == 1 else steps * (n_scores - 1) / n_scores


def some_rows(sample: Sample, share: float, random: np.random.RandomState) -> Sample:
    """The rows that a round leaves out get no weight."""
    if share == 1:
        return sample
    counted, weights = np.flatnonzero(sample.row_weights), np.zeros(len(sample.y))
    drawn = random.choice(counted, max(1, int(share * len(counted))), replace=False)
    weights[drawn] = sample.row_weights[drawn]
    return replace(sample, weights=weights)


def staged_scores(
    first: np.ndarray, trees: list[list[Tree]], X: np.ndarray
) -> Iterator[np.ndarray]:
    """The scores of these rows after each round."""
    scores = first
    for of_a_round in trees:
        scores = scores + [tree.predict(X) for tree in of_a_round]
        yield scores


def final_scores(first: np.ndarray, trees: list[list[Tree]], X: np.ndarray) -> np.ndarray:
    return deque(chain([first], staged_scores(first, trees, X)), maxlen=1)[0]
