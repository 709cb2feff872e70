"""What a newcomer needs to read a tree."""

from functools import partial

from explorer.course import folders, lesson
from explorer.data.catalogue import CATALOGUE
from explorer.pages.parts import Parts, button, html, row
from explorer.text.phrases import counted, listed, quoted, shorten
from explorer.visit import tour
from explorer.visit.context import Context
from explorer.visit.problem import usual_features

LONGEST_QUESTION = 76  # in letters, which fit on one line of a laptop's screen


def what_is_predicted(context: Context) -> str:
    """A built-in table has its own question, for as long as its target and features stand."""
    entry, target = CATALOGUE.get(context.choices["dataset"]), context.prepared.target
    features = context.problem.features
    is_usual = set(features) == usual_features(context.table, context.problem.target)
    if entry and target == entry.target and is_usual:
        return entry.heading
    start, names = (
        f"Can we predict {quoted(shorten(target, 32))} from",
        [*map(quoted, features[:6])],
    )
    for most in range(6, 1, -1):
        text = f"{start} {listed(names, len(features), most)}?"
        if len(text) <= LONGEST_QUESTION:
            return text
    return f"{start} {counted(len(features), 'column')}?"


def is_for_a_newcomer(context: Context) -> bool:
    """Not on the user's own table. On a projector and in the tour, someone else explains."""
    choices = context.choices
    return not (choices["dataset"] not in CATALOGUE or choices.is_projected or choices["tour"])


def lessons() -> Parts:
    """A teacher's own."""
    return [
        button(
            f"start_lesson_{at}",
            shorten(lesson.named(name).title, 32),
            partial(tour.start, name=name),
        )
        for at, name in enumerate(folders.lessons())
    ]


def notes(context: Context) -> Parts:
    text = "A <b>decision tree</b> asks questions until a <b>leaf</b> gives the answer."
    if n_test := len(context.prepared.test):
        text += f" <b>Test</b> is its score on {counted(n_test, context.row_noun)} it never saw."
    experiment = button(
        "try_deeper", "Is deeper better?", partial(tour.start, at="deeper"), "plain"
    )
    return row(html(text), experiment, key="intro")
