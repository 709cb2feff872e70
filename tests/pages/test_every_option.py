"""Every page, view and export under every pair of option values.

The options are found on the screen, so a new one joins without being listed here.
"""

import random
from itertools import combinations, product

import pytest

from explorer.pages.parts import Field
from explorer.pages.screen import PAGES
from tests.samples import random_table

NOT_OPTIONS = {"dataset", "target", "task", "sheet"}  # these choose what the test is about


class Options:
    """The controls on show, each with the values that it is to take."""

    def __init__(self, user):
        self.user, self.numbers = user, {}

    def on_show(self):
        user, found = self.user, {}
        for part in user.all("options"):
            closed = [None] * (part.data["look"] == "extras")
            found[part.key] = part.data["value"], [*dict(part.data["titles"]), *closed]
        for part in user.all("switch"):
            found[part.key] = part.data["value"], [False, True]
        for part in user.all("selectbox"):
            if part.key in (
                "class_weight",
                "prune_by",
                "measure",
                "hold_out",
            ):  # others list columns
                found[part.key] = part.value, list(part.titles)
        for part in user.in_sidebar:
            if part.kind == "number_input":
                found[part.key] = self._two_values(part, part.value)
            elif part.kind == "slider" and not part.data.get("disabled"):
                found[part.key] = self._two_values(part, part.data["value"])
        return {name: each for name, each in found.items() if name not in NOT_OPTIONS}

    def _two_values(self, part, value):
        # A switch turns a count into a share, which has other values.
        kind = part.key, part.kind, part.kind == "slider" and part.data["stops"][0]
        return value, self.numbers.setdefault(kind, [value, _another(part)])


def _another(part):
    if not isinstance(part, Field):
        stops = part.data["stops"]
        return stops[4] if part.data["value"] == stops[0] else stops[0]
    step = part.look.get("step", 1)
    return part.look["min_value"] + 2 * step if part.value is None else part.value + 4 * step


def _pairs(setting):
    return set(combinations(sorted(setting.items(), key=str), 2))


@pytest.mark.parametrize("regression", [False, True])
def test_every_pair_of_options(visit, regression):
    user, rng, tried = visit("/"), random.Random(0), set()
    user.upload(random_table(3, regression=regression).to_csv(index=False))
    user.do({"trees": 3})
    options, met = Options(user), set()
    for page in PAGES:
        user.go(page)
        while True:
            shown = options.on_show()
            values = {"page": [page]} | {name: each[1] for name, each in shown.items()}
            tried |= _pairs({"page": page} | {name: each[0] for name, each in shown.items()})
            met |= set(shown)
            untried = [
                pair
                for one, other in combinations(values, 2)
                for first, second in product(values[one], values[other])
                if not _pairs(pair := {one: first, other: second}) <= tried
            ]
            if not untried:
                break
            rng.shuffle(untried)
            setting = {}
            for pair in untried:  # as many untried pairs as fit in one run
                if all(setting.get(name, value) == value for name, value in pair.items()):
                    setting |= pair
            tried |= _pairs(setting)
            changed = [
                name for name in shown if setting.get(name, shown[name][0]) != shown[name][0]
            ]
            user.do(*(user[name].on(setting[name]) for name in changed))
            assert not user.errors, user.address
            exports = [part for part in user.all("button") if part.key.startswith("download_")]
            user.do(*(part.on(None) for part in exports))
            assert len([data for _, data in user.visit.downloads if data]) == len(exports) >= 8
            user.visit.downloads.clear()
    assert {"criterion", "max_depth", "missing", "view", "details", "projector"} <= met
