"""Why this split?"""

import inspect

from explorer.analysis.editing.by_hand import try_split
from explorer.analysis.editing.own_split import on_known_rows, outcome
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival
from explorer.cart import split_search
from explorer.cart.tree import Node
from explorer.choices import between
from explorer.draw import panels
from explorer.pages import parts
from explorer.pages.parts import Element, Parts, caption, html, say, stack
from explorer.pages.shared import split_picker, table_view, tree_view
from explorer.pages.splits.charts import split_figure
from explorer.pages.splits.impurity_key import impurity_key
from explorer.text import splits as sentences
from explorer.text.arithmetic import arithmetic
from explorer.visit.context import Context

EXTRAS = {"rows": "The rows in this node", "source": "The source of the search"}


def page(context: Context) -> Parts:
    fit = context.fit
    node = context.selected(fit) or fit.tree.root
    rivals = split_picker.rivals(context, fit, node)
    names = [feature.name for feature in fit.prepared.features]
    index = context.choices.get("feature", names.index, usual_feature(node, rivals))
    left: list[Parts] = [
        html(panels.heading("Select a node")),
        tree_view.show(context, "splits_tree", fit, node),
        html(panels.legend(fit.prepared, context.palette, points=False), "legend"),
    ]
    if rivals:
        table = panels.rivals_table(rivals, index, fit.settings.measure.by_ratio)
        known = between(0, len(names) - 1)
        left.append(parts.panel(table, "rivals", lambda picked: {"feature": names[known(picked)]}))
    right = [
        html(panels.heading("Why no split?" if node.is_leaf else "Why this split?")),
        html(impurity_key(fit.settings.measure), "impurity"),
        say(sentences.story(fit, node, rivals), key="story"),
        working(context, fit, node, index, rivals),
    ]
    remark = "It tries every split of a node's rows, and keeps the one that sorts them best."
    extra = parts.chosen(context.choices, "details", EXTRAS, None)
    return [
        parts.question("How does a tree choose its questions?", remark),
        parts.columns(left, right),
        parts.options("details", "Show more", EXTRAS, extra, look="extras"),
        rows_of(context, node) if extra == "rows" else None,
        source_of_the_search() if extra == "source" else None,
    ]


def usual_feature(node: Node, rivals: list[Rival]) -> int:
    if not node.is_leaf:
        return node.question.feature
    if rivals:
        return rivals[0].feature
    return node.parent.question.feature if node.parent else 0


def working(context: Context, fit: Fit, node: Node, index: int, rivals: list[Rival]) -> Parts:
    """The rows along one feature, then the arithmetic of a split of it."""
    rival = next((rival for rival in rivals if rival.feature == index), None)
    stump, role = rival and rival.stump, "unmade" if node.is_leaf else "rival"
    is_trying = bool(rivals) and context.choices["trying"]
    controls: list[Parts] = [
        parts.switch("trying", "Try your own split", is_trying) if rivals else None
    ]
    picker, split, own, sums = None, None, None, list[Parts]()
    if is_trying:
        names = [feature.name for feature in fit.prepared.features]
        titles, hidden = parts.titled(names), "collapsed"
        controls.append(
            parts.select(
                "feature", "Feature", titles, names[index], width=220, label_visibility=hidden
            )
        )
        picker, split = split_picker.show(context, fit, node, index, from_best=False)
    if split:
        own = try_split(fit, node, split)
        judged = outcome(fit, node, own, rivals)
        lead, sentence = sentences.own_split(judged, rivals[0].stump, fit.settings)
        sums.append(say(sentence, lead, "own_outcome"))
    elif index == node.feature_idx and node.path in fit.by_hand:
        own = try_split(fit, node, node.question)
    if own or index == node.feature_idx:
        stump, role = own or stump, "asked"
    if stump:
        known = on_known_rows(fit, node, stump)
        root = fit.tree.root if sentences.weighs_by_share(fit.settings, stump) else None
        sums.append(caption(sentences.arithmetic_title(stump, role, fit, known is not None)))
        sums.append(Element("latex", arithmetic(stump, fit.settings.measure, known, root)))
    figure = split_figure(fit, node, index, rival, own, context.palette)
    chart = parts.chart("split_data", figure, "The node's rows, and the gain", "max(230px, 29vh)")
    return parts.row(controls), chart, picker, stack(sums, key="working")


def rows_of(context: Context, node: Node) -> Parts:
    numbers = context.fit.prepared.row_numbers[context.fit.training_rows(node)]
    rows = context.table.frame.iloc[numbers[: table_view.MOST_ROWS] - 1]
    table = table_view.show(rows[[context.problem.target, *context.problem.features]], len(numbers))
    in_part = f"Of these {len(numbers):,} rows, those with a gap higher up count in part."
    return table, caption(in_part) if abs(node.size - len(numbers)) > 1e-6 else None


def source_of_the_search() -> Parts:
    return [
        caption("This is the code that is running now: explorer/cart/split_search.py."),
        Element("code", inspect.getsource(split_search), {"line_numbers": True, "height": 480}),
    ]
