"""Changing some choices: those that were made for the old ones are set aside, not lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from explorer.analysis.scoring.validation import unpruned
from explorer.choices import DECLARED, SCOPES, Changes, Choices, Scope, family, reset_by
from explorer.visit.belongings import Belongings
from explorer.visit.context import Setup, setup_of
from explorer.visit.problem import TEXTBOOK_DATASET

Shelf = dict[tuple[Scope, tuple], Changes]  # by a scope and what it stood for at the time
Facts = dict[Scope, tuple]  # what each scope stands for
_UNKNOWN = object()  # a fact of a table whose file has yet to come


class Outcome(NamedTuple):
    choices: Choices
    shelf: Shelf
    facts: Facts
    set_aside: list[str]  # the titles of the user's own work


def _questions(setup: Setup) -> tuple:
    """All that decides what a node asks. A limit on size only decides whether it asks."""
    settings, choices = setup.settings, setup.choices
    growth = replace(unpruned(settings), min_samples_split=2, min_impurity_decrease=0.0)
    costs = ("positive", "miss_cost", "alarm_cost") if choices["class_weight"] == "costs" else ()
    others = [choices[name] for name in ("size", "noise", "reduced_error", "class_weight", *costs)]
    return setup.options, setup.problem, growth, *others


# What a scope's names stand for, where the link alone does not say. A link that names the usual
# target is about the same target as one that names none.
_FACTS: dict[str, Callable[[Setup], object]] = {
    "target": lambda setup: setup.problem.target,
    "task": lambda setup: setup.problem.task,
    "cut": lambda setup: setup.problem.cut,
    "is_regression": lambda setup: setup.problem.regression,
    "criterion": lambda setup: setup.settings.criterion,
    "settings": lambda setup: setup.settings,
    "questions": _questions,
}
_NAMES = {scope: {n for n, each in DECLARED.items() if each.scope == scope} for scope in SCOPES}


def after(
    changes: Changes, before: Choices, shelf: Shelf, known: Facts, belongings: Belongings
) -> Outcome:
    """`changes` win over whatever returns from the shelf.

    With the facts of `before` known, a table need not be read again just to be left.
    """
    set_up = cache(lambda choices: setup_of(choices, belongings))

    def fact(choices: Choices, name: str) -> object:
        if name in _FACTS:
            return _FACTS[name](setup) if (setup := set_up(choices)) else _UNKNOWN
        return choices["dataset"] == TEXTBOOK_DATASET if name == "is_textbook" else choices[name]

    choices, shelf, facts, set_aside = before.changed(changes), dict(shelf), Facts(), list[str]()
    for scope, names in _NAMES.items():
        old = known.get(scope) or tuple(fact(before, name) for name in scope)
        new = facts[scope] = tuple(fact(choices, name) for name in scope)
        if old == new:
            continue
        has_arrived = all(was in (now, _UNKNOWN) for was, now in zip(old, new, strict=True))
        left = shelf[scope, old] = {} if has_arrived else before.among(names)
        kept = {name: texts for name, texts in choices.texts.items() if name not in left}
        returning = shelf.pop((scope, new), {})
        choices = Choices(kept | {n: tuple(t) for n, t in returning.items()}).changed(changes)
        asked = reset_by(changes)
        unasked = [name for name in left if asked.isdisjoint((name, family(name)))]
        set_aside += [DECLARED[family(name)].title for name in unasked]
    shelf = {key: values for key, values in shelf.items() if values}
    return Outcome(choices, shelf, facts, list(dict.fromkeys(filter(None, set_aside))))
