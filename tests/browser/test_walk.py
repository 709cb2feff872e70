"""A seeded walk over uploads, corrections, pages, reloads and Back, beside a model of the user's
choices. After each step the screen, the address and an export must all show just those."""

import random
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle
from tests.browser.actions import address, choose, exported, upload_named

PAGES = ["Compare", "Splits", "Grow", "Predict", "Data"]
STEPS = 18


def _table(names, answers):
    """The first column decides both of the last two."""
    rows = [f"{n % 6},{n % 5},{answers[n % 6 < 3]},{answers[2 + (n % 6 < 2)]}\n" for n in range(60)]
    return (",".join(names) + "\n" + "".join(rows)).encode()


COLUMNS = {
    "pets.csv": ["weight", "ears", "home", "animal"],
    "fruit.csv": ["width", "seeds", "tree", "fruit"],
    "Iris": ["petal length", "petal width", "species"],
    "Cars": ["cylinders", "origin", "mpg"],
}
FILES = {
    "pets.csv": _table(COLUMNS["pets.csv"], ["flat", "farm", "cat", "dog"]),
    "fruit.csv": _table(COLUMNS["fruit.csv"], ["tall", "low", "fig", "plum"]),
}


@dataclass(frozen=True)
class Choices:
    table: str = "Iris"
    target: str = "species"
    as_category: bool = False  # the first column's type
    depth: int = 3
    page: str = "Compare"


@dataclass
class Walk:
    page: object
    rng: random.Random
    history: list = field(default_factory=lambda: [Choices()])
    left: dict = field(default_factory=dict)  # each table as the user left it
    uploaded: set = field(default_factory=set)

    @property
    def now(self):
        return self.history[-1]

    def change(self, **changes):
        if (after := replace(self.now, **changes)) != self.now:
            self.history.append(after)

    def switch(self, table):
        self.left[self.now.table] = self.now
        before = self.left.get(table, Choices(table, COLUMNS[table][-1]))
        self.change(table=table, target=before.target, as_category=before.as_category)

    def upload(self):
        name = self.rng.choice(list(FILES))
        upload_named(self.page, name, FILES[name])
        self.uploaded.add(name)
        self.switch(name)

    def bad_upload(self):
        upload_named(self.page, "bad.csv", self.rng.choice([b"%PDF-1.7\n\x00", b"id,y\n1,a\n2,a"]))
        expect(self.page.get_by_test_id("stAlertContentError")).to_contain_text("bad.csv")

    def dataset(self):
        name = self.rng.choice(sorted({"Iris", "Cars", *self.uploaded} - {self.now.table}))
        choose(self.page, "Dataset", name)
        self.switch(name)
        expect(self.page.get_by_test_id("stAlertContentError")).to_have_count(0)

    def target(self):
        name = self.rng.choice(COLUMNS[self.now.table][-2:])
        choose(self.page, "Target", name)
        self.change(target=name)

    def depth(self):
        step = -1 if self.now.depth > 3 else 1
        slider = self.page.get_by_role("slider", name="max_depth")
        slider.press("ArrowRight" if step > 0 else "ArrowLeft")
        self.change(depth=self.now.depth + step)

    def go(self, name=None):
        name = name or self.rng.choice(PAGES)
        if name != self.now.page:
            self.page.get_by_role("link", name=name, exact=True).click()
            self.change(page=name)

    def correct(self):
        self.go("Data")
        self.check()
        choose(self.page, "Column", COLUMNS[self.now.table][0])
        settle(self.page)
        choose(self.page, "Its type", "number" if self.now.as_category else "category")
        self.change(as_category=not self.now.as_category)

    def reload(self):
        self.page.reload()
        self.left, self.uploaded = {}, set()
        if self.now.table in FILES:
            expect(self.page.get_by_text("Upload the same file")).to_be_visible(timeout=30_000)
            settle(self.page)
            upload_named(self.page, self.now.table, FILES[self.now.table])
            self.uploaded.add(self.now.table)
        self.history = [self.now]

    def back(self):
        """A press may undo just a choice that the model leaves out, such as the column on show."""
        if len(self.history) > 1:
            self.page.go_back()
            settle(self.page)
            if not self.address_shows(self.now):
                undone = self.history.pop()
                self.left[undone.table] = undone

    def address_shows(self, now):
        link, first = address(self.page), COLUMNS[now.table][0]
        return (
            link["dataset"] == ("upload" if now.table in FILES else now.table.lower())
            and link.get("target", COLUMNS[now.table][-1]) == now.target
            and (link.get(f"type.{first}") == "category") == now.as_category
            and link["max_depth"] == str(now.depth)
            and (urlsplit(self.page.url).path[1:] or "compare") == now.page.lower()
        )

    def check(self):
        page, now = self.page, self.now
        sidebar = page.get_by_test_id("stSidebar")
        expect(sidebar.get_by_role("combobox", name="Dataset")).to_have_value(
            f"Your file: {now.table}" if now.table in FILES else now.table
        )
        expect(sidebar.get_by_role("combobox", name="Target")).to_have_value(now.target)
        expect(page.get_by_role("slider", name="max_depth")).to_have_value(str(now.depth))
        for _ in range(20):  # the address is written a moment after a key is released
            settle(page)
            if "dataset" in parse_qs(urlsplit(page.url).query) and self.address_shows(now):
                break
        assert self.address_shows(now), (page.url, now)
        assert "went wrong" not in page.inner_text("body")
        assert "The link asks for" not in page.inner_text("body")
        if now.page == "Compare":
            rules, first = exported(page, "Rules").decode(), COLUMNS[now.table][0]
            assert all(f"THEN {now.target} = " in line for line in rules.splitlines())
            assert f"{first} {'≤' if now.as_category else 'is'} " not in rules


@pytest.mark.parametrize("seed", range(2))
def test_nothing_changes_that_the_user_did_not_change(open_app, seed):
    walk = Walk(open_app(), random.Random(seed))
    kinds = [walk.upload, walk.bad_upload, walk.dataset, walk.target, walk.depth, walk.go]
    kinds += [walk.correct, walk.reload, walk.back]
    steps = kinds * (STEPS // len(kinds))
    walk.rng.shuffle(steps)
    for step in [walk.upload, *steps, lambda: walk.go("Compare")]:
        print(step.__name__, walk.now)
        step()
        walk.check()
