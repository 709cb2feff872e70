"""Every page, view and export under every pair of option values.

The options are found on the page, so a new one joins without being listed here.
"""

import random
from itertools import combinations, product

import pytest
import streamlit as st

from explorer.ui import shell
from tests.samples import random_table

NOT_OPTIONS = {"dataset", "target", "task", "sheet"}  # these choose what the tests are about


class Options:
    """The controls on show, each with the values that it is to take."""

    def __init__(self, user):
        self.user, self.numbers = user, {}

    def on_show(self):
        app, found = self.user.app, {}
        for widget in [*app.radio, *app.segmented_control, *app.pills, *app.sidebar.selectbox]:
            shown = None if widget.value is None else widget.format_func(widget.value)
            found[_name(widget)] = widget, shown, widget.options
        for widget in [*app.toggle, *app.checkbox]:
            found[_name(widget)] = widget, widget.value, [False, True]
        for widget in [*app.sidebar.slider, *app.sidebar.number_input]:
            values = self.numbers.setdefault(_name(widget), [widget.value, _another(widget)])
            found[_name(widget)] = widget, widget.value, values
        return {n: o for n, o in found.items() if n not in NOT_OPTIONS and not o[0].disabled}


def _name(widget):
    return str(widget.key or widget.label).split("~")[0]


def _another(widget):
    if widget.value is None:
        return int(widget.min + 2 * widget.step)
    lowest = widget.type == "slider" and widget.value > widget.min
    return type(widget.value)(widget.min if lowest else widget.value + 4 * widget.step)


def _pairs(setting):
    return set(combinations(sorted(setting.items(), key=str), 2))


@pytest.mark.parametrize("regression", [False, True])
def test_every_pair_of_options(visit, monkeypatch, regression):
    def download_at_once(label, data, *_, **__):
        assert len(data())

    monkeypatch.setattr(st, "download_button", download_at_once)
    user, rng, tried = visit("/"), random.Random(0), set()
    user.upload(random_table(3, regression=regression).to_csv(index=False))
    options, met = Options(user), set()
    for page in shell.PAGES:
        user.go(page)
        while True:
            user.open_drawers()
            shown = options.on_show()
            values = {"page": [page]} | {name: each[2] for name, each in shown.items()}
            tried |= _pairs({"page": page} | {name: each[1] for name, each in shown.items()})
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
            for name in setting.keys() - {"page"}:
                shown[name][0].set_value(setting[name])
            user.run()
            assert not user.errors, user.link
    assert {"criterion", "max_depth", "missing", "view", "projector"} <= met
