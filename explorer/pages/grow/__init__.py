"""How is the tree built?"""

from dataclasses import replace

from explorer.draw import panels
from explorer.draw.palette import Palette
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.pages import parts
from explorer.pages.grow import hand_view
from explorer.pages.grow import sentences as growth_words
from explorer.pages.grow.growth import Growth, growth_of
from explorer.pages.parts import Parts, button, html, row
from explorer.pages.shared import regions_view, tree_view
from explorer.visit.context import Context
from explorer.work import costs

VIEWS = {"steps": "Step by step", "hand": "Build by hand"}
HEADINGS = {"steps": "How is the tree built?", "hand": "Can you beat the algorithm?"}
# The tree is laid out for this many splits at a time, so that its boxes keep their places.
# A larger one is folded to fit, and opened along the way to its newest split.
STAGES = (8, 20)
SECONDS_PER_STEP = 1.2


def page(context: Context) -> Parts:
    view = parts.chosen(context.choices, "view", VIEWS, "steps")
    top = parts.question(HEADINGS[view], "", parts.options("view", "View", VIEWS, view))
    if view == "hand":
        return top, hand_view.show(context)
    needs = costs.of_a_fit(context.fit)
    growth = context.work(growth_of, context.fit, doing="Ordering the splits…", needs=needs)
    last = len(growth.order)
    step = min(context.choices["step"], last)
    return (
        top,
        player(step, last, context.choices["playing"] and step < last),
        at_step(context, growth, step),
    )


def player(step: int, last: int, is_playing: bool) -> Parts:
    """While it plays, the browser presses Play again and again, and says that it did so."""
    onward = {"step": step + 1, "playing": is_playing}
    toggle = {"step": step if step < last else 0, "playing": not is_playing}
    label, wait = ("Pause", SECONDS_PER_STEP) if is_playing else ("Play", 0)
    play = button("play", label, toggle, "primary", shortcut="P", pressed_after=wait)
    return row(
        button("step_back", "Back", {"step": step - 1} if step else None, shortcut="B"),
        button("step_next", "Next", onward if step < last else None, shortcut="N"),
        replace(play, on=lambda by_itself: onward if by_itself else toggle),
        parts.slider("step", "Splits made", range(last + 1), step) if last else None,
    )


def at_step(context: Context, growth: Growth, step: int) -> Parts:
    fit, so_far = context.fit, context.work(Growth.after, growth, step)
    room = tree_view.TALL
    node = growth.split_at(step)
    latest = node and so_far.tree.at(node.path)
    layout = regions_view.layout(context, fit, node)
    if step <= STAGES[-1]:
        fitted = tree_view.room_for(context.choices, room)
        picture = context.work(stage_picture, growth, step, context.palette, fitted)
        tree = tree_view.show(context, "grow_tree", fit, node, room, picture=picture, on_pick=None)
    else:
        tree = tree_view.show(context, "grow_tree", so_far, latest, room, on_pick=None)
    regions = regions_view.show(context, "grow_regions", so_far, layout, latest, room.beside, None)
    return [
        parts.say(*growth_words.step_text(growth, step), key="narration"),
        parts.columns(
            [html(panels.heading("The tree so far", so_far, context.goal)), tree],
            [html(panels.heading("Its regions")), regions],
        ),
        regions_view.footer(context, layout, [so_far], mappable=True),
    ]


def stage_picture(growth: Growth, step: int, palette: Palette, room: tree_view.Room) -> dict:
    laid_out = set(growth.order[: next(size for size in STAGES if size >= step)])
    made, widest = growth.made_by(step), room.width / 2.3
    diagram = Diagram(growth.fit.tree, palette, laid_out, made, widest=widest, room=room[:2])
    return tree_picture.picture(diagram, growth.fit.settings.criterion)
