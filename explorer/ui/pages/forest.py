"""Why are many trees better than one?"""

import math
from dataclasses import replace

import streamlit as st

from explorer.analysis import forest as analysis
from explorer.analysis.forest import Forest, Record
from explorer.analysis.scoring.measures import measure_for, score_on_test
from explorer.cart.forest import importances
from explorer.cart.routing import Stop
from explorer.compare import forests
from explorer.compare.cost import estimate
from explorer.compare.encoding import TooLargeError
from explorer.data.limits import memory_budget
from explorer.draw import panels
from explorer.draw.charts import forest as charts
from explorer.draw.regions.votes import votes_figure
from explorer.text import forest as forest_words
from explorer.text.phrases import counted
from explorer.ui.compute import costs, frames, jobs
from explorer.ui.state import choices, link
from explorer.ui.state.context import Context, current
from explorer.ui.views import intro, live, members_view, regions_view, tree_view
from explorer.ui.widgets import components, controls, messages
from explorer.ui.widgets.layout import halves

VIEWS = {
    "vote": "The vote",
    "members": "The members",
    "row": "One row",
    "importances": "Importances",
    "sklearn": "scikit-learn",
}
USUAL_TREES, MOST_TREES = 25, 100
FEW_CELLS = 30_000  # on a table this small, all the trees are grown before the slider asks
MEMORY_SHARE = 0.07  # of the budget, for one forest. It must fit in the cache.


def forest(context: Context) -> None:
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        intro.heading("Why are many trees better than one?")
        view = controls.tabs("view", VIEWS)
    n_trees, max_features = sliders(context)
    grown = grow(context, n_trees, max_features).decided(context.goal)
    if grown.n_trees < n_trees:
        n_trees = grown.n_trees
        messages.warn(
            f"This server has room for {counted(n_trees, 'tree')} of this size. A smaller "
            "max_depth makes room for more."
        )
    if view == "vote":
        job = (analysis.record_of, grown)
        record = jobs.with_progress(
            "Counting the votes…", context.cache, *job, needs=voting_bytes(context)
        )
        live.follow(context, "trees", range(1, MOST_TREES + 1), n_trees)
        show_vote(context, grown, record, n_trees)
        return
    show = {
        "members": members_view.show_members,
        "row": members_view.show_row,
        "importances": show_importances,
        "sklearn": show_contest,
    }
    show[view](context, grown.first(n_trees))


def sliders(context: Context) -> tuple[int, int]:
    n_features = len(context.prepared.features)
    left, right = halves()
    advice = "How many trees vote. Each is grown under the sidebar's settings."
    n_trees = controls.number(
        left.slider, "trees", "Trees", (1, MOST_TREES), USUAL_TREES, help=advice
    )
    max_features = min(link.get("max_features", link.between(1), n_features), n_features)
    if n_features > 1:
        controls.bound(
            right.slider,
            "max_features",
            "max_features",
            max_features,
            lambda count: link.put("max_features", count if count < n_features else None),
            min_value=1,
            max_value=n_features,
            help="How many features, drawn by lot, each question may be picked from. All of them "
            f"is bagging. For classes the usual choice is the square root, {int(n_features**0.5)}.",
        )
    is_weighted = context.settings.class_weight is not None
    messages.say(*forest_words.recipe(n_features, max_features, is_weighted))
    return n_trees, max_features


def grow(context: Context, n_trees: int, max_features: int) -> Forest:
    prepared, settings = context.prepared, replace(context.settings, max_features=max_features)
    is_small, room = prepared.sample.X.size <= FEW_CELLS, MEMORY_SHARE * memory_budget()
    batch = MOST_TREES if is_small else math.ceil(n_trees / USUAL_TREES) * USUAL_TREES
    kept = min(room, batch * (costs.tree(prepared, settings) + len(prepared.train)))
    needs = int(kept) + costs.growing(prepared, settings) + prepared.sample.X.nbytes  # sorted once
    job = (analysis.grow_forest, prepared, settings, batch, room)
    if not context.cache.holds(*job):
        frames.skip_if_unasked()
    return jobs.with_progress("Growing the forest…", context.cache, *job, needs=needs)


def voting_bytes(context: Context) -> int:
    """A copy of the rows, and a few numbers for each row and class."""
    sample = context.prepared.sample
    return sample.X.nbytes + 5 * 8 * len(sample.y) * sample.n_stats


def show_vote(context: Context, grown: Forest, record: Record, n_trees: int) -> None:
    """All that depends on the slider."""
    fit, voters = context.fit, grown.first(n_trees)
    plane = regions_view.plane(context, fit, beside=[grown])
    votes = context.memo(votes_figure, voters, plane, context.palette)
    single = score_on_test(fit, context.goal)
    left, right = halves()
    with left:
        st.html(panels.heading("Your one tree"))
        regions_view.show(context, "single_regions", fit, plane, None, on_pick=lambda _: None)
    with right:
        components.html("vote_heading", panels.heading(f"The vote of {counted(n_trees, 'tree')}"))
        components.chart("forest_regions", votes.figure, "The forest's regions", on_pick=follow)
    left, right = halves()
    with left:
        messages.say_live("outcome", forest_words.outcome(record, n_trees, single))
        if any((tree.nodes["stop"] == Stop.MAX_DEPTH).any() for tree in voters.trees):
            st.caption("A vote helps deep trees most, as their mistakes differ most.")
            st.button("Remove the depth limit", "deepen", on_click=choices.put_depth, args=[None])
        elif context.settings.ccp_alpha:
            st.caption("The members are pruned like your tree. A vote helps unpruned trees most.")
            st.button("Remove the pruning", "unprune", on_click=link.put, args=["ccp_alpha", None])
        remark = forest_words.about_slice(votes.n_dividing, n_trees, votes.solid_share)
        messages.say_live("about_slice", remark if plane.held else "")
    with right:
        figure = charts.record_figure(record, n_trees, single, grown.n_trees)
        label = "Score against the number of trees"
        components.chart("forest_scores", figure, label, "max(190px, 25vh)")
    regions_view.footer(context, plane, [fit])


def follow(row_number: int) -> None:
    link.put("row", row_number)
    link.put("view", "row")


def show_importances(context: Context, voters: Forest) -> None:
    sides = {
        "your one tree": context.fit.tree.importances(),
        "the forest": importances(voters.trees),
    }
    st.html(panels.heading("Which features does it lean on?"))
    figure = charts.importances_figure(context.prepared.features, sides)
    components.chart("forest_importances", figure, "Feature importances", tree_view.BESIDE_TALL)
    st.caption(
        "One tree gives all the credit to whichever of two similar features it met first. A forest "
        "shares it out. Both favour features with many different values, which offer more splits."
    )


def show_contest(context: Context, voters: Forest) -> None:
    prepared, settings, n_trees = context.prepared, voters.settings, voters.n_trees
    if not len(prepared.test):
        st.info("The two forests are compared on test rows. Hold some out, under More.")
        return
    part = context.memo(forests.affordable, prepared, settings, n_trees)
    needs = estimate(part, settings).peak_bytes + voting_bytes(context)
    needs += costs.growing(part, settings) + 2 * n_trees * costs.tree(part, settings)
    job = (forests.contest, part, settings, n_trees, context.goal)
    try:
        contest = jobs.with_progress(
            "Growing both programs' forests…", context.cache, *job, needs=needs
        )
    except TooLargeError as error:
        st.info(str(error))
        return
    measure = measure_for(prepared, context.goal)
    messages.say(*forest_words.verdict(contest, measure, len(prepared.train), settings))


forest(current())
