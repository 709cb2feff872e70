"""Does the tree still hold? A new file that has the target, leaf by leaf."""

import numpy as np
import pandas as pd

from explorer.analysis.new_rows import Predictions
from explorer.analysis.prepared import Fit
from explorer.analysis.rules import rule_of
from explorer.analysis.scoring.drift import drift_table
from explorer.analysis.scoring.leaves import leaf_numbers
from explorer.cart.tree import Node
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, say
from explorer.pages.shared import new_rows
from explorer.text import words
from explorer.text.phrases import counted, leaves, percent, quoted, shorten
from explorer.text.scores import headline, rate_text
from explorer.visit.context import Context

MOST_NAMED = 5


def show(context: Context) -> tuple[Parts, pd.DataFrame | None]:
    """With the columns that the file adds to the table of leaves."""
    rows, target = new_rows.on_show(context), quoted(context.problem.target)
    uploader = parts.uploader("new_rows", f"A newer table that has {target}", new_rows.receive)
    if rows is None:
        return uploader, None
    try:
        predictions = new_rows.predictions(context, rows)
    except ValueError as error:
        return [uploader, new_rows.refusal(rows, error)], None
    about = caption(" ".join([f"{shorten(rows.file.name)}.", *predictions.notes]))
    if predictions.scores is None:
        return [uploader, parts.alert("info", f"The file has no usable {target}."), about], None
    fit, positive = context.fit, context.goal.positive
    if not fit.prepared.regression and np.ptp(predictions.scored[1]) == 0:
        only = words.answer(fit.tree, predictions.scored[1][0])
        text = f"Of the tree's classes the file has only “{only}”, so it cannot check the tree."
        return [uploader, parts.alert("info", text), about], None
    table = drift_table(fit, positive, *predictions.scored)
    forget = button("forget_new_rows", "Put it away", new_rows.forget, "plain")
    return [parts.row(about, forget), _findings(fit, positive, table, predictions)], table


def _findings(fit: Fit, positive: int, table: pd.DataFrame, predictions: Predictions) -> Parts:
    assert predictions.scores
    standing, regression = predictions.scores.standing, fit.prepared.regression
    moved = table[table["rate_moved"] | table["share_moved"]]
    moved = moved.sort_values(["rate_moved", "new_share"], ascending=False)
    lead = f"{leaves(len(moved))} moved by more than chance."
    lead = lead if len(moved) else "No leaf moved by more than chance."
    rate = "mean" if regression else f"share of “{words.answer(fit.tree, positive)}”"
    lines, numbers = [], leaf_numbers(fit.tree)
    for leaf in moved.head(MOST_NAMED).itertuples():
        old, new = (rate_text(each, regression) for each in (leaf.old_rate, leaf.new_rate))
        shares = f"share of the rows went from {percent(leaf.share)} to {percent(leaf.new_share)}"
        changes = [f"{rate} went from {old} to {new}"] * leaf.rate_moved + [
            shares
        ] * leaf.share_moved
        rule = words.rule_text(rule_of(Node(fit.tree, leaf.Index)), fit.tree.features)
        lines.append(
            say(f"{rule}. Its {', and its '.join(changes)}.", f"Leaf {numbers[leaf.Index]}:")
        )
    scored = f"{counted(standing.n_rows, 'new row')}. {' '.join(headline(fit, standing))}"
    return parts.stack(say(scored, lead), lines, key="drift")
