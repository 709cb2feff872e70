"""Our parts of the page that run in the browser, such as a tree, a chart or a panel of HTML."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from plotly.io.json import to_json_plotly
from streamlit.components.v1 import declare_component

from explorer.draw.figure import Figure
from explorer.ui import streamlit_internals
from explorer.ui.state.session import STAND_IN

WEB = Path(__file__).parents[1] / "web"
HALF_SCREEN = "max(248px, 32vh)"


@cache
def web_file(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


@cache
def script(name: str) -> str:
    """A component is one module, so the files that it imports take the place of their imports."""
    imports = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";$', re.MULTILINE)
    own = imports.sub(lambda found: web_file(f"{found[1]}.js"), web_file(f"{name}.js"))
    own = own.replace("export default function (", "function render(")
    return f"{own}{web_file('live_part.js')}export default livePart(render);"


def mount(name: str, key: str, data: Any, **events: Callable[[Any], object]) -> None:
    """Show `web/<name>.js` with this data. Each event's handler gets what the browser sent."""

    if stand_in := STAND_IN.get():
        stand_in.run.recorded[key] = data
        return

    def callback(event: str) -> Callable[[], object]:
        return lambda: events[event](st.session_state[key][event])

    component = st.components.v2.component(name, js=script(name), isolate_styles=False)
    callbacks: dict[str, Any] = {f"on_{event}_change": callback(event) for event in events}
    component(key=key, data={"key": key, "content": data}, **callbacks)


def html(key: str, markup: str) -> None:
    """Like `st.html`, for text that changes with a live slider. The caller escapes it."""
    mount("text", key, markup)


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
        "plotly": serve_plotly(),
    }
    mount("chart", key, data, pick=on_pick or (lambda _: None))


@cache
def serve_plotly() -> str:
    """Have Streamlit serve the script in the plotly package. Gives its address below the app's."""
    folder = Path(plotly.__file__).parent / "package_data"
    address = f"component/{declare_component('plotly', path=folder).name}/plotly.min.js"
    streamlit_internals.serve_as_static(address)
    return f"{address}?v={plotly.__version__}"
