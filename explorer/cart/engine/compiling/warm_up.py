"""Compile the whole learner in the background, so that no visitor meets the compiler later."""

import numpy as np

from explorer.cart.build import build
from explorer.cart.engine.compiling.background import compile_in_background
from explorer.cart.features import Feature, Sample
from explorer.cart.learn import Settings, learn
from explorer.cart.routing import Stop


def start() -> None:
    """Return at once. Until the compiler is done, small tables are learnt in plain Python."""
    compile_in_background(compile_everything)


def compile_everything() -> None:
    """Run every kernel. Weights, criteria and wide splits all share the same machine code."""
    X, y, classes = np.array([[0.0], [1], [1]]), np.array([0, 1, 1], np.uint32), np.arange(2)
    for feature in (Feature("x"), Feature("x", "category", ("a", "b"))):
        sample = Sample(X, y, (feature,), classes, weights=np.array([1.0, 1, 0]))
        learn(sample, Settings(ccp_alpha=0.1)).apply(X)
        learn(sample, Settings(missing="fractional")).apply(X)
        build(sample, Settings(), None, lambda *_: Stop.CHOSEN)
