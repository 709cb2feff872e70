"""Our three parts of the page that run in the browser: a tree, a chart and a panel of HTML."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from plotly.io.json import to_json_plotly

from explorer.draw.figure import Figure

WEB = Path(__file__).parents[1] / "web"
HALF_SCREEN = "max(248px, 32vh)"


@cache
def web_file(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


@cache
def script(name: str) -> str:
    """A component is one module, so the files that it imports take the place of their imports."""
    imports = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";$', re.MULTILINE)
    return imports.sub(lambda found: web_file(f"{found[1]}.js"), web_file(f"{name}.js"))


def mount(name: str, key: str, data: Any, **events: Callable[[Any], object]) -> None:
    """Show `web/<name>.js` with this data. Each event's handler gets what the browser sent."""

    def callback(event: str) -> Callable[[], object]:
        return lambda: events[event](st.session_state[key][event])

    component = st.components.v2.component(name, js=script(name), isolate_styles=False)
    callbacks: dict[str, Any] = {f"on_{event}_change": callback(event) for event in events}
    component(key=key, data=data, **callbacks)


def chart(
    key: str,
    figure: Figure | None,
    label: str,
    height: str = HALF_SCREEN,
    on_pick: Callable[[int], object] | None = None,
) -> None:
    """A figure of None keeps the chart's place, empty."""
    data = {
        "figure": figure and to_json_plotly(figure),
        "label": label,
        "height": height,
        "pickable": on_pick is not None,
        "plotly": _plotly_script(),
    }
    mount("chart", key, data, pick=on_pick or (lambda _: None))


@cache
def _plotly_script() -> str:
    return next(Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js")).name
