"""What a page is made of: sentences, pictures, tables and controls, as data.

A control's `on` turns the user's answer into an action. Without one, the answer becomes the choice
that has the control's key for its name. A visit keeps these, so they must not hold a table.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from explorer.choices import Choices, as_text, one_of
from explorer.draw.figure import Figure
from explorer.text.escape import for_html, for_markdown
from explorer.text.phrases import shorten
from explorer.visit.visit import Action

Handler = Callable[[Any], Action]
HALF_SCREEN = "max(248px, 32vh)"


@dataclass(frozen=True)
class Drawn:
    """Drawn by our own script for this kind, in `ui/web`. It can follow a slider's thumb."""

    kind: str
    key: str
    data: dict[str, Any]
    on: Handler | None = None


@dataclass(frozen=True)
class Field:
    """A control that is typed in."""

    kind: Literal["selectbox", "multiselect", "number_input", "text_input", "file_uploader"]
    key: str
    label: str
    value: Any
    on: Handler
    look: dict[str, Any] = field(default_factory=dict)
    titles: dict[Any, str] | None = None  # of its options


@dataclass(frozen=True)
class Element:
    """Shown by Streamlit's element of this name."""

    kind: Literal["markdown", "latex", "code", "dataframe", "info", "warning", "error"]
    body: Any
    look: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Box:
    kind: Literal["stack", "row", "columns", "popover", "expander"]
    parts: list["Part"]
    key: str = ""
    look: dict[str, Any] = field(default_factory=dict)


Part = Drawn | Field | Element | Box
Parts = Part | None | Sequence["Parts"]


def flat(parts: Parts) -> list[Part]:
    if isinstance(parts, Sequence):
        return [part for each in parts for part in flat(each)]
    return [parts] if parts else []


# Boxes


def stack(*parts: Parts, key: str = "") -> Box:
    return Box("stack", flat(parts), key)


def row(*parts: Parts, key: str = "", **look: Any) -> Box:
    return Box("row", flat(parts), key, look)


def columns(*sides: Parts, widths: Sequence[int] = ()) -> Box:
    """Side by side, or on a narrow screen one below the other."""
    return Box(
        "columns", [stack(side) for side in sides], look={"widths": widths or [1] * len(sides)}
    )


def popover(key: str, label: str, *parts: Parts, **look: Any) -> Box:
    return Box("popover", flat(parts), key, {"label": label, **look})


def expander(key: str, label: str, *parts: Parts, **look: Any) -> Box:
    return Box("expander", flat(parts), key, {"label": label, **look})


# Words and pictures. All but `html` escape the text that they are given.


def html(markup: str, key: str = "", on: Handler | None = None) -> Drawn:
    """A click on an element with `data-pick` gives its value to `on`."""
    return Drawn("text", key, {"markup": markup}, on)


def panel(table: str, key: str = "", on: Handler | None = None, look: str = "") -> Drawn:
    """A table of HTML that scrolls."""
    return Drawn("text", key, {"markup": table, "look": f"panel {look}"}, on)


def say(text: str, lead: str = "", key: str = "") -> Drawn:
    """A sentence, after an optional lead in bold."""
    return html(f"<b>{for_html(lead)}</b> " * bool(lead) + for_html(text), key)


def caption(text: str, key: str = "") -> Drawn:
    return Drawn("text", key, {"markup": for_html(text), "look": "caption"})


def question(text: str, remark: str = "", *controls: Parts) -> Box:
    """The top of a page."""
    markup = f'<div class="question"><h2>{for_html(text)}</h2><span>{for_html(remark)}</span></div>'
    return row(html(markup, "page_question"), *controls, key="page_heading")


def alert(kind: Literal["info", "warning", "error"], text: str) -> Element:
    return Element(kind, for_markdown(text))


def chart(
    key: str,
    figure: Figure | None,
    label: str,
    height: str = HALF_SCREEN,
    on: Handler | None = None,
) -> Drawn:
    """A figure of None keeps the chart's place, empty. `on` gets a point's `customdata`."""
    if figure and (names := figure["layout"].get("yaxis", {}).get("ticktext")):
        height = f"max({height}, {len(names)} * 0.95rem + 3.5rem)"  # or they would overprint
    data = {"figure": figure, "label": label, "height": height, "pickable": on is not None}
    return Drawn("chart", key, data, on)


# Controls


def button(key: str, label: str, action: Action | None, look: str = "", **more: Any) -> Drawn:
    """With no action it is disabled. `look` is "primary" or "plain"."""
    data = {"label": label, "look": look, "disabled": not action, **more}
    return Drawn("button", key, data, lambda _: action or {})


def options(
    name: str,
    label: str,
    titles: Mapping[str, str],
    value: str | None,
    on: Handler | None = None,
    look: Literal["radios", "tabs", "extras"] = "tabs",
    **more: Any,
) -> Drawn:
    """One of a few. Of "extras" none need be chosen, and a second click closes the one that is."""
    data = {"label": label, "titles": list(titles.items()), "value": value, "look": look, **more}
    write, known = on or partial(_setting, name), one_of(list(titles))
    return Drawn("options", name, data, lambda text: write(text and known(text)))


def switch(name: str, label: str, value: bool, on: Handler | None = None, **more: Any) -> Drawn:
    data = {"label": label, "value": value, **more}
    return Drawn("switch", name, data, on or partial(_setting, name))


def slider(name: str, label: str, stops: Iterable[Any], value: Any, **more: Any) -> Drawn:
    """The page follows its thumb. `more` has any `titles` of the stops, or their `places`."""
    texts = list(map(as_text, stops))
    data = {"label": label, "stops": texts, "value": as_text(value), **more}
    return Drawn("slider", name, data, lambda text: {name: one_of(texts)(text)})


def select(
    name: str,
    label: str,
    titles: Mapping[Any, str],
    value: Any,
    on: Handler | None = None,
    **look: Any,
) -> Field:
    """With a list for its value, several can be chosen."""
    kind: Any = "multiselect" if isinstance(value, list) else "selectbox"
    return Field(kind, name, label, value, on or partial(_setting, name), look, _distinct(titles))


def number(
    name: str, label: str, value: Any, span: tuple, on: Handler | None = None, **look: Any
) -> Field:
    look |= {"min_value": span[0], "max_value": span[1]}
    return Field("number_input", name, label, value, on or partial(_setting, name), look)


def text_box(key: str, label: str, value: str, on: Handler, **look: Any) -> Field:
    return Field("text_input", key, label, value, on, look)


def uploader(key: str, label: str, receive: Callable[..., object]) -> Field:
    """`receive` takes the file and the visit."""
    return Field("file_uploader", key, label, None, lambda file: partial(receive, file))


def chosen(choices: Choices, name: str, titles: Mapping[str, str], default: Any) -> Any:
    """For a name whose values depend on the page."""
    return choices.get(name, one_of(titles), default)


def titled(names: Iterable[str]) -> dict[str, str]:
    """Short, distinct titles for a list to choose from."""
    return _distinct({name: shorten(name, 60) for name in names})


def _setting(name: str, value: Any) -> Action:
    return {name: value}


def _distinct(titles: Mapping[Any, str]) -> dict[Any, str]:
    """Streamlit tells options apart by their titles."""
    uses = Counter(titles.values())
    return {
        value: f"{title} ({position})" if uses[title] > 1 else title
        for position, (value, title) in enumerate(titles.items(), 1)
    }
