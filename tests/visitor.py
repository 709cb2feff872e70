"""The app with no Streamlit and no browser: a visit, its screen, and what the screen offers."""

import html
import json
import re
from functools import partial
from urllib.parse import parse_qs, urlencode, urlsplit

from explorer.choices import as_text
from explorer.pages.layout import Slot
from explorer.pages.parts import Box, Drawn, Element, Field
from explorer.pages.screen import screen_of
from explorer.visit.sources import File
from explorer.visit.visit import Visit
from explorer.work import budget
from explorer.work.budget import Turn


class Visitor:
    def __init__(self, address="/"):
        self.visit = Visit()
        self.open(address)

    def do(self, *actions):
        """One run of the app, with its slow jobs."""
        visit, turn = self.visit, Turn()
        visit.waiting.extend(actions)
        with budget.taking(turn):
            visit.act()
            self.screen = screen_of(visit.choices, visit.belongings)
            if not (self.screen.is_complete or self.screen.has_failed):
                turn.does_slow_jobs = True
                self.screen = screen_of(visit.choices, visit.belongings)
        layout = self.screen.layout
        self.in_sidebar, self.in_main = _parts(layout, layout.sidebar), _parts(layout, layout.main)

    def open(self, address):
        """Follow a link, as Back and Forward do too."""
        address = urlsplit(address)
        link = parse_qs(address.query, keep_blank_values=True)
        self.do(partial(Visit.open, page=address.path.strip("/") or "compare", link=link))

    def go(self, page):
        self.do({"page": page})

    def set(self, key, value):
        part = self[key]
        if isinstance(part, Field):
            chosen = value if isinstance(value, list) else [value]
            assert part.titles is None or set(chosen) <= {*part.titles, None}
        elif part.kind == "slider":
            value = as_text(value)
        self.do(part.on(value))

    def click(self, name):
        """The button with this key, or whose label starts so."""
        button = next(b for b in self.all("button") if name == b.key or label(b).startswith(name))
        assert not button.data["disabled"]
        self.do(button.on(None))

    def upload(self, data, name="table.csv", key="upload"):
        self.set(key, File(name, data.encode() if isinstance(data, str) else data, "cp1252"))

    @property
    def parts(self):
        return [*self.in_sidebar, *self.in_main]

    def all(self, *kinds):
        return [part for part in self.parts if part.kind in kinds]

    def __contains__(self, key):
        return any(getattr(part, "key", None) == key for part in self.parts)

    def __getitem__(self, key):
        (part,) = (part for part in self.parts if getattr(part, "key", None) == key)
        return part

    @property
    def context(self):
        with budget.taking(Turn()):
            return self.visit.context()

    @property
    def link(self):
        return {name: "|".join(texts) for name, texts in self.screen.link.items()}

    @property
    def address(self):
        return f"/{self.visit.choices['page']}?{urlencode(self.screen.link, doseq=True)}"

    @property
    def errors(self):
        return _words(self.all("error"))

    @property
    def warnings(self):
        """With the names in the link that could not be used."""
        return [*self.visit.notices, *self.screen.unusable, *map(_said, self.all("warning"))]

    @property
    def text(self):
        shown = _words(self.all("text", "markdown", "info", "warning"))
        by_trees = [
            part.data.get("hint") or part.data.get("message", "") for part in self.all("tree")
        ]
        return " ".join([*self.visit.notices, shown, *by_trees])


def label(part):
    return part.data["label"]


def _parts(layout, placed):
    """All of them in order, with what our script draws read back from the frame."""
    slots = json.loads(layout.frame)

    def within(part):
        if isinstance(part, Slot):
            part = slots[part.key]
        if isinstance(part, dict):
            inner = part.get("parts", ())
            part = Drawn(part["kind"], part["key"], part, layout.handlers.get(part["key"]))
        else:
            inner = part.parts if isinstance(part, Box) else ()
        return [part, *(each for child in inner for each in within(child))]

    return [each for part in placed for each in within(part)]


def _words(parts):
    return " ".join(map(_said, parts))


def _said(part):
    if isinstance(part, Element):
        return part.body.replace("\\", "").replace("\u2060", "")
    return html.unescape(re.sub("<.*?>", "", part.data["markup"]))
