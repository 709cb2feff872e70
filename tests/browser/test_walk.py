"""A seeded walk over uploads, corrections, presets, hand-made trees, pages, reloads, Back and
Forward, beside a model of the user's choices. After each step the screen, the address and an
export must all show just those."""

import random
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.serving import settle
from tests.browser.actions import address, choose, exported, upload_named

PAGES = ["Compare", "Splits", "Grow", "Predict", "Data"]
ROUNDS = 2
CRITERIA = {"CART": "gini", "ID3": "entropy", "C4.5": "gain_ratio"}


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
    depth: int | None = 3
    page: str = "Compare"
    preset: str = "CART"
    criterion: str = "gini"  # for classes
    prunes: bool = False  # as C4.5 does, for classes
    is_by_hand: bool = False

    @property
    def has_classes(self):
        return self.target not in ("mpg", "petal width")


@dataclass
class Walk:
    page: object
    rng: random.Random
    now: Choices = field(default_factory=Choices)
    history: list = field(default_factory=list)  # of addresses with their choices, up to this one
    ahead: list = field(default_factory=list)
    left: dict = field(default_factory=dict)  # each table as the user left it
    by_hand: dict = field(default_factory=dict)  # by table and target
    uploaded: set = field(default_factory=set)

    def did(self, **changes):
        """An action that changes the address is one step of the history."""
        self.now = replace(self.now, **changes)
        self.check()
        if not self.history or self.page.url != self.history[-1][0]:
            self.history.append((self.page.url, self.now))
            self.ahead = []

    def switched(self, table, target=None):
        before = self.left.get(table, Choices(table, COLUMNS[table][-1]))
        target = target or before.target
        is_by_hand = self.by_hand.get((table, target), False)
        self.did(table=table, target=target, as_category=before.as_category, is_by_hand=is_by_hand)

    def upload(self):
        name = self.rng.choice(list(FILES))
        upload_named(self.page, name, FILES[name])
        self.uploaded.add(name)
        self.switched(name)

    def bad_upload(self):
        upload_named(self.page, "bad.csv", self.rng.choice([b"%PDF-1.7\n\x00", b"id,y\n1,a\n2,a"]))
        expect(self.page.get_by_test_id("stAlertContentError")).to_contain_text("bad.csv")
        self.did()

    def dataset(self):
        name = self.rng.choice(sorted({"Iris", "Cars", *self.uploaded} - {self.now.table}))
        choose(self.page, "Dataset", name)
        self.switched(name)
        expect(self.page.get_by_test_id("stAlertContentError")).to_have_count(0)

    def target(self):
        name = self.rng.choice(COLUMNS[self.now.table][-2:])
        choose(self.page, "Target", name)
        self.switched(self.now.table, name)

    def depth(self):
        if not self.now.depth:
            self.page.get_by_role("checkbox", name="no limit").click()
            self.did(depth=3)
        step = -1 if self.now.depth > 3 else 1
        slider = self.page.get_by_role("slider", name="max_depth")
        slider.press("ArrowRight" if step > 0 else "ArrowLeft")
        self.did(depth=self.now.depth + step)

    def preset(self):
        if not self.now.has_classes:
            return
        name = self.rng.choice([name for name in CRITERIA if name != self.now.preset])
        more = self.page.get_by_text("More", exact=True)
        more.click()
        self.page.get_by_role("radio", name=name).click()
        self.did(preset=name, criterion=CRITERIA[name], prunes=name == "C4.5", depth=None)
        more.click()
        settle(self.page)

    def build(self):
        """Make one split and use that tree, or take it back."""
        self.go("Grow")
        self.page.get_by_role("radio", name="Build by hand").click()
        self.did()
        if self.now.is_by_hand:
            self.page.get_by_role("button", name="Undo", exact=True).click()
            self.did(is_by_hand=False)
            return
        self.page.get_by_role("button", name="Split (gain").click()
        self.did()
        self.page.get_by_role("button", name="Use this tree").click()
        self.did(is_by_hand=True)

    def go(self, name=None):
        name = name or self.rng.choice(PAGES)
        if name != self.now.page:
            self.page.get_by_role("link", name=name, exact=True).click()
            self.did(page=name)

    def correct(self):
        self.go("Data")
        choose(self.page, "Column", COLUMNS[self.now.table][0])
        self.did()
        choose(self.page, "Its type", "number" if self.now.as_category else "category")
        self.did(as_category=not self.now.as_category)

    def reload(self):
        self.page.reload()
        self.history = []
        self.did()

    def back(self):
        if len(self.history) > 1:
            self.ahead.append(self.history.pop())
            self.page.go_back()
            self.returned()

    def forward(self):
        self.back()
        while self.ahead:
            self.history.append(self.ahead.pop())
            self.page.go_forward()
            self.returned()

    def returned(self):
        url, then = self.history[-1]
        only_in_memory = {"criterion": self.now.criterion, "prunes": False}
        self.now = then if then.has_classes else replace(then, **only_in_memory)
        self.check()
        assert self.page.url == url

    def address_shows(self, now):
        link, first = address(self.page), COLUMNS[now.table][0]
        branching = "binary" if now.preset == "CART" else "multiway"
        return (
            link.get("dataset") == ("upload" if now.table in FILES else now.table.lower())
            and link.get("target", COLUMNS[now.table][-1]) == now.target
            and (link.get(f"type.{first}") == "category") == now.as_category
            and link["max_depth"] == str(now.depth or "none")
            and link["criterion"] == (now.criterion if now.has_classes else "squared_error")
            and ("pruning_confidence" in link) == (now.prunes and now.has_classes)
            and link.get("categorical_splits", "binary") == branching
            and ("by_hand" in link and "split.r" in link) == now.is_by_hand
            and (urlsplit(self.page.url).path[1:] or "compare") == now.page.lower()
        )

    def check(self):
        page, now = self.page, self.now
        self.left[now.table], self.by_hand[now.table, now.target] = now, now.is_by_hand
        sidebar = page.get_by_test_id("stSidebar")
        expect(sidebar.get_by_role("combobox", name="Dataset")).to_have_value(
            f"Your file: {now.table}" if now.table in FILES else now.table
        )
        expect(sidebar.get_by_role("combobox", name="Target")).to_have_value(now.target)
        expect(page.get_by_role("slider", name="max_depth")).to_have_value(str(now.depth or 3))
        expect(page.get_by_role("checkbox", name="no limit")).to_be_checked(checked=not now.depth)
        expect(page.locator(".st-key-edited")).to_have_count(int(now.is_by_hand))
        for _ in range(20):  # the address is written at the end of a run
            settle(page)
            if self.address_shows(now):
                break
        assert self.address_shows(now), (page.url, now)
        assert "went wrong" not in page.inner_text("body")
        assert "The link asks for" not in page.inner_text("body")
        if now.page == "Compare":
            rules, first = exported(page, "A rule for each leaf").decode(), COLUMNS[now.table][0]
            assert all(f"THEN {now.target} = " in line for line in rules.splitlines())
            assert f"{first} {'≤' if now.as_category else 'is'} " not in rules


@pytest.mark.parametrize("seed", range(2))
def test_nothing_changes_that_the_user_did_not_change(open_app, seed):
    walk = Walk(open_app(), random.Random(seed))
    kinds = [walk.upload, walk.bad_upload, walk.dataset, walk.target, walk.depth, walk.go]
    kinds += [walk.preset, walk.build, walk.correct, walk.reload, walk.back, walk.forward]
    steps = kinds * ROUNDS
    walk.rng.shuffle(steps)
    for step in [walk.did, walk.upload, *steps, lambda: walk.go("Compare")]:
        print(step.__name__, walk.now)
        step()
