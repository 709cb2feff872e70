"""Is the tree any good?"""

from explorer.analysis.scoring.folds import Fold, fold_scores, grow_folds, has_folds
from explorer.analysis.scoring.scores import Scores, score_fit
from explorer.analysis.scoring.standing import scored_rows
from explorer.cart.forest import importances
from explorer.draw import score_tables
from explorer.draw.figure import Figure
from explorer.pages import parts
from explorer.pages.parts import Parts, caption, columns, html, options, row
from explorer.pages.score import charts, goal_view, leaves_view, pin_view, yardstick
from explorer.pages.shared import forest_view, standing_view, tree_view
from explorer.text import edits
from explorer.text import scores as score_words
from explorer.visit.context import Context, is_small
from explorer.work import costs, jobs

VIEWS = {"scores": "Scores", "leaves": "Leaves", "pinned": "Side by side"}
EXTRAS = {"forest": "What a forest leans on"}
_TO_A_NEW_FILE = {"view": "leaves", "details": "new"}
REST_OF_SCREEN = "clamp(200px, 100vh - 515px, 36vh)"


def page(context: Context) -> Parts:
    scores, folds = context.work(score_fit, context.fit, context.goal), folds_of(context)
    view = parts.chosen(context.choices, "view", VIEWS, "scores")
    top = [
        parts.question(
            "Is the tree any good?",
            "",
            options("view", "View", VIEWS, view),
            pin_view.button(context),
        ),
        row(
            standing_view.show(context, scores.standing, *score_words.summary(context.fit, scores)),
            key="summary",
        ),
        None if context.prepared.regression else goal_view.show(context, folds),
    ]
    if view == "leaves":
        return top, leaves_view.show(context)
    if view == "pinned":
        return top, pin_view.show(context)
    extra = parts.chosen(context.choices, "details", EXTRAS, None)
    return [
        top,
        (of_numbers if context.prepared.regression else of_classes)(context, scores, folds),
        row(
            options("details", "Show more", EXTRAS, extra, look="extras"),
            parts.button("still_holds", leaves_view.EXTRAS["new"], _TO_A_NEW_FILE, "plain"),
        ),
        beside_a_forest(context) if extra else None,
    ]


def folds_of(context: Context) -> tuple[Fold, ...] | str:
    """Those of the current tree, or why there are none."""
    if context.fit.by_hand:
        return (
            f"{edits.summary(context.fit)} Cross-validation regrows a tree on other rows and "
            "cannot repeat your choices, so only the test rows can score it."
        )
    if context.choices["kept"]:
        return "A saved tree is not grown again, so it has no cross-validation."
    if not has_folds(context.prepared):
        return "There are too few training rows to cross-validate."
    on = context.prepared, context.settings
    return jobs.slow_result(
        context.source.cache,
        grow_folds,
        *on,
        meanwhile="Cross-validating…",
        needs=costs.growing(*on),
        is_quick=is_small(*on),
    )


def of_classes(context: Context, scores: Scores, folds: tuple[Fold, ...] | str) -> Parts:
    matrix = parts.panel(score_tables.confusion_table(scores), "confusion", look="matrix")
    key = "Recall: how much of a class it finds. Precision: how often that answer is right."
    roc, precision = "ROC: higher is better; ● is this tree", "Precision and recall; ┄ is guessing"
    if scores.curves is None:
        roc, precision = "No curves: these rows lack the class that matters", ""
    return [
        columns(figures(context, scores, folds), [matrix, caption(key)]),
        columns(
            titled_chart("roc", roc, charts.roc_figure(scores)),
            titled_chart("precision", precision, charts.precision_figure(scores)),
            leaning(context),
        ),
    ]


def of_numbers(context: Context, scores: Scores, folds: tuple[Fold, ...] | str) -> Parts:
    figure = charts.predicted_figure(context.fit, scored_rows(context.fit)[0], context.palette)
    title = "Predicted against true: right answers lie on the line"
    return columns(
        [figures(context, scores, folds), leaning(context, "max(280px, 40vh)")],
        titled_chart("predicted", title, figure, "max(440px, 62vh)"),
    )


def figures(context: Context, scores: Scores, folds: tuple[Fold, ...] | str) -> Parts:
    measure = scores.standing.measure
    if not isinstance(folds, str):
        folds = score_words.cross_validated(measure, fold_scores(folds, measure, context.goal))
    both, sentence = yardstick.against_a_forest(context)
    sides = {"this tree": {measure: each.tree for measure, each in scores.results.items()}}
    sides |= {"a forest": both.scores[1]} if both else {}
    return [
        parts.panel(score_tables.scores_table(scores, sides), "scores"),
        parts.say(sentence, key="yardstick"),
        caption(folds, "folds"),
    ]


def leaning(context: Context, height: str = REST_OF_SCREEN) -> Parts:
    figure = charts.importances_figure(context.fit) if context.fit.tree.n_leaves > 1 else None
    title = "What the tree leans on" if figure else "The tree asks no question"
    return titled_chart("importances", title, figure, height)


def beside_a_forest(context: Context) -> Parts:
    sides = {
        "your one tree": context.fit.tree.importances(),
        "the forest": importances(forest_view.voters(context).trees),
    }
    figure = charts.paired_importances_figure(context.prepared.features, sides)
    return [
        parts.chart("forest_importances", figure, "Feature importances", tree_view.TALL.css_height),
        caption(
            "One tree gives all the credit to whichever of two similar features it met first. A "
            "forest shares it out. Both favour features with many different values, which offer "
            "more splits."
        ),
    ]


def titled_chart(
    key: str, title: str, figure: Figure | None, height: str = REST_OF_SCREEN
) -> Parts:
    heading = html(f'<div class="heading"><span><b>{title}</b></span></div>')
    return heading, parts.chart(key, figure, title, height)
