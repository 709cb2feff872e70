"""The top of a page: its question, and on Compare what a newcomer needs to read a tree."""

from explorer.data.catalogue import CATALOGUE
from explorer.text.escape import for_html
from explorer.text.phrases import counted, listed, quoted, shorten
from explorer.ui.state import choices, link, tour
from explorer.ui.state.context import Context
from explorer.ui.widgets import components

LONGEST_QUESTION = 76  # in letters, which fit on one line of a laptop's screen


def heading(text: str, remark: str = "") -> None:
    markup = f"<h2>{for_html(text)}</h2><span>{for_html(remark)}</span>"
    components.html("page_question", f'<div class="question">{markup}</div>')


def row_noun() -> str:
    """What one row of the table on show is: "flower", or just "row"."""
    entry = CATALOGUE.get(link.table_key().dataset)
    return entry.row if entry else "row"


def what_is_predicted(context: Context) -> str:
    """A built-in table has its own question, for as long as its target and features stand."""
    entry, target = CATALOGUE.get(link.table_key().dataset), context.prepared.target
    features = context.problem.features
    is_usual = set(features) == choices.usual_features(context.table, context.problem.target)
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


def notes(context: Context) -> None:
    """On a projector and in the tour, someone else explains and needs the room."""
    if context.projector or tour.step():
        return
    sentences = [
        "<b>A decision tree</b> asks one question after another until a <b>leaf</b> gives the "
        "answer.",
        _train_and_test(context),
        "<b>Why two?</b> Ours is built from scratch, and the standard tool scikit-learn checks it.",
        "<b>Try it:</b> drag max_depth in the sidebar. <b>Depth</b> is the longest chain of "
        "questions.",
    ]
    paragraphs = "".join(f"<p>{sentence}</p>" for sentence in sentences)
    components.html("intro", f'<div class="notes">{paragraphs}</div>')


def tree_hint(side: str) -> str:
    """Stands between a tree and its regions, until a node is selected."""
    if side == "ours":
        return "Click a leaf to read its rule, and to find its region in the picture."
    return f"In the picture each dot is a {row_noun()}, and each coloured region a leaf."


def _train_and_test(context: Context) -> str:
    prepared = context.fit.prepared
    learned = f"It learns from {counted(len(prepared.train), row_noun())} (<b>train</b>)"
    if not len(prepared.test):
        return f"{learned}. None are kept back to <b>test</b> it on."
    if prepared.regression:
        return f"{learned}; {len(prepared.test):,} others <b>test</b> it. <b>R²</b> = 1 is perfect."
    return f"{learned}. <b>Test</b> is how many of {len(prepared.test):,} others it gets right."
