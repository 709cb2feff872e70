"""Boosting, round by round: what is still wrong, the tree fitted to it, and the sum."""

import math
from dataclasses import replace

import numpy as np

from explorer.analysis import ensemble_errors
from explorer.analysis.boosting import Booster, grow_booster, trees_per_round
from explorer.cart.learn import Settings
from explorer.choices import MOST_ROUNDS
from explorer.draw import panels
from explorer.pages import parts
from explorer.pages.forest import charts, sentences, votes
from explorer.pages.parts import Parts, columns, html, say
from explorer.pages.shared import regions_view
from explorer.text.phrases import counted
from explorer.visit.context import Context
from explorer.work import costs, jobs

ROUNDS = (*range(1, 20), *range(20, 100, 5), *range(100, MOST_ROUNDS + 1, 25))
RATES, DEPTHS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0), range(1, 7)
JUDGED_ROUND = 50
BATCH = 100  # rounds are grown this many at a time
FEW_CELLS = 5_000  # with so few to search in a round, all are grown before the slider asks
EXTRAS = {"methods": "Compare the methods"}
MOST_CELLS = 200_000_000  # searched by each method that is compared


def show(context: Context) -> Parts:
    prepared, goal, grown = context.prepared, context.goal, _grown(context)
    booster = grown.first(context.choices["rounds"])
    on_training, on_test = _errors(context, grown)
    curves, single = {"test rows": on_test, "training rows": on_training}, _one_tree(context)
    errors = charts.errors_figure(curves, single, "rounds", _title(context), booster.n_rounds)
    outcome = sentences.boosting_outcome(_title(context), on_test, booster.n_rounds, single)
    outcome += f" {sentences.about_luck(booster, context.fit, goal)}"
    if booster.learning_rate >= 0.5 and on_training[booster.n_rounds - 1] > 1.5 * on_training[0]:
        outcome += " Even the training error has risen. Try a lower learning rate."
    pictures, footer = _pictures(context, booster)
    extra = parts.chosen(context.choices, "details", EXTRAS, None)
    return [
        _controls(context),
        say(*sentences.boosting_recipe(trees_per_round(prepared))),
        pictures,
        columns(
            say(outcome, key="outcome"),
            parts.chart("boosting_errors", errors, "Error against rounds", "max(190px, 25vh)"),
            widths=[1, 2],
        ),
        footer,
        parts.options("details", "Show more", EXTRAS, extra, look="extras"),
        _three_methods(context) if extra else None,
    ]


def _controls(context: Context) -> Parts:
    def slider(name: str, label: str, stops: tuple | range, meaning: str) -> Parts:
        value = context.choices[name]
        return parts.slider(name, label, sorted({*stops, value}), value, help=meaning)

    return columns(
        slider("rounds", "Rounds", ROUNDS, "How many times a tree is fitted and added."),
        slider("learning_rate", "Learning rate", RATES, "The part of each tree that is added."),
        slider("round_depth", "Depth of each tree", DEPTHS, "Your own tree stays as it is."),
    )


def _grown(context: Context, at_least: int = 1) -> Booster:
    """With settings of its own. Only what a mistake costs comes from the current tree."""
    prepared, choices = context.prepared, context.choices
    per_round = trees_per_round(prepared)
    settings = Settings(
        choices["round_depth"],
        criterion="squared_error",
        class_weight=context.settings.class_weight,
    )
    n_rounds = math.ceil(max(choices["rounds"], at_least) / BATCH) * BATCH
    n_rounds = MOST_ROUNDS if prepared.sample.X.size * per_round <= FEW_CELLS else n_rounds
    needs = costs.growing(prepared, settings) + costs.voting(prepared)
    needs += n_rounds * per_round * costs.tree(prepared, settings)
    job = grow_booster, prepared, settings, choices["learning_rate"], n_rounds
    return replace(context.work(*job, doing="Boosting…", needs=needs), goal=context.goal)


def _errors(context: Context, grown: Booster) -> tuple[np.ndarray, np.ndarray]:
    needs = costs.voting(context.prepared)
    return context.work(ensemble_errors.of_rounds, grown, doing="Scoring the rounds…", needs=needs)


def _pictures(context: Context, booster: Booster) -> tuple[Parts, Parts]:
    """And what goes at the foot of the page."""
    fit, palette = context.fit, context.palette
    plane = regions_view.plane(context, fit)
    # Judged at one round, so that the pictures do not come and go under the slider.
    share = context.work(votes.solid_share, booster.first(JUDGED_ROUND), plane, palette)
    if regions_view.explains_too_few(context, plane, share):
        return None, regions_view.offer_a_slice()
    left: Parts
    if context.prepared.regression and len(context.prepared.features) == 1:
        title = f"What was still wrong, and tree {booster.n_rounds} fitted to it"
        figure = context.work(votes.residuals_figure, booster, plane)
        left = parts.chart("residuals", figure, "Residuals, and the tree fitted to them")
    else:
        title = "Your one tree"
        left = regions_view.show(context, "single_regions", fit, plane, None, on_pick=None)
    total = context.work(votes.sum_figure, booster, plane, palette)
    sum_title = f"The sum after {counted(booster.n_rounds, 'round')}"
    pictures = columns(
        [html(panels.heading(title)), left],
        [html(panels.heading(sum_title)), parts.chart("boosted_regions", total, "The sum")],
    )
    remark = sentences.about_the_sum(context.work(votes.solid_share, booster, plane, palette))
    return pictures, regions_view.footer(context, plane, [fit], remark=remark * bool(plane.held))


def _three_methods(context: Context) -> Parts:
    prepared, n_features = context.prepared, len(context.prepared.features)
    if not len(prepared.test):
        return say("The methods are compared on test rows. Hold some out, under More.")
    cells = prepared.sample.X.size * trees_per_round(prepared)
    n_trees = int(np.clip(MOST_CELLS // cells, BATCH, MOST_ROUNDS))
    criterion = "squared_error" if prepared.regression else "gini"
    deep = Settings(criterion=criterion, class_weight=context.settings.class_weight)
    on_test = _errors(context, _grown(context, n_trees))[1]
    curves = {"boosting": on_test[:n_trees]}
    few = sentences.usual_max_features(n_features)
    forests = {"bagging": n_features}
    if few < n_features:
        forests[f"random forest, {few} of {n_features}"] = few
    for name, max_features in forests.items():
        job = prepared, replace(deep, max_features=max_features), context.goal, n_trees
        errors = jobs.slow_result(
            context.source.cache,
            ensemble_errors.of_members,
            *job,
            meanwhile="Growing the forests…",
            needs=costs.growing(prepared, deep) + costs.voting(prepared),
        )
        if isinstance(errors, str):
            return say(errors)
        curves[name] = errors
    title = f"test {_title(context)}"
    figure = charts.errors_figure(curves, _one_tree(context), "trees, or rounds", title)
    return [
        parts.caption("The forests' trees have no limit on their depth."),
        parts.chart("methods", figure, "The test error of each method"),
    ]


def _one_tree(context: Context) -> float:
    test = context.prepared.test
    return ensemble_errors.error(context.prepared, context.goal, test, context.fit.predicted[test])


def _title(context: Context) -> str:
    return "MSE" if context.prepared.regression else sentences.ERRORS[context.goal.measure]
