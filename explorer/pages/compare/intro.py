"""What a newcomer needs to read a tree."""

from explorer.data.catalogue import CATALOGUE
from explorer.pages.parts import Parts, html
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


def notes(context: Context) -> Parts:
    """On a projector and in the tour, someone else explains and needs the room."""
    if context.choices["projector"] or tour.step_of(context.choices):
        return None
    sentences = [
        "<b>A decision tree</b> asks one question after another until a <b>leaf</b> gives the "
        "answer.",
        _train_and_test(context),
        "<b>Why two?</b> Ours is built from scratch, and the standard tool scikit-learn checks it.",
        "<b>Try it:</b> drag max_depth in the sidebar. <b>Depth</b> is the longest chain of "
        "questions.",
    ]
    paragraphs = "".join(f"<p>{sentence}</p>" for sentence in sentences)
    return html(f'<div class="notes">{paragraphs}</div>', "intro")


def tree_hint(context: Context, side: str) -> str:
    """Stands between a tree and its regions, until a node is selected."""
    if side == "ours":
        return "Click a leaf to read its rule, and to find its region in the picture."
    return f"In the picture each dot is a {context.row_noun}, and each coloured region a leaf."


def _train_and_test(context: Context) -> str:
    prepared = context.fit.prepared
    learned = f"It learns from {counted(len(prepared.train), context.row_noun)} (<b>train</b>)"
    if not len(prepared.test):
        return f"{learned}. None are kept back to <b>test</b> it on."
    if prepared.regression:
        return f"{learned}; {len(prepared.test):,} others <b>test</b> it. <b>R²</b> = 1 is perfect."
    return f"{learned}. <b>Test</b> is how many of {len(prepared.test):,} others it gets right."
