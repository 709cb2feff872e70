"""Small work that has no machine code yet runs as plain Python, which is done sooner."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from explorer.cart.engine.compiling.background import is_compiling, is_the_compiler

MOST_CELLS = 50_000  # in any one array; plain Python takes a few seconds for these

seconds_left = 5.0  # a process with more small work than this, such as a grid search, compiles


def is_quicker(arguments: tuple) -> bool:
    may_go_on = seconds_left > 0 or is_compiling()
    return may_go_on and not is_the_compiler() and _largest_array(arguments) <= MOST_CELLS


def run(function: Callable[..., Any], *arguments: Any) -> Any:
    global seconds_left
    started = time.thread_time()
    with np.errstate(all="ignore"):
        result = function(*arguments)
    seconds_left -= time.thread_time() - started
    return result


def _largest_array(values: Iterable[Any]) -> int:
    return max(
        _largest_array(value) if isinstance(value, tuple) else np.size(value) for value in values
    )
