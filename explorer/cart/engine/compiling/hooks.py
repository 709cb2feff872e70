"""A subclass's own `_impurity` as a criterion. The compiled search calls it by its address."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from explorer.cart.criteria import GINI, SQUARED_ERROR, Criterion, Row, Side, count_row
from explorer.cart.engine.compiling.jit import IS_DISABLED, step

Impurity = Callable[[np.ndarray], float]
_AT_ADDRESS: dict[int, Impurity] = {}


def with_hook(impurity: Impurity, regression: bool) -> Criterion:
    address = _compiled(impurity)[0]
    if regression:
        return replace(HOOKED_NUMBERS, hook=address, centred=_ignores_shifts(impurity))
    return replace(HOOKED_CLASSES, hook=address)


@cache
def _compiled(impurity: Impurity) -> tuple[int, Any]:
    """The address, and the machine code, which the cache keeps alive."""
    address: Any = id(impurity)
    code = None
    if not IS_DISABLED:
        inner = numba.njit(impurity, error_model="numpy")
        signature = types.float64(types.CPointer(types.float64), types.intp)
        code = numba.cfunc(signature)(lambda cells, size: inner(numba.carray(cells, size)))
        address = code.address
    _AT_ADDRESS[address] = impurity
    return address, code


def _ignores_shifts(impurity: Impurity) -> bool:
    """Whether it may be given y less its mean, which keeps large targets precise.

    The variance may. An impurity such as variance ÷ mean may not.
    """
    groups = [np.array(y) for y in ([1.0, 2, 4, 9], [0.1, 0.4], [5.0, 5, 305])]
    with np.errstate(all="ignore"):
        values = np.array(
            [
                [impurity(np.array([len(y), (y + s).sum(), ((y + s) ** 2).sum()])) for y in groups]
                for s in (0, -0.25, -4, -400, 50)
            ]
        )
    return bool(np.allclose(values, values[0], rtol=1e-6, atol=0))


def call_hook(address: int, stats: np.ndarray) -> float:
    return _AT_ADDRESS[address](stats)


@overload(call_hook, jit_options={"forceinline": True}, strict=False)
def _call_hook_compiled(address: Any, stats: Any) -> Any:
    return lambda address, stats: _call_address(address, stats)  # type: ignore[call-arg]


@intrinsic
def _call_address(_: Any, address: Any, stats: Any) -> Any:
    def write_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[1])(context, builder, arguments[1])
        kind = ir.FunctionType(ir.DoubleType(), [array.data.type, array.nitems.type])
        function = builder.inttoptr(arguments[0], kind.as_pointer())
        return builder.call(function, [array.data, array.nitems])

    return types.float64(address, stats), write_call


@step
def update_classes(side: Side, row: Row) -> float:
    _, after = count_row(side, row)
    side.counts[row.label] = max(after, 0.0)  # a hook may take its root
    return 0.0


@step
def update_moments(side: Side, row: Row) -> float:
    side.counts[0] += row.weight
    side.counts[1] += row.weight * row.y
    side.counts[2] += row.weight * row.y**2
    return 0.0


@step
def total_hooked(side: Side) -> float:
    return side.weight * call_hook(side.hook, side.counts)


HOOKED_CLASSES = replace(GINI, update=update_classes, total=total_hooked)
HOOKED_NUMBERS = replace(SQUARED_ERROR, update=update_moments, total=total_hooked)
