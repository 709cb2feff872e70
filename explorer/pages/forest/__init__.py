"""Why are many trees better than one?"""

from functools import partial

from explorer.analysis import forest as analysis
from explorer.analysis.forest import Forest
from explorer.analysis.scoring.measures import measure_for, score_on
from explorer.choices import MOST_TREES
from explorer.compare import forests
from explorer.compare.cost import estimate
from explorer.compare.encoding import TooLargeError
from explorer.draw import panels
from explorer.pages import parts
from explorer.pages.forest import boosting_view, charts, members_view
from explorer.pages.forest import sentences as forest_words
from explorer.pages.forest.votes import solid_share, votes_figure
from explorer.pages.parts import Parts, columns, html, say
from explorer.pages.shared import forest_view, regions_view, tree_view
from explorer.text.phrases import counted
from explorer.visit.context import Context
from explorer.visit.visit import Action
from explorer.work import costs, jobs

VIEWS = {"vote": "The vote", "members": "The members"}
METHODS = {"bagging": "Bagging", "forest": "Random forest", "boosting": "Boosting"}
EXTRAS = {"sklearn": "Against scikit-learn's forest"}


def page(context: Context) -> Parts:
    question = partial(parts.question, "Why are many trees better than one?", "")
    if context.choices["method"]:
        return question(methods(context)), boosting_view.show(context)
    view = parts.chosen(context.choices, "view", VIEWS, "vote")
    grown, shortage = forest_view.grown(context), ""
    voters = grown.first(context.choices["trees"])
    if voters.n_trees < context.choices["trees"]:
        shortage = (
            f"This server has room for {counted(voters.n_trees, 'tree')} of this size. A smaller "
            "max_depth makes room for more."
        )
    return [
        question(parts.options("view", "View", VIEWS, view), methods(context)),
        controls(context),
        say("", shortage),
        vote(context, grown, voters) if view == "vote" else members_view.show(context, voters),
    ]


def methods(context: Context) -> Parts:
    """Bagging is a random forest with every feature on offer."""
    n_features = len(context.prepared.features)
    is_bagging = forest_view.max_features(context) == n_features
    changes: dict[str, Action] = {
        "bagging": {"method": None, "max_features": None},
        "forest": {"method": None, "max_features": forest_words.usual_max_features(n_features)},
        "boosting": {"method": "boosting"},
    }
    titles = {name: title for name, title in METHODS.items() if name != "forest" or n_features > 1}
    method = context.choices["method"] or ("bagging" if is_bagging else "forest")
    return parts.options("method", "Method", titles, method, changes.__getitem__)


def controls(context: Context) -> Parts:
    choices, n_features = context.choices, len(context.prepared.features)
    max_features = forest_view.max_features(context)
    usual = forest_words.usual_max_features(n_features)
    trees = parts.slider(
        "trees", "Trees", range(1, MOST_TREES + 1), choices["trees"], help="How many trees vote."
    )
    features = parts.slider(
        "max_features",
        "max_features",
        range(1, n_features + 1),
        max_features,
        help="How many features, drawn by lot, each question may be picked from. All of them is "
        f"bagging. For classes the usual choice is the square root, {usual}.",
    )
    full_grown = parts.switch(
        "full_grown",
        "Full-grown members",
        choices["full_grown"],
        help="A vote helps deep trees most, as their mistakes differ most. This frees the members "
        "of the sidebar's depth limit and pruning. Your own tree stays as it is.",
    )
    is_weighted = context.settings.class_weight is not None
    recipe = say(*forest_words.recipe(n_features, max_features, is_weighted))
    is_limited = context.settings.max_depth or context.settings.is_pruned
    return columns(trees, features if n_features > 1 else None), parts.row(
        recipe, full_grown if is_limited else None
    )


def vote(context: Context, grown: Forest, voters: Forest) -> Parts:
    fit, n_trees, needs = context.fit, voters.n_trees, costs.voting(context.prepared)
    record = context.work(analysis.record_of, grown, doing="Counting the votes…", needs=needs)
    plane = regions_view.plane(context, fit, beside=[grown])
    single = score_on(fit, context.goal, fit.prepared.test)
    is_series = context.prepared.hold_out.way == "latest"
    luck = forest_words.about_luck(voters, fit, context.goal)
    outcome = say(forest_words.outcome(record, n_trees, single, luck, is_series), key="outcome")
    figure = charts.record_figure(record, n_trees, single, grown.n_trees)
    scores = partial(parts.chart, "forest_scores", figure, "Score against the number of trees")
    title = html(panels.heading(f"The vote of {counted(n_trees, 'tree')}"), "vote_heading")
    share = context.work(solid_share, grown, plane, context.palette)
    pictures: Parts
    if regions_view.explains_too_few(context, plane, share):
        tree = tree_view.show(context, "single_tree", fit, context.selected(fit))
        pictures = [
            columns(
                [html(panels.heading("Your one tree", fit, context.goal)), tree],
                [title, scores(tree_view.SHORT.beside)],
            ),
            outcome,
            regions_view.offer_a_slice(),
        ]
    else:
        votes = context.work(votes_figure, voters, plane, context.palette)
        remark = forest_words.about_slice(votes.n_dividing, n_trees, votes.solid_share)
        own = regions_view.show(context, "single_regions", fit, plane, None, on_pick=None)
        voted = parts.chart("forest_regions", votes.figure, "The forest's regions", on=following)
        pictures = [
            columns([html(panels.heading("Your one tree")), own], [title, voted]),
            columns([outcome, say(remark * bool(plane.held))], scores("max(190px, 25vh)")),
            regions_view.footer(context, plane, [fit]),
        ]
    extra = parts.chosen(context.choices, "details", EXTRAS, None)
    return [
        pictures,
        parts.options("details", "Show more", EXTRAS, extra, look="extras"),
        against_sklearn(context, voters) if extra else None,
    ]


def following(row_number: int) -> Action:
    return {"page": "predict", "details": "forest", "row": row_number, "set.": None}


def against_sklearn(context: Context, voters: Forest) -> Parts:
    prepared, settings, n_trees = context.prepared, voters.settings, voters.n_trees
    if not len(prepared.test):
        return say("The two forests are compared on test rows. Hold some out, under More.")
    part = context.work(forests.affordable, prepared, settings, n_trees)
    needs = estimate(part, settings).peak_bytes + costs.voting(context.prepared)
    needs += costs.growing(part, settings) + 2 * n_trees * costs.tree(part, settings)
    job, meanwhile = (
        (forests.contest, part, settings, n_trees, context.goal),
        "Growing both programs' forests…",
    )
    try:
        contest = jobs.slow_result(context.source.cache, *job, meanwhile=meanwhile, needs=needs)
    except TooLargeError as error:
        contest = str(error)
    if isinstance(contest, str):
        return say(contest, key="contest")
    measure = measure_for(prepared, context.goal)
    return say(
        *forest_words.verdict(contest, measure, len(prepared.train), settings), key="contest"
    )
