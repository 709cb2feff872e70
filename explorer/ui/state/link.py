"""The link is the state: every choice is kept under the short name that it has in the URL.

Teachers keep links, so names and defaults are fixed. docs/links.md lists them.
"""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from explorer.cart.tree import Path
from explorer.text.escape import shorten

Value = TypeVar("Value")
Values = dict[str, tuple[str, ...]]

FIRST_DATASET = "iris"
UPLOAD = "upload"  # the dataset of a link made on the user's own file
TEXTBOOK_DATASET = "play_tennis"  # opens with settings of its own, as ID3's tree
# These mean the same on any table. All other names go when the table changes.
_GENERAL = {
    *("dataset", "criterion", "max_depth", "min_samples_split", "min_samples_leaf"),
    *("max_leaf_nodes", "categorical_splits", "missing", "reduced_error"),
    *("test", "seed", "view", "projector", "tree"),
}


@dataclass
class _State:
    values: Values = field(default_factory=dict)
    published: Values | None = None
    for_upload: Values = field(default_factory=dict)
    page: str | None = None
    unchecked: set[str] = field(default_factory=set)  # came from a URL, and may be wrong
    adopted: bool = False  # this run took its values from the URL
    touched: bool = False  # a control has changed since the URL was last written
    complaints: list[str] = field(default_factory=list)


def _state() -> _State:
    return st.session_state.setdefault("_link", _State())


def adopt() -> None:
    """Take over the URL on arrival, and when the browser's Back button has changed it."""
    state, url = _state(), _url()
    state.adopted = bool(url and url != state.published and not state.touched)
    if state.touched:
        state.complaints = []
    if state.adopted:
        state.values, state.unchecked, state.published = dict(url), set(url), url


def was_adopted() -> bool:
    return _state().adopted


def publish(page: str) -> None:
    """Every write adds to the browser's history, so write only what has changed."""
    state = _state()
    if state.values != state.published or (page != state.page and state.values != _url()):
        st.query_params.from_dict({name: list(texts) for name, texts in state.values.items()})
    state.published, state.page, state.touched = dict(state.values), page, False


def complaints() -> list[str]:
    """What was wrong in the link. It is forgotten at the user's next change."""
    return _state().complaints


def get(name: str, parse: Callable[[str], Value], default: Value) -> Value:
    return get_all(name, lambda texts: parse(texts[-1]), default)


def get_all(name: str, parse: Callable[[tuple[str, ...]], Value], default: Value) -> Value:
    """A value that `parse` rejects with a ValueError is dropped."""
    state = _state()
    if name not in state.values:
        return default
    from_url = name in state.unchecked
    state.unchecked.discard(name)
    try:
        return parse(state.values[name])
    except ValueError:
        wrong = shorten(", ".join(state.values.pop(name)))
        if from_url:
            state.complaints.append(f"{shorten(name)} = {wrong}")
        return default


def put(name: str, value: Any) -> None:
    """None removes the name, and a list repeats it."""
    state = _state()
    state.touched = True
    if value is None:
        state.values.pop(name, None)
    else:
        state.values[name] = tuple(map(_text, value if isinstance(value, list) else [value]))


def names(prefix: str) -> list[str]:
    return [name for name in _state().values if name.startswith(prefix)]


def forget(prefix: str) -> None:
    for name in names(prefix):
        put(name, None)


def is_on_upload() -> bool:
    return get("dataset", str, "") == UPLOAD


def switch_table(dataset: str, remember: bool = True) -> None:
    """Keep the general settings, and drop whatever spoke of the old table.

    Choices made on the user's own file are remembered for their return to it.
    """
    state = _state()
    stale = set(state.values) - _GENERAL
    if not remember:
        state.for_upload = {}
    elif is_on_upload():
        state.for_upload = {name: state.values[name] for name in stale}
    if TEXTBOOK_DATASET in (dataset, get("dataset", str, "")):
        stale |= {"criterion", "categorical_splits"}
    for name in stale:
        put(name, None)
    put("dataset", dataset)
    state.values |= state.for_upload if dataset == UPLOAD else {}
    table_work().clear()


def table_work() -> dict[str, Any]:
    """What belongs to this table but not in a link, such as a tree built by hand."""
    return st.session_state.setdefault("_table_work", {})


def one_of(options: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in options:
            raise ValueError(text)
        return text

    return parse


def between(low: Any, high: Any = math.inf) -> Callable[[str], Any]:
    """A finite number of the same type as `low`."""

    def parse(text: str) -> Any:
        value = type(low)(text)
        if not low <= value <= min(high, 1e308):
            raise ValueError(text)
        return value

    return parse


def flag(text: str) -> bool:
    return one_of(("0", "1"))(text) == "1"


def path(text: str) -> Path:
    if not re.fullmatch(r"r(\.[0-9]{1,9})*", text):
        raise ValueError(text)
    return tuple(map(int, text.split(".")[1:]))


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ".".join(["r", *map(str, value)])
    return str(int(value) if isinstance(value, bool) else value)


def _url() -> Values:
    return {name: tuple(st.query_params.get_all(name)) for name in st.query_params}
