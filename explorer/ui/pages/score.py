"""Is the tree any good?"""

import streamlit as st

from explorer.analysis.scoring.folds import Fold, fold_scores
from explorer.analysis.scoring.scores import Scores, score_fit
from explorer.analysis.scoring.standing import scored_rows
from explorer.draw import score_tables
from explorer.draw.charts import quality
from explorer.draw.figure import Figure
from explorer.text import scores as score_words
from explorer.text.escape import for_html
from explorer.ui.compute.cross_validation import request_folds
from explorer.ui.state.context import Context, current
from explorer.ui.views import goal_view, intro, leaves_view, live, pin_view, standing_view
from explorer.ui.widgets import components, controls
from explorer.ui.widgets.layout import halves

VIEWS = {"scores": "Scores", "leaves": "Leaves", "pinned": "Side by side"}
REST_OF_SCREEN = "clamp(200px, 100vh - 515px, 36vh)"


def score(context: Context) -> None:
    live.follow_depth(context)
    scores, folds = context.memo(score_fit, context.fit, context.goal), request_folds(context)
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        intro.heading("Is the tree any good?")
        view = controls.tabs("view", VIEWS)
        pin_view.button(context)
    with st.container(key="summary", horizontal=True, vertical_alignment="center"):
        standing_view.show(context, scores.standing, *score_words.summary(context.fit, scores))
    with st.container():
        if not context.prepared.regression:
            goal_view.show(context, folds)
    if view == "leaves":
        leaves_view.show(context)
    elif view == "pinned":
        pin_view.show(context)
    elif context.prepared.regression:
        of_numbers(context, scores, folds)
    else:
        of_classes(context, scores, folds)


def of_classes(context: Context, scores: Scores, folds: tuple[Fold, ...] | str) -> None:
    left, right = halves()
    with left:
        figures(context, scores, folds)
    with right:
        matrix = score_tables.confusion_table(scores)
        key = "Recall: how much of a class it finds. Precision: how often that answer is right."
        markup = f'<div class="panel matrix">{matrix}</div><div class="legend key">{key}</div>'
        components.html("confusion", markup)
    roc, precision, importances = st.columns(3, gap=16)
    with roc:
        title = "ROC: higher is better; ● is this tree"
        if scores.curves is None:
            title = "No curves: these rows lack the class that matters"
        titled_chart("roc", title, quality.roc_figure(scores))
    with precision:
        title = "Precision and recall; ┄ is guessing" if scores.curves else ""
        titled_chart("precision", title, quality.precision_figure(scores))
    with importances:
        show_importances(context)


def of_numbers(context: Context, scores: Scores, folds: tuple[Fold, ...] | str) -> None:
    left, right = halves()
    with left:
        figures(context, scores, folds)
        show_importances(context, "max(280px, 40vh)")
    with right:
        figure = quality.predicted_figure(context.fit, scored_rows(context.fit)[0], context.palette)
        title = "Predicted against true: right answers lie on the line"
        titled_chart("predicted", title, figure, "max(440px, 62vh)")


def figures(context: Context, scores: Scores, folds: tuple[Fold, ...] | str) -> None:
    measure, sentence = scores.standing.measure, str(folds)
    if not isinstance(folds, str):
        sentence = score_words.cross_validated(measure, fold_scores(folds, measure, context.goal))
    table = score_tables.scores_table(scores)
    markup = f'<div class="panel">{table}</div><p class="folds">{for_html(sentence)}</p>'
    components.html("scores", markup)


def show_importances(context: Context, height: str = REST_OF_SCREEN) -> None:
    figure = quality.importances_figure(context.fit) if context.fit.tree.n_leaves > 1 else None
    title = "What the tree leans on" if figure else "The tree asks no question"
    titled_chart("importances", title, figure, height)


def titled_chart(key: str, title: str, figure: Figure | None, height: str = REST_OF_SCREEN) -> None:
    components.html(f"{key}_title", f'<div class="heading"><span><b>{title}</b></span></div>')
    components.chart(key, figure, title, height)


score(current())
