"""The classic algorithms, as options of our one learner. See docs/algorithm.md."""

from typing import Any

from explorer.cart.learn import Settings
from explorer.ui.state import link

_CART: dict[str, Any] = {
    "criterion": "gini",
    "categorical_splits": "binary",
    "missing": "learn",
    "min_samples_leaf": 1,
    "pruning_confidence": None,
}
_ID3 = _CART | {"criterion": "entropy", "categorical_splits": "multiway"}
_C45 = _ID3 | {
    "criterion": "gain_ratio",
    "missing": "fractional",
    "min_samples_leaf": 2,
    "pruning_confidence": 0.25,
}
ALGORITHMS = {"CART": _CART, "ID3": _ID3, "C4.5": _C45}


def name_of(settings: Settings) -> str | None:
    """The algorithm whose options these are, whatever the limits on the tree's size."""
    for name, options in ALGORITHMS.items():
        if all(getattr(settings, option) == value for option, value in options.items()):
            return name
    return None


def choose(name: str | None) -> None:
    for option, value in ALGORITHMS.get(name or "", {}).items():
        link.put(option, value)
