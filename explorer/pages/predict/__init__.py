"""Why this answer?"""

from typing import NamedTuple

import numpy as np

from explorer.analysis.forest import disputed_row
from explorer.analysis.prepared import Fit
from explorer.analysis.rules import rule_of
from explorer.cart.tree import Node
from explorer.choices import Changes, between
from explorer.compare.reference import Reference
from explorer.draw import panels
from explorer.draw.regions import regions
from explorer.pages import parts
from explorer.pages.parts import Parts, button, html, say
from explorer.pages.predict import ballots_view, new_rows_view
from explorer.pages.predict import sentences as prediction
from explorer.pages.predict.example_rows import clear_example, mistakes
from explorer.pages.predict.paths_table import MOST_PATHS, paths_table
from explorer.pages.predict.what_if import smallest_changes
from explorer.pages.shared import forest_view, regions_view, sklearn_tree, tree_view, value_input
from explorer.text import words
from explorer.text.phrases import listed, shorten
from explorer.visit.context import Context

EXTRAS = {"forest": "What a forest says"}
INPUTS_IN_VIEW, MOST_INPUTS = 6, 24


class Row(NamedTuple):
    number: int  # in the table, from 1
    position: int | None  # among the rows that have a target
    original: np.ndarray
    typed: dict[int, float]

    @property
    def values(self) -> np.ndarray:
        values = self.original.copy()
        values[list(self.typed)] = list(self.typed.values())
        return values


def page(context: Context) -> Parts:
    extra = parts.chosen(context.choices, "details", EXTRAS, None)
    fit, row = context.fit, chosen_row(context, bool(extra))
    values, number = row.values, row.number
    answer = float(fit.tree.predict(values[None, :])[0])
    paths = sorted(fit.tree.leaf_shares(values), key=lambda path: -path[1])
    leaf, *other_leaves = (leaf for leaf, _ in paths[:MOST_PATHS])
    said = words.answer(fit.tree, answer)
    if other_leaves:
        why = prediction.why_divided(paths, values)
    else:
        why = prediction.reason(leaf, values, fit.settings)
    new = prediction.unfamiliar(fit, values, dict.fromkeys([*row.typed, *rule_of(leaf)]))
    changes = [prediction.what_if(c, values, fit.tree) for c in smallest_changes(fit, values)]
    no_change = "No change to just one value alters the answer."
    has_picture = bool(other_leaves) or not regions_view.has_no_good_slice(context, fit)
    room = tree_view.TALL if has_picture else tree_view.TALL._replace(width=680)
    left = [
        html(panels.heading(f"The tree says {said}"), "answer"),
        tree_view.show(context, "predict_tree", fit, leaf, room, also=other_leaves, on_pick=None),
        say(f"{why} {second_opinion(context, said, values)}", key="reason"),
    ]
    right = [
        html(panels.heading(truth(fit, row)), "truth"),
        where(context, values, paths, answer) if has_picture else None,
        say(" ".join(new[:3]), "New to the tree." * bool(new), "unfamiliar"),
        say(" ".join(changes[:2]) or no_change, "What if?", "what_if"),
        None if has_picture else regions_view.offer_a_slice(),
    ]
    remark = f"Pick a {context.row_noun}, or change its values."
    undo = button("undo_values", "Undo my changes", choosing_row(number)) if row.typed else None
    return [
        parts.question("Why this answer?", remark, row_picker(context, number)),
        parts.row(inputs(context, row), undo, key="values", vertical_alignment="bottom"),
        parts.columns(left, right, widths=[1 if has_picture else 2, 1]),
        parts.options(
            "details",
            "Show more",
            EXTRAS,
            extra,
            lambda shown: {"details": shown, "row": number},
            "extras",
        ),
        ballots_view.show(context, values, row.position, bool(row.typed)) if extra else None,
        new_rows_view.show(context),
    ]


def chosen_row(context: Context, is_for_a_forest: bool) -> Row:
    prepared, frame = context.prepared, context.table.frame
    number = context.choices.get("row", between(1, len(frame)))
    if not number and is_for_a_forest:
        number = int(prepared.row_numbers[context.work(disputed_row, forest_view.voters(context))])
    number = number or context.work(clear_example, prepared)
    typed = value_input.read(context, "set.")
    for position in np.flatnonzero(prepared.row_numbers == number).tolist():
        return Row(number, position, prepared.sample.X[position], typed)
    cells = frame.iloc[[number - 1]]
    return Row(number, None, np.hstack([f.encode(cells[f.name]) for f in prepared.features]), typed)


def choosing_row(number: int) -> Changes:
    return {"row": number, "set.": None}


def row_picker(context: Context, number: int) -> Parts:
    wrong = context.work(mistakes, context.fit)
    following = int(np.argmax(wrong == number)) + 1 if number in wrong else 0
    return [
        parts.number("row", "Row", number, (1, len(context.table.frame)), choosing_row, width=180),
        button(
            "next_mistake",
            "Next large error" if context.prepared.regression else "Next mistake",
            choosing_row(int(wrong[following % len(wrong)])) if len(wrong) else None,
        ),
    ]


def inputs(context: Context, row: Row) -> Parts:
    """First the features on the picked row's path, which keep their places while the user types."""
    tree, n_features, values = context.fit.tree, len(context.prepared.features), row.values
    path, used = (
        rule_of(Node(tree, int(tree.apply(row.original[None, :])[0]))),
        tree.features_used(),
    )
    ranked = list(dict.fromkeys([*path, *used, *range(n_features)]))
    in_view = INPUTS_IN_VIEW - (n_features > INPUTS_IN_VIEW)
    pinned = {"row": row.number}  # or other features would pick another example

    def boxes(indices: list[int]) -> Parts:
        return [value_input.show(context, "set.", i, values[i], pinned) for i in indices]

    offered = {*ranked[: max(MOST_INPUTS, len(used))], *row.typed}
    rest = [index for index in ranked[in_view:] if index in offered]
    others = parts.popover("other_values", "Others", parts.row(boxes(rest), width=520))
    return boxes(sorted(ranked[:in_view])), others if rest else None


def truth(fit: Fit, row: Row) -> str:
    prepared = fit.prepared
    if row.typed:
        names = [shorten(prepared.features[index].name, 24) for index in row.typed]
        return f"Row {row.number:,}, with your {listed(names, most=2)}"
    if row.position is None:
        return "The table has no answer for this row"
    kinds = {"test": prepared.test, "training": prepared.train, "pruning": prepared.validation}
    kind = next(kind for kind, rows in kinds.items() if row.position in rows)
    answer = words.answer(fit.tree, prepared.sample.y[row.position])
    return f"The true answer is {answer} (a {kind} row)"


def where(context: Context, row: np.ndarray, paths: prediction.Paths, answer: float) -> Parts:
    """A row that is divided between leaves lies in no one region, so its parts are listed."""
    fit, leaf = context.fit, paths[0][0]
    if len(paths) > 1:
        mixture = prediction.mixture(fit.tree, paths, answer, MOST_PATHS)
        return parts.panel(paths_table(paths, answer, context.palette), "paths"), say(
            mixture, "Together:", "mixture"
        )
    plane = regions_view.plane(context, fit, through=row)
    figure = regions.with_row(regions_view.figure(context, fit, plane, leaf), plane, row, answer)
    return [
        parts.chart("predict_regions", figure, "The star is this row", "max(340px, 44vh)"),
        regions_view.footer(context, plane, [fit], movable=False, remark="The star is this row."),
    ]


def second_opinion(context: Context, ours: str, row: np.ndarray) -> str:
    reference = sklearn_tree.reference(context)
    if not isinstance(reference, Reference):
        return reference
    try:
        answer = words.answer(context.fit.tree, reference.predict(row[None, :])[0])
    except ValueError as error:
        return str(error)
    return f"scikit-learn's tree {'also says' if answer == ours else 'says'} {answer}."
