"""Compile the whole learner in the background, so that no visitor meets the compiler later."""

import os
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from explorer.cart.build import build
from explorer.cart.engine.compiling import plain
from explorer.cart.engine.compiling.background import Stage, compile_in_background
from explorer.cart.features import Feature, Sample
from explorer.cart.grow import grow_nodes
from explorer.cart.learn import Settings, learn
from explorer.cart.routing import Stop


def _run_every_kernel(feature: Feature) -> None:
    """Weights, criteria and wide splits all share the same machine code."""
    X, y, classes = np.array([[0.0], [1], [1]]), np.array([0, 1, 1], np.uint32), np.arange(2)
    sample = Sample(X, y, (feature,), classes, weights=np.array([1.0, 1, 0]))
    learn(sample, Settings(ccp_alpha=0.1)).apply(X)
    learn(sample, Settings(missing="fractional")).apply(X)
    build(sample, Settings(), None, lambda *_: Stop.CHOSEN)


STAGES = (
    partial(_run_every_kernel, Feature("x")),
    partial(_run_every_kernel, Feature("x", "category", ("a", "b"))),
)


def start() -> None:
    """Return at once. Until the compiler is done, small tables are learnt in plain Python."""
    script = Path(__file__).with_name("fill_cache.py")
    helper = [sys.executable, "-P", str(script), str(os.getpid())]
    has_cache = hasattr(grow_nodes, "stats") and grow_nodes.stats.cache_path
    compile_in_background(*STAGES, helper=helper if has_cache else ())


def compile_now(stages: Iterable[Stage] = STAGES) -> None:
    plain.seconds_left = 0
    for stage in stages:
        stage()
