"""Tables of HTML: scores beside guessing, the confusion matrix, and the leaves."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit
from explorer.analysis.rules import rule_of
from explorer.analysis.scoring.scores import Scores
from explorer.cart.tree import Node
from explorer.draw.palette import MISTAKE, class_colour, translucent
from explorer.text import words
from explorer.text.escape import for_html
from explorer.text.phrases import count, counted, number, percent, shorten
from explorer.text.scores import MEANINGS, TITLES, measure_text, rate_text

MOST_LEAVES, SHORT_NAME = 100, 14


def scores_table(scores: Scores, models: Mapping[str, Mapping[str, float]] | None = None) -> str:
    """The tree and guessing, or else guessing and these `models`, with their scores by measure."""
    positive = "" if scores.classes is None else scores.classes[scores.standing.goal.positive]
    name, results = f"“{shorten(positive, SHORT_NAME)}”", scores.results
    guessing = {"guessing": {measure: each.guessing for measure, each in results.items()}}
    own = {"tree": {measure: each.tree for measure, each in results.items()}}
    columns = {**guessing, **models} if models else {**own, **guessing}
    rows = [
        f"<tr>{measure_cell(measure, name)}"
        f"{figures(measure_text(measure, each[measure]) for each in columns.values())}</tr>"
        for measure in results
    ]
    on = counted(scores.standing.n_rows, f"{scores.standing.rows} row")
    head = f"<tr><th>On {on}</th>{figures(columns, 'th')}</tr>"
    return f'<table class="scores">{head}{"".join(rows)}</table>'


def measure_cell(measure: str, positive: str) -> str:
    meaning = for_html(MEANINGS[measure].format(positive=positive))
    return f"<td><b>{TITLES[measure]}</b> <small>{meaning}</small></td>"


def figures(texts: Iterable[str], tag: str = "td") -> str:
    return "".join(f'<{tag} class="figure">{for_html(text)}</{tag}>' for text in texts)


def confusion_table(scores: Scores) -> str:
    """True classes down and answers across, with each class's recall and precision."""
    assert scores.classes is not None and scores.confusion is not None
    assert scores.recall is not None and scores.precision is not None
    names = [shorten(name, SHORT_NAME) for name in scores.classes]
    rows = []
    for true, counts in enumerate(scores.confusion):
        shares = counts / (counts.sum() or 1)
        cells = "".join(
            _shaded(n, shares[said], class_colour(true) if said == true else MISTAKE)
            for said, n in enumerate(counts.tolist())
        )
        recall = figures([rate_text(scores.recall[true], False)])
        rows.append(f"<tr><th>is {for_html(names[true])}</th>{cells}{recall}</tr>")
    says = [f"says {name}" for name in names] if len(names) <= 2 else names
    head = f"<tr><th>{'it says' * (len(names) > 2)}</th>{figures([*says, 'recall'], 'th')}</tr>"
    decimals = int(len(names) <= 4)
    precisions = ["–" if np.isnan(p) else percent(p, decimals) for p in scores.precision]
    foot = f"<tr><th>precision</th>{figures(precisions)}<td></td></tr>"
    return f'<table class="confusion">{head}{"".join(rows)}{foot}</table>'


def leaves_table(
    fit: Fit,
    table: pd.DataFrame,
    positive: int,
    chosen: Node | None = None,
    sort: str | None = None,
    scored: str = "test",
) -> str:
    """The first leaves of `table`, and the chosen one. With `sort`, the headings are buttons."""
    tree, regression, tested = fit.tree, fit.prepared.regression, len(fit.prepared.test) > 0
    rate = "mean" if regression else shorten(tree.classes[positive], SHORT_NAME)  # type: ignore[index]
    titles = {"leaf": "leaf", "rule": "rule", "answer": "says", "rows": "rows", "rate": rate}
    titles |= {"lift": "lift"} if table["lift"].notna().any() else {}
    titles |= {"test_rate": f"on {scored} rows"} if tested else {}
    if "new_rate" in table:
        titles = {name: titles[name] for name in ("leaf", "rule", "answer")}
        titles |= {"new_share": "rows, then → now", "new_rate": f"{rate}, then → now"}
    below = np.zeros(len(table), bool) if chosen is None else chosen.holds(table.index.to_numpy())
    shown = (np.arange(len(table)) < MOST_LEAVES) | (table.index == (chosen and chosen.index))
    rows = []
    for leaf, is_chosen in zip(table[shown].itertuples(), below[shown], strict=True):
        cells = _leaf_cells(fit, leaf, sort is not None)
        marks = f'data-pick="{leaf.Index}" class="{"chosen" * bool(is_chosen)}"'
        rows.append(f"<tr {marks}>{''.join(cells[name] for name in titles)}</tr>")
    if rest := len(table) - len(rows):
        rows.append(f'<tr><td></td><td colspan="4">and {rest:,} more</td></tr>')
    head = "".join(_heading(name, for_html(title), sort) for name, title in titles.items())
    return f'<table class="leaves"><thead><tr>{head}</tr></thead>{"".join(rows)}</table>'


def _leaf_cells(fit: Fit, leaf: Any, as_button: bool) -> dict[str, str]:
    tree, regression = fit.tree, fit.prepared.regression
    rule = for_html(words.rule_text(rule_of(Node(tree, leaf.Index)), tree.features))
    for sign in ("≤", "≥", "&gt;", "&lt;"):  # a line must not end inside a comparison
        rule = rule.replace(f" {sign} ", f"&nbsp;{sign}&nbsp;")
    tested = "no rows"
    if leaf.test_rows:
        tested = f"of {leaf.test_rows:,}"
    if not np.isnan(leaf.low):
        ends = (number(e, 3) if regression else percent(e, 0) for e in (leaf.low, leaf.high))
        tested += f", {' to '.join(ends)}"
    answer = for_html(shorten(words.answer(tree, leaf.answer), SHORT_NAME))
    swatch = "" if regression else f'<i style="background:{class_colour(int(leaf.answer))}"></i>'
    return _drift_cells(leaf, regression) | {
        "leaf": figures([str(leaf.leaf)]),
        "rule": f"<td><button>{rule}</button></td>" if as_button else f"<td>{rule}</td>",
        "answer": f'<td class="answer">{swatch}{answer}</td>',
        "rows": figures([count(leaf.rows)]),
        "rate": figures([rate_text(leaf.rate, regression)]),
        "lift": figures([f"{leaf.lift:.1f}×" if leaf.lift >= 1 else f"{leaf.lift:.2f}×"]),
        "test_rate": f'<td class="figure">{rate_text(leaf.test_rate, regression)}'
        f"<br><small>{tested}</small></td>",
    }


def _drift_cells(leaf: Any, regression: bool) -> dict[str, str]:
    """Bold where a figure moved by more than chance."""
    if not hasattr(leaf, "new_rate"):
        return {}
    rates = [rate_text(rate, regression) for rate in (leaf.old_rate, leaf.new_rate)]
    changes = {
        "new_share": (f"{percent(leaf.share)} → {percent(leaf.new_share)}", leaf.share_moved),
        "new_rate": (" → ".join(rates), leaf.rate_moved),
    }
    return {
        name: f'<td class="figure">{f"<mark><b>{text}</b></mark>" if has_moved else text}</td>'
        for name, (text, has_moved) in changes.items()
    }


def _heading(name: str, title: str, sort: str | None) -> str:
    kind = "" if name in ("rule", "answer") else ' class="figure"'
    if sort is None or name in ("rule", "new_share", "new_rate"):
        return f"<th{kind}>{title}</th>"
    order = {name: "ascending", f"-{name}": "descending"}.get(sort, "none")
    return f'<th{kind} aria-sort="{order}"><button data-pick="{name}">{title}</button></th>'


def _shaded(rows: int, share: float, colour: str) -> str:
    style = f' style="background:{translucent(colour, 0.08 + 0.34 * share)}"' * bool(rows)
    return f'<td class="figure"{style}>{rows:,}</td>'
