"""Why a tree gives one row its answer, as plain text."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.rules import rule_of
from explorer.analysis.scoring.decision import threshold_of
from explorer.cart.learn import Settings
from explorer.cart.tree import Node, Tree
from explorer.pages.predict.what_if import Change
from explorer.text import words
from explorer.text.phrases import count, in_full, listed, number, percent, shorten
from explorer.text.scores import why_this_answer

Paths = list[tuple[Node, float]]  # the leaves that a row reaches, with the share of it in each


def reason(leaf: Node, row: np.ndarray, settings: Settings) -> str:
    tree, answer = leaf.tree, words.answer(leaf.tree, leaf.value)
    facts = [
        f"{shorten(feature.name)} is {words.value_text(row[index], feature)}"
        if np.isnan(row[index]) or feature.kind == "category"
        else words.rule_text({0: condition}, [replace(feature, has_missing=False)])
        for index, condition in rule_of(leaf).items()
        for feature in [tree.features[index]]
    ]
    rows = words.rows_text(leaf, "training row")
    alike = f"Here {listed(facts, most=12)}. That leaf holds {rows}"
    if leaf.parent is None:
        alike = f"The only leaf holds {rows}"
    if tree.classes is None:
        return f"{alike}, whose {leaf.tree.centre} is {answer}."
    if threshold_of(tree) is None and np.isclose(leaf.stats, leaf.stats.max()).sum() > 1:
        return f"{alike}. Their vote is tied, and goes to the class that sorts first."
    part = "all" if np.count_nonzero(leaf.stats) == 1 else count(leaf.counts[int(leaf.value)])
    return f"{alike}, {part} of them {answer}. {why_this_answer(leaf)}".strip()


def why_divided(paths: Paths, row: np.ndarray) -> str:
    """For a row that goes down several branches."""
    features = paths[0][0].tree.features
    asked = {node.question.feature for leaf, _ in paths for node, _ in leaf.steps()}
    gaps = [shorten(features[i].name) for i in sorted(asked) if np.isnan(row[i])]
    unknown = f"{listed(gaps)} {'is' if len(gaps) == 1 else 'are'} missing" if gaps else ""
    return (
        f"Here {unknown or 'a category is one that a question has not met'}, so the row goes down "
        f"every branch of such a question, in the shares that the training rows did. It ends in "
        f"{len(paths):,} leaves."
    )


def mixture(tree: Tree, paths: Paths, answer: float, most: int) -> str:
    """The sum that gives the answer, with the `most` largest parts written out."""
    values = [leaf.value if tree.classes is None else leaf.shares[int(answer)] for leaf, _ in paths]
    shown = number if tree.classes is None else percent
    terms = [f"{percent(share)} × {shown(v)}" for (_, share), v in zip(paths, values, strict=True)]
    total = sum(share * value for (_, share), value in zip(paths, values, strict=True))
    working = " + ".join(terms[:most] + ["…"] * (len(terms) > most))
    outcome = "" if tree.classes is None else f" {words.answer(tree, answer)}"
    outcome += ", by weight" * (tree.class_weights is not None)
    if threshold := threshold_of(tree):
        mixed = sum(share * leaf.shares for leaf, share in paths)
        rate = percent(tree.rates(np.asarray(mixed))[threshold.label])
        name = words.answer(tree, threshold.label)
        outcome += f". It is {rate} {name}, against a threshold of {percent(threshold.rate)}"
    return f"{working} ≈ {shown(total)}{outcome}."


def what_if(change: Change, row: np.ndarray, tree: Tree) -> str:
    feature = tree.features[change.feature]
    now, then = (  # not rounded, which could carry a number across a threshold
        in_full(v) if feature.kind == "number" and not np.isnan(v) else words.value_text(v, feature)
        for v in (row[change.feature], change.value)
    )
    answer = words.answer(tree, change.answer)
    return f"If {shorten(feature.name)} were {then} instead of {now}, it would say {answer}."


def unfamiliar(fit: Fit, row: np.ndarray, features: Iterable[int]) -> list[str]:
    """A sentence for each of these features whose value is like none that the tree learned from."""
    sentences = []
    for index in features:
        feature, value = fit.prepared.features[index], row[index]
        column = fit.prepared.training.X[:, index]
        name, text = shorten(feature.name), words.value_text(value, feature)
        known = column[~np.isnan(column)]
        if np.isnan(value):
            if len(known) == len(column):
                sentences.append(f"No training row lacks {name}.")
        elif feature.kind == "category":
            if value not in known:
                sentences.append(f"No training row has this {name}.")
        elif len(known) and not known.min() <= value <= known.max():
            ends = known.min(), known.max(), np.clip(value, known.min(), known.max())
            low, high, nearest = (words.value_text(end, feature) for end in ends)
            sentences.append(
                f"In training, {name} ran from {low} to {high}, so the tree treats {text} just "
                f"like {nearest}."
            )
    return sentences
