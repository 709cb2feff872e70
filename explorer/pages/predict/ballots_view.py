"""All the members' votes on one row."""

import math

import numpy as np

from explorer.analysis.forest import Forest
from explorer.draw import panels
from explorer.draw.charts import forest as charts
from explorer.pages import parts
from explorer.pages.parts import Parts, caption, html, say
from explorer.pages.shared import forest_view, tree_view
from explorer.text import forest as forest_words
from explorer.text import words
from explorer.visit.context import Context

TILE_PIXELS = 38


def show(context: Context, values: np.ndarray, position: int | None, is_edited: bool) -> Parts:
    """`position` is that of the row whose values these are, unless the user has changed them."""
    forest, prepared = forest_view.voters(context), context.prepared
    answers = forest.own_answers(values[None, :])[:, 0]
    place = np.flatnonzero(prepared.train == (-1 if is_edited else position))
    drew_it = np.array([member.draws[place].any() for member in forest.members])
    picker, index = forest_view.member_picker(context, forest)
    fit = context.work(Forest.member, forest, index)
    leaf = max(fit.tree.leaf_shares(values), key=lambda reached: reached[1])[0]
    figure = charts.ballots_figure(fit.tree, answers, drew_it, index, context.palette)
    height = f"{TILE_PIXELS * math.ceil(len(answers) / charts.TILES_ACROSS) + 4}px"
    seen = "Round members drew this training row, and square ones never saw it."
    left: Parts = [
        say(*forest_words.ballots(forest, values)),
        parts.chart(
            "ballots", figure, "Each member's answer", height, lambda at: {"member": int(at) + 1}
        ),
        html(panels.legend(prepared, context.palette, points=False)),
        caption(
            f"{seen if len(place) else 'No member has seen this row.'} Click a member for its path."
        ),
    ]
    right: Parts = [
        parts.row(
            picker, say(f"This member says {words.answer(fit.tree, answers[index])}."), wrap=False
        ),
        tree_view.show(context, "member_tree", fit, leaf, tree_view.TALL, on_pick=None),
    ]
    return parts.columns(left, right)
