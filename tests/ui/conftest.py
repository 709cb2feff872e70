import html
import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from explorer.app_folder import APP_FOLDER
from explorer.ui.state.session import Run


class Visit:
    """The app without a browser. Every run must end without an unexpected error."""

    def __init__(self, link):
        address = urlsplit(link)
        self.app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=120)
        if page := address.path.strip("/"):
            self.run()  # AppTest knows the pages only after a run
            del self.app.session_state["session"]
            self.app.query_params.clear()
            self.app.switch_page(f"explorer/ui/pages/{page}.py")
        self.app.query_params.update(parse_qs(address.query, keep_blank_values=True))
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception
        assert "went wrong" not in self.errors

    def go(self, page):
        self.app.switch_page(f"explorer/ui/pages/{page}.py")
        self.run()

    def set(self, key, value):
        app = self.app
        lists = [*app.selectbox, *app.radio, *app.segmented_control]  # their keys have a suffix
        key = next((w.key for w in lists if str(w.key).startswith(f"{key}~")), key)
        app.get_by_key(key).set_value(value)
        self.run()

    def click(self, label):
        next(button for button in self.app.button if button.label.startswith(label)).click()
        self.run()

    def upload(self, data, name="table.csv", key="upload"):
        key += f"_{self.app.session_state['session'].files_received}"
        self.set(key, (name, data.encode() if isinstance(data, str) else data, "text/csv"))

    def open_drawers(self):
        """Expanders and popovers that are filled only while they are open."""
        drawers = [*self.app.expander, *self.app.get("popover")]
        keys = [drawer.key for drawer in drawers if drawer.key]
        if closed := [key for key in keys if not self.app.session_state[key]]:
            for key in closed:
                self.app.session_state[key] = True
            self.run()

    @property
    def context(self):
        return self.app.session_state["session"].run.context

    @property
    def link(self):
        return {name: "|".join(v) if isinstance(v, list) else v for name, v in self._query()}

    @property
    def errors(self):
        return _plain(self.app.error)

    @property
    def text(self):
        app = self.app
        native = _plain([*app.markdown, *app.caption, *app.info, *app.success, *app.warning])
        ours = [part.proto for part in app.get("bidi_component")]
        live = [json.loads(part.json)["content"] for part in ours if part.component_name == "text"]
        return " ".join([native, *(html.unescape(re.sub("<.*?>", "", each)) for each in live)])

    def _query(self):
        return self.app.query_params.items()


def _plain(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


@pytest.fixture
def visit(monkeypatch):
    monkeypatch.setattr(Run, "release", lambda run: None)  # tests look at the last run's context
    return Visit
