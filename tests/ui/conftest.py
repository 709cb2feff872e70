from urllib.parse import parse_qs, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from explorer.app_folder import APP_FOLDER


class Visit:
    """The app without a browser. Every run must end without an unexpected error."""

    def __init__(self, link):
        address = urlsplit(link)
        self.app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=120)
        self.app.query_params.update(parse_qs(address.query, keep_blank_values=True))
        self.run()
        if address.path.strip("/"):
            self.go(address.path.strip("/"))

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
        self.set(key, (name, data.encode() if isinstance(data, str) else data, "text/csv"))

    @property
    def lesson(self):
        return self.app.session_state["_lesson"]

    @property
    def link(self):
        return {name: "|".join(v) if isinstance(v, list) else v for name, v in self._query()}

    @property
    def errors(self):
        return _plain(self.app.error)

    @property
    def text(self):
        app = self.app
        return _plain([*app.markdown, *app.caption, *app.info, *app.success, *app.warning])

    def _query(self):
        return self.app.query_params.items()


def _plain(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


@pytest.fixture
def visit():
    return Visit
