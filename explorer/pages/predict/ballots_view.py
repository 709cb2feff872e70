"""All the members' votes on one row."""

import math

import numpy as np

from explorer.analysis.forest import Forest
from explorer.cart.tree import Tree
from explorer.draw import panels
from explorer.draw.figure import Figure, figure, hover, hovering, markers
from explorer.draw.palette import ACCENT, Palette, translucent
from explorer.pages import parts
from explorer.pages.parts import Parts, caption, html, say
from explorer.pages.shared import forest_view, tree_view
from explorer.text import words
from explorer.text.phrases import count, listed
from explorer.visit.context import Context

TILE_PIXELS, TILES_ACROSS = 38, 10


def show(context: Context, values: np.ndarray, position: int | None, is_edited: bool) -> Parts:
    """`position` is that of the row whose values these are, unless the user has changed them."""
    forest, prepared = forest_view.voters(context), context.prepared
    answers = forest.own_answers(values[None, :])[:, 0]
    place = np.flatnonzero(prepared.train == (-1 if is_edited else position))
    drew_it = np.array([member.draws[place].any() for member in forest.members])
    picker, index = forest_view.member_picker(context, forest)
    fit = context.work(Forest.member, forest, index)
    leaf = max(fit.tree.leaf_shares(values), key=lambda reached: reached[1])[0]
    tiles = ballots_figure(fit.tree, answers, drew_it, index, context.palette)
    height = f"{TILE_PIXELS * math.ceil(len(answers) / TILES_ACROSS) + 4}px"
    seen = "Round members drew this training row, and square ones never saw it."
    left: Parts = [
        say(*tally(forest, values)),
        parts.chart(
            "ballots", tiles, "Each member's answer", height, lambda at: {"member": int(at) + 1}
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


def tally(forest: Forest, values: np.ndarray) -> tuple[str, str]:
    """How the members' votes on one row add up to the forest's answer, and its lead."""
    tree, row = forest.trees[0], values[None, :]
    said = forest.predict(row)[0]
    lead = f"The forest says {words.answer(tree, said)}."
    if forest.prepared.regression:
        answers = forest.own_answers(row)
        low, high = (words.answer(tree, end) for end in (answers.min(), answers.max()))
        return f"That is the mean of its members' answers, from {low} to {high}.", lead
    votes = forest.votes(row)[0] * forest.n_trees
    # First the answer and the class under a threshold, which must not be among "the rest".
    first = {said} if forest.goal.threshold is None else {said, forest.goal.positive}
    order = sorted(
        first.union(np.flatnonzero(votes).tolist()),
        key=lambda k: (k != said, k not in first, -votes[k]),
    )
    tally = [f"{count(votes[label])} for {words.answer(tree, label)}" for label in order[:3]]
    if rest := votes[order[3:]].sum():
        tally.append(f"{count(rest)} for the rest")
    rule = " A tie goes to the first class." * bool(np.isclose(votes, votes[said]).sum() > 1)
    if (rate := forest.among_draws.threshold) is not None:
        name = words.answer(tree, forest.goal.positive)
        rule = f" Under your threshold, {name} needs {count(rate * forest.n_trees)}."
    return (
        "Each member splits its one vote by the class shares in its leaf. That makes "
        f"{listed(tally)}.{rule}",
        lead,
    )


def ballots_figure(
    tree: Tree, answers: np.ndarray, drew_it: np.ndarray, chosen: int, palette: Palette
) -> Figure:
    """A numbered tile for each member, in the colour of its answer. A click reports its index."""
    index = np.arange(len(answers))
    marker = {
        "symbol": np.where(drew_it, "circle", "square").tolist(),
        "size": 30,
        "color": [translucent(palette.hue(value), 0.6) for value in answers.tolist()],
        "line": {"color": ACCENT, "width": 3 * (index == chosen)},
    }
    text = [
        hover(f"Member {i + 1} says {words.answer(tree, v)}")
        for i, v in enumerate(answers.tolist())
    ]
    tiles = markers("members", index % TILES_ACROSS, index // TILES_ACROSS, marker) | hovering(text)
    tiles |= {
        "mode": "markers+text",
        "text": list(map(str, index + 1)),
        "customdata": index.tolist(),
    }
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        [tiles],
        xaxis=hidden | {"range": [-0.5, TILES_ACROSS - 0.5]},
        yaxis=hidden | {"range": [math.ceil(len(answers) / TILES_ACROSS) - 0.5, -0.5]},
        margin=dict.fromkeys("lrtb", 2),
    )
