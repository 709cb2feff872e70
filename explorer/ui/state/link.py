"""The link is the state: every choice is kept under the short name that it has in the URL.

Teachers keep links, so names and defaults are fixed. docs/links.md lists them.
"""

import math
import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from explorer.cart.tree import Path
from explorer.text.phrases import shorten
from explorer.ui.state.session import LinkValues, TableKey, TableWork, session
from explorer.ui.streamlit_internals import is_history_navigation

Value = TypeVar("Value")

FIRST_DATASET = "iris"
UPLOAD = "upload"  # the dataset of a link made on the user's own file
TEXTBOOK_DATASET = "play_tennis"  # opens with settings of its own, as ID3's tree
# These mean the same on any table. All other names stay behind when the table changes.
_GENERAL = {
    *("criterion", "max_depth", "min_samples_split", "min_samples_leaf", "max_leaf_nodes"),
    *("categorical_splits", "missing", "pruning_confidence"),
    *("test", "seed", "view", "projector", "tree", "tour"),
}
_TEXTBOOK_NAMES = {"criterion", "categorical_splits"}


def adopt(page: str) -> None:
    """Take over the address on arrival, and when Back or Forward has changed it."""
    state = session().link
    if state.page is None:
        state.values = _address()
        state.unchecked = set(state.values)
    elif is_history_navigation():
        _leave_table()
        state.values, session().attempt = _address(), None
        state.left_tables.pop(table_key(), None)
    elif page != state.page:  # each page has its own views
        state.left_views[state.page] = state.values.get("view")
        put("view", list(state.left_views.get(page) or ()) or None)
    state.page = page


def move_view(page: str, view: str) -> None:
    """Leave the page on show without a view, and have `page` open in this one."""
    put("view", None)
    session().link.left_views[page] = (view,)


def publish(final: bool) -> None:
    """Write the address, early in a run so that it does not wait for the page, and at its end."""
    state = session().link
    # After Back, the user may be a step further already, so only the last run may write. It must,
    # because an earlier run's address may have reached the browser late.
    if final if is_history_navigation() else not state.values == state.published == _address():
        st.query_params.from_dict({name: list(texts) for name, texts in state.values.items()})
        state.published = dict(state.values)
    if final:
        shown = (table_key(), get("criterion", str, ""))
        state.criteria = [shown, *(each for each in state.criteria if each != shown)]


def url() -> str:
    """The whole address of what is on show."""
    return f"{st.context.url or ''}?{urlencode(session().link.values, doseq=True)}"


def complaints() -> list[str]:
    """What was wrong in the link that the visitor arrived with, until they change something.

    Call it once the page is drawn. A value that no page has asked for by then is not reported.
    """
    state = session().link
    if state.unchecked:
        state.unchecked, state.complained_at = set(), dict(state.values)
    return state.complaints if state.values == state.complained_at else []


def get(name: str, parse: Callable[[str], Value], default: Value) -> Value:
    return get_all(name, lambda texts: parse(texts[-1]), default)


def get_all(name: str, parse: Callable[[tuple[str, ...]], Value], default: Value) -> Value:
    """A value that `parse` rejects with a ValueError leaves the link, which never shows a choice
    that the page does not."""
    state = session().link
    if name not in state.values:
        return default
    try:
        return parse(state.values[name])
    except ValueError:
        reject(name)
        return default


def reject(name: str) -> None:
    """Take a value that cannot be used out of the link, and complain if the visitor brought it."""
    state = session().link
    wrong = shorten(", ".join(state.values.pop(name)))
    if name in state.unchecked:
        state.complaints.append(f"{shorten(name)} = {wrong}")


def put(name: str, value: Any) -> None:
    """None removes the name, and a list repeats it."""
    state = session().link
    if value is None:
        state.values.pop(name, None)
    else:
        state.values[name] = tuple(map(as_text, value if isinstance(value, list) else [value]))


def names(prefix: str) -> list[str]:
    return [name for name in session().link.values if name.startswith(prefix)]


def forget(prefix: str) -> None:
    for name in names(prefix):
        put(name, None)


def table_key() -> TableKey:
    dataset = get("dataset", str, FIRST_DATASET)
    if dataset != UPLOAD:
        return TableKey(dataset)
    return TableKey(dataset, get("file", str, None), get("sheet", str, None))


def table_work() -> TableWork:
    return session().work.setdefault(table_key(), TableWork())


def switch_table(key: TableKey, carried: Collection[str] = ()) -> None:
    """Bring the general settings and the `carried` names. The rest is as the user left it."""
    state, leaving, before = session().link, table_key(), session().link.values
    _leave_table()
    general, left = _GENERAL | {*carried}, state.left_tables.pop(key, {})
    if TEXTBOOK_DATASET in (key.dataset, leaving.dataset):
        general -= _TEXTBOOK_NAMES
    if leaving.dataset == TEXTBOOK_DATASET and not left and len(state.left_tables) > 1:
        before_textbook = list(state.left_tables.values())[-2]
        left = {name: texts for name, texts in before_textbook.items() if name in _TEXTBOOK_NAMES}
    state.values = {name: (text,) for name, text in key._asdict().items() if text is not None}
    state.values |= {name: texts for name, texts in before.items() if name in general}
    state.values |= {name: texts for name, texts in left.items() if name not in general}
    state.unchecked.clear()


def earlier_criteria() -> list[str]:
    """Those that this table has had, then those of other tables, each with the latest first."""
    shown, here = session().link.criteria, table_key()
    own = [name for key, name in shown if key == here]
    return own + [name for key, name in shown if key.dataset != TEXTBOOK_DATASET]


def open_view(page: str, values: LinkValues, carried: Collection[str]) -> None:
    """Follow a link without ending the visit. Only the `carried` names stay as they are."""
    state, before = session().link, session().link.values
    _leave_table()
    state.values = {name: texts for name, texts in values.items() if name not in carried}
    state.values |= {name: before[name] for name in carried if name in before}
    state.page = state.page_to_open = page
    state.unchecked.clear()


def page_to_open(page: str) -> str | None:
    """The page that `open_view` asked for, until it is the one on show."""
    state = session().link
    if state.page_to_open == page or is_history_navigation():
        state.page_to_open = None
    return state.page_to_open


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


def as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ".".join(["r", *map(str, value)])
    return str(int(value) if isinstance(value, bool) else value)


def _leave_table() -> None:
    state, leaving = session().link, table_key()
    state.left_tables.pop(leaving, None)  # so that the last one left is the last one listed
    state.left_tables[leaving] = state.values


def _address() -> LinkValues:
    return {name: tuple(st.query_params.get_all(name)) for name in st.query_params}
