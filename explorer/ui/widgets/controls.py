"""Widgets that show a value of the link and write their changes back to it."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from explorer.text.phrases import shorten
from explorer.ui.state import link
from explorer.ui.state.session import STAND_IN, session
from explorer.ui.streamlit_internals import is_fragment_run, is_history_navigation


def bound(
    widget: Callable[..., Any],
    key: str,
    label: str,
    current: Any,
    write: Callable[[Any], object] | None = None,
    **options: Any,
) -> None:
    """Show `current`. A change goes to `write`, or into the link under the widget's key.

    Streamlit keeps `write` for the whole session, so it must not hold a table.
    """
    if STAND_IN.get():
        return
    store = write or partial(link.put, key)
    if "options" in options:
        # The browser answers with an option's title. Other titles must make another widget, or
        # an answer in the old ones would count as a change. So would one from before an upload.
        titles = map(options.get("format_func", str), options["options"])
        key += f"~{hash((*options['options'], *titles, session().files_received))}"
    before = st.session_state.get(key, current)
    if key not in st.session_state or before != current:
        st.session_state[key] = current
    last_heard = current

    def changed() -> None:
        nonlocal last_heard
        value = st.session_state[key]
        # Streamlit reports a change of any widget that it has removed and the browser still shows.
        is_no_change, last_heard = value == last_heard, value
        # Back, and a request for frames, can both carry a value that the browser has yet to update.
        if is_no_change or is_history_navigation() or (is_fragment_run() and value == before):
            st.session_state[key] = last_heard = current
        else:
            store(value)

    widget(label, key=key, on_change=changed, **_starting_at(current, widget, options) | options)


def choice(
    widget: Callable[..., Any],
    name: str,
    label: str,
    titles: Mapping[str, str],
    default: str | None = None,
    **options: Any,
) -> str:
    """One of the keys of `titles`. The default is the first."""
    current = link.get(name, link.one_of(titles), default or next(iter(titles)))
    bound(widget, name, label, current, **listing(titles), **options)
    return current


def switch(name: str, label: str, **options: Any) -> bool:
    current = link.get(name, link.flag, False)
    bound(st.toggle, name, label, current, lambda on: link.put(name, on or None), **options)
    return current


def number(
    widget: Callable[..., Any], name: str, label: str, span: tuple, default: Any, **options: Any
) -> Any:
    current = link.get(name, link.between(*span), default)
    bound(widget, name, label, current, min_value=span[0], max_value=span[1], **options)
    return current


def tabs(name: str, titles: Mapping[str, str]) -> str:
    """A page's own tabs. Only the chosen one is computed."""
    options = {"required": True, "label_visibility": "collapsed"}
    return choice(st.segmented_control, name, name, titles, None, **options)


def listing(titles: Mapping[Any, str]) -> dict[str, Any]:
    """A widget's options. Streamlit tells them apart by their titles, so no two may be alike."""
    distinct = _numbered_if_alike(titles)
    # Streamlit also asks for the title of a value that is no longer an option.
    return {"options": list(titles), "format_func": lambda value: distinct.get(value, str(value))}


def titled(names: Iterable[str]) -> dict[str, str]:
    """Short, distinct titles for a list to choose from."""
    return _numbered_if_alike({name: shorten(name, 60) for name in names})


def on_demand(key: str, titles: Mapping[str, str]) -> str | None:
    """Extras below a page, at most one at a time. None is computed until it is chosen."""
    return st.pills("Show more", key=key, label_visibility="collapsed", **listing(titles))


def _starting_at(value: Any, widget: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    """The default. A browser that draws a widget anew shows this, and sends it as the answer."""
    parameters = inspect.signature(widget).parameters
    if "index" in parameters:
        listed = list(options["options"])
        return {"index": listed.index(value) if value in listed else None}
    return {"default" if "default" in parameters else "value": value}


def _numbered_if_alike(titles: Mapping[Any, str]) -> dict[Any, str]:
    uses = Counter(titles.values())
    return {
        value: f"{title} ({position})" if uses[title] > 1 else title
        for position, (value, title) in enumerate(titles.items(), 1)
    }
