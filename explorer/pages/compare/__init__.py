"""What does the tree ask, and is it the same as scikit-learn's?"""

from functools import partial

from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.analysis.scoring.standing import standing_of
from explorer.cart.engine.compiling.background import is_compiling
from explorer.cart.learn import Settings
from explorer.choices import UPLOAD
from explorer.data.catalogue import CATALOGUE
from explorer.draw import panels
from explorer.draw.regions.leaf_map import LeafMap
from explorer.draw.regions.points import Layout
from explorer.pages import parts
from explorer.pages.compare import intro, verdict_view
from explorer.pages.compare.verdict_view import Comparison
from explorer.pages.parts import Parts, button, columns, html, options, row
from explorer.pages.shared import regions_view, sklearn_tree, standing_view, tree_view
from explorer.text.phrases import duration
from explorer.text.scores import headline
from explorer.visit import tour
from explorer.visit.context import Context, is_small

TITLES = {"ours": "Our tree", "sklearn": "scikit-learn"}
EXTRAS = {"differences": "Where the trees differ", "timings": "How long each took"}
REST_OF_SCREEN = "clamp(216px, 100vh - 520px, 32vh)"  # below the trees


def page(context: Context) -> Parts:
    choices, theirs = context.choices, sklearn_tree.reference(context)
    both = verdict_view.comparison(context, theirs)
    chosen = choices["tree"] or ("ours" if choices.is_projected else "both")
    sides = {chosen: both.sides[chosen]} if chosen in both.sides else both.sides
    grown = [fit for fit in sides.values() if isinstance(fit, Fit)] or [both.ours]
    layout = regions_view.layout(context, grown[0], *both.selected.values(), beside=grown[1:])
    standing = context.work(standing_of, context.fit, context.goal)
    has_differences = bool(both.verdict and both.verdict.differences)
    extra = parts.chosen(choices, "details", EXTRAS, None)
    extras = EXTRAS if has_differences or extra else {"timings": EXTRAS["timings"]}
    is_new, ask = intro.is_for_a_newcomer(context), {"waits_for_sklearn": True}
    trees_on_show = options("tree", "Trees on show", {"both": "Both"} | TITLES, chosen)
    return [
        parts.question(
            intro.what_is_predicted(context),
            "",
            None
            if choices["tour"] or choices["dataset"] == UPLOAD
            else button("start_tour", "Take the tour", tour.start, "primary"),
            None if choices["tour"] else intro.lessons(),
            button("grow_sklearn", "Grow scikit-learn's tree", ask)
            if theirs == sklearn_tree.AWAITS_A_CLICK
            else None,
            None if choices.is_on_a_phone and chosen == "both" else trees_on_show,
        ),
        intro.notes(context) if is_new else None,
        row(standing_view.show(context, standing, *headline(context.fit, standing)), key="verdict"),
        pictures(context, list(sides), both, layout),
        regions_view.footer(
            context, layout, grown, remark=verdict_view.remark(both), mappable=True
        ),
        options("details", "Show more", extras, extra, look="extras"),
        verdict_view.differences(context, both) if extra == "differences" else None,
        timings(context, theirs) if extra == "timings" else None,
    ]


def pictures(context: Context, names: list[str], both: Comparison, layout: Layout) -> Parts:
    one = partial(side, context, both, layout, is_compared=names != ["ours"])
    if context.choices.is_projected and len(names) == 1:
        room = tree_view.PROJECTED
        return columns(*one(names[0], room, room.beside), widths=[62, 38])
    if len(names) == 1:
        return one(names[0], tree_view.WIDE, tree_view.TALL.beside)
    # A user's own table has longer words, and a map of leaves adds little to the trees.
    needs_room = isinstance(layout, LeafMap) or context.choices["dataset"] not in CATALOGUE
    room = tree_view.TALL if needs_room else tree_view.SHORT
    return columns(*(one(name, room, REST_OF_SCREEN) for name in names))


def side(
    context: Context,
    both: Comparison,
    layout: Layout,
    name: str,
    room: tree_view.Room,
    height: str,
    is_compared: bool,
) -> tuple[Parts, Parts]:
    """One tree, and its regions."""
    fit, key = both.sides[name], f"{name}_regions"
    if isinstance(fit, str):
        empty = (
            html(panels.heading(TITLES[name])),
            tree_view.absent(context, f"{name}_tree", room, fit),
        )
        return empty, parts.chart(key, None, "No regions", height)
    marked = verdict_view.marks(both, name) if is_compared else {}
    node, pick = both.selected.get(name), verdict_view.on_pick(both, name)
    hint = "Click a leaf to read its rule." if name == "ours" else verdict_view.in_words(both)
    tree = tree_view.show(
        context, f"{name}_tree", fit, node, room, marked=marked, hint=hint, on_pick=pick
    )
    regions = regions_view.show(context, key, fit, layout, node, height, pick)
    return (html(panels.heading(TITLES[name], fit, context.goal), f"{name}_heading"), tree), regions


def timings(context: Context, theirs: Fit | str) -> Parts:
    """The tree on show may be a cut of a deeper one, so ours is grown for the timing."""
    prepared, settings = context.prepared, context.settings
    ours = context.grow(prepared, settings)
    if not (ours.seconds or is_compiling()) and is_small(prepared, settings):
        ours = context.work(_timed_at_last, prepared, settings)
    times = [
        f"{title}: {duration(fit.seconds)}."
        for title, fit in zip(TITLES.values(), (ours, theirs), strict=True)
        if isinstance(fit, Fit) and fit.seconds
    ]
    return parts.say(
        " ".join([*times, "Each is one fit on this server, with the sidebar's settings."])
    )


def _timed_at_last(prepared: PreparedTable, settings: Settings) -> Fit:
    """A tree that was grown while the compiler ran has no time to show."""
    return fit_tree(prepared, settings)
