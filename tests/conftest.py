import logging
import sys

import pytest

from explorer.cart.engine.compiling import plain

plain.seconds_left = 0  # so that a test runs the same code whether or not Numba's cache is filled


@pytest.fixture
def visit(monkeypatch):
    """Opens an address. An error that the app would only log fails the test."""
    from tests.visitor import Visitor  # the learner's tests need no pages

    def raise_it(_):
        raise sys.exception()

    monkeypatch.setattr(logging.getLogger("explorer"), "filters", [raise_it])
    return Visitor
