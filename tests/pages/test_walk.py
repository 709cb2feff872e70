"""A visitor who uses any control at random, clicks on pictures, and goes Back and Forward."""

import gc
import os
import random
import re
from collections import Counter
from types import FunctionType, ModuleType

import numpy as np
import pandas as pd
import pytest

from explorer.analysis.prepared import PreparedTable
from explorer.pages.parts import Field
from explorer.pages.screen import PAGES
from explorer.visit import scopes
from explorer.visit.sources import File
from explorer.work import budget
from tests.samples import random_table

STARTS = [
    "/",
    "/grow?view=hand&dataset=titanic",
    "/prune?dataset=penguins&split.r=island&by_hand=1&finish=1&pruned=r.0",
    "/score?dataset=cars&task=cut",
    "/predict?dataset=upload",
    "/splits?dataset=play_tennis",
]
SLOW_TABLES = {"digits", "attrition", "breast_cancer"}


def answers(part, rng):
    """Some of what the browser could send for this part."""
    if isinstance(part, Field):
        return typed(part, rng)
    data = part.data
    if data.get("disabled"):
        return []
    if part.kind == "writing":
        return [{"text": "words"}]
    if part.kind == "tree":
        nodes = data["picture"]["nodes"].values()
        clicks = [{"path": node["path"], "folded": node["folded"]} for node in nodes]
        return [*clicks, {"path": None}, {"unfold": data["unfold"]}]
    if part.kind == "chart":
        return [point for trace in data["figure"]["data"] for point in trace.get("customdata", ())]
    if part.kind == "text":
        return re.findall('data-pick="(.*?)"', data["markup"])
    if part.kind == "options":
        return [*dict(data["titles"]), *[None] * (data["look"] == "extras")]
    return {"button": [None], "switch": [not data.get("value")]}.get(part.kind) or data["stops"]


def typed(field, rng):
    if field.kind == "file_uploader":
        table = random_table(rng.randrange(3), regression=rng.random() < 0.3)
        return [File("table.csv", table.to_csv(index=False).encode(), "cp1252")]
    if field.kind == "selectbox":
        return [value for value in field.titles if value not in SLOW_TABLES]
    if field.kind == "multiselect":
        return [[each for each in field.titles if rng.random() < 0.7]]
    if field.kind == "text_input":
        return ["", "1", "-2.5", "2020-03-01", "word"]
    low, high, step = (field.look.get(name) for name in ("min_value", "max_value", "step"))
    near = [(field.value or low or 0) + n * (step or 1) for n in (-2, -1, 1, 3)]
    return [n for n in near if (low is None or low <= n) and (high is None or n <= high)]


def tables_held_by(handlers):
    """Following closures and arguments, but not the modules that the code belongs to."""
    waiting, seen = list(handlers), set()
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType):
            continue
        seen.add(id(item))
        if isinstance(item, pd.DataFrame | PreparedTable | File):
            yield type(item)
        elif isinstance(item, FunctionType):
            waiting += [item.__closure__, item.__defaults__]
        else:
            waiting += gc.get_referents(item)


def offers_its_own_value(part):
    if part.kind == "number_input":
        numbers = [part.look["min_value"], part.value, part.look["max_value"]]
        given = [number for number in numbers if number is not None]
        return given == sorted(given) and len({isinstance(n, float) for n in given}) < 2
    if part.kind == "selectbox":
        return part.value in [*part.titles, None]
    if part.kind == "options":
        return part.data["value"] in [*dict(part.data["titles"]), None]
    return part.kind != "slider" or part.data["value"] in part.data["stops"]


def check(user):
    assert [part.key for part in user.parts if not offers_its_own_value(part)] == []
    visit = user.visit
    with budget.taking(budget.Turn()):
        assert visit.facts == scopes.after({}, visit.choices, {}, {}, visit.belongings).facts
    keys = Counter(part.key for part in user.parts if getattr(part, "key", ""))
    assert [key for key, uses in keys.items() if uses > 1] == []
    assert not list(tables_held_by(part.on for part in user.parts if getattr(part, "on", None)))


def answered(user):
    return user.context.fit.predicted if "export" in user else None


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", len(STARTS)))))
def test_a_random_walk(visit, seed):
    user, rng = visit(STARTS[seed % len(STARTS)]), random.Random(seed)
    history = [user.address]
    for _ in range(80):
        move = rng.choices(["page", "history", "sidebar", "main"], [2, 1, 3, 8])[0]
        if move == "page":
            user.go(rng.choice(list(PAGES)))
        elif move == "history":
            user.open(rng.choice(history[-4:]))
            assert not user.screen.unusable, user.address
        else:
            usable = [
                (part, offered)
                for part in (user.in_sidebar if move == "sidebar" else user.in_main)
                if getattr(part, "on", None)
                and not part.key.startswith(("download_tree_", "tour_menu"))
                if (offered := answers(part, rng))
            ]
            for part, offered in rng.sample(usable, min(1, len(usable))):
                user.do(part.on(rng.choice(offered)))
        history.append(user.address)
        check(user)
        if user.link["dataset"] != "upload":  # the link alone gives the same tree
            np.testing.assert_equal(answered(visit(user.address)), answered(user), user.address)


def test_the_search_for_a_table_finds_one(visit):
    context = visit("/").context
    assert pd.DataFrame in tables_held_by([lambda _: context.table])
