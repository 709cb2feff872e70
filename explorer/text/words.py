"""Values, branches and rules in the user's words. All are plain text, escaped where shown."""

import math
from collections.abc import Callable, Sequence
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from explorer.analysis.rules import Condition, Rule
from explorer.cart.features import DAY, Feature
from explorer.cart.routing import midpoint
from explorer.cart.tree import Node, Split, Tree
from explorer.text.escape import shorten
from explorer.text.phrases import listed


def number(value: float, digits: int = 4) -> str:
    """Rounded, but never in its whole part."""
    if 1 <= abs(value) < 1e15:
        digits = max(digits, int(math.log10(abs(value))) + 1)
    return f"{value + 0.0:.{digits}g}"


def percent(share: float) -> str:
    """Only all is 100%."""
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def score(value: float | None, regression: bool) -> str:
    if value is None:
        return "–"
    return f"{value:.3f}" if regression else percent(value)


def score_name(regression: bool) -> str:
    return "R²" if regression else "accuracy"


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{number(seconds * 1000, 2)} ms"


def series(items: Sequence[str], joiner: str = "or", most: int = 6) -> str:
    """A list of at most `most` parts, of which "12 more" is one."""
    return listed(items, most=most - (len(items) > most), joiner=joiner)


def date(seconds: float) -> str:
    moment = np.datetime64(round(seconds * 1e6), "us")
    return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")


def value_text(value: float, feature: Feature) -> str:
    if math.isnan(value):
        return "missing"
    if feature.kind == "category":
        return shorten(feature.categories[int(value)])
    return date(value) if feature.kind == "date" else number(value, 7)


def answer(tree: Tree, value: float) -> str:
    """A prediction or a target value."""
    return number(value) if tree.classes is None else shorten(tree.classes[int(value)])


def threshold_text(split: Split, feature: Feature, exact: bool = False) -> str:
    """A long threshold is rounded down, and never past a training value. So the training rows, and
    a value typed just as it is drawn, go where the drawn rule says."""
    threshold = midpoint(split.low, split.high)
    if feature.kind == "date":
        whole_days = split.low % DAY == split.high % DAY == 0 and not exact
        rounded = threshold // (unit := DAY if whole_days else 1) * unit
        return date(rounded if rounded >= split.low and not exact else threshold)
    full = Decimal(repr(float(threshold)))
    if not exact and len(full.normalize().as_tuple().digits) > 6:
        first = max(4, min(full.adjusted() + 2, 17))
        floors = (Context(digits, ROUND_FLOOR).create_decimal(full) for digits in range(first, 18))
        threshold = next(float(floor) for floor in floors if float(floor) >= split.low)
    return repr(float(threshold) + 0.0).removesuffix(".0")


def branch_text(node: Node, branch: int, most: int = 3) -> str:
    """The words on one branch: "≤ 2.45", "female", "missing"."""
    split, sent = node.question, node.categories
    feature = node.tree.features[split.feature]
    takes_missing = feature.has_missing and split.missing_branch == branch
    if sent is None:
        if math.isinf(split.threshold):
            return "missing" if branch else "not missing"
        text = f"{'>' if branch else '≤'} {threshold_text(split, feature)}"
        return f"{text} or missing" if takes_missing else text
    names = sent[branch]
    if len(split.listed) == 1:  # one category against all others, as scikit-learn splits
        condition = Condition().narrowed(split, branch, feature)
        return _categories_text(condition, feature, shorten, most).removeprefix("is ")
    named = [shorten(name) for name in names]
    if len(named) > most:
        named[most - 1 :] = [f"{len(named) - most + 1:,} more"]
    return series(named + ["missing"] * takes_missing, most=most + 1)


def step_text(node: Node, branch: int) -> str:
    """One branch as a statement: "petal length ≤ 2.45", "sex is female"."""
    name, text = shorten(node.tree.features[node.question.feature].name), branch_text(node, branch)
    is_threshold = node.split is not None and math.isfinite(node.split)
    return f"{name} {text}" if is_threshold else f"{name} is {text}"


def split_text(node: Node) -> str:
    feature = node.tree.features[node.question.feature]
    if len(node.children) > 2:
        return f"{shorten(feature.name)} ({len(node.children):,} branches)"
    return step_text(node, int(node.split == math.inf))


def rule_parts(rule: Rule, features: Sequence[Feature], exact: bool = False) -> list[str]:
    """One statement per feature. With `exact`, no threshold is rounded and no list cut short."""
    return [_condition_text(condition, features[i], exact) for i, condition in rule.items()]


def rule_text(rule: Rule, features: Sequence[Feature]) -> str:
    return " and ".join(rule_parts(rule, features)) or "all rows"


def shares_text(node: Node, most: int = 4) -> str:
    """ "37 versicolor and 38 virginica", or the mean and its spread."""
    if node.tree.classes is None:
        return f"mean {number(node.value)} ± {number(math.sqrt(max(node.impurity, 0)), 3)}"
    order = np.argsort(-node.stats, kind="stable")[: np.count_nonzero(node.stats)]
    return series([f"{answer(node.tree, k)}: {node.stats[k]:,.0f}" for k in order], "and", most)


def impurity_name(criterion: str) -> str:
    return {"gini": "Gini impurity", "squared_error": "variance"}.get(criterion, "entropy")


def _condition_text(condition: Condition, feature: Feature, exact: bool) -> str:
    def named(text: object) -> str:
        return shorten(text, 200) if exact else shorten(text)

    name = named(feature.name)
    if condition.categories is not None:
        most = len(feature.categories) + 1 if exact else 6
        return f"{name} {_categories_text(condition, feature, named, most)}"
    if condition.low >= condition.high:
        return f"{name} is missing"
    above, up_to = (split and threshold_text(split, feature, exact) for split in condition[:2])
    if above and up_to:
        text = f"{above} < {name} ≤ {up_to}"
    elif above or up_to:
        text = f"{name} > {above}" if above else f"{name} ≤ {up_to}"
    else:
        return f"{name} is not missing"
    return f"{text} (or missing)" if condition.missing and feature.has_missing else text


def _categories_text(
    condition: Condition, feature: Feature, named: Callable[[object], str], most: int
) -> str:
    """Names those that get through, or those that do not if they are much fewer."""
    assert condition.categories is not None
    names = [*feature.categories, *["missing"] * feature.has_missing]
    through = np.append(condition.categories, condition.missing)[: len(names)]
    negate = through.sum() > max(2, len(names) / 2)
    codes = np.flatnonzero(through != negate)
    chosen = [named(names[code]) for code in codes[:most]] + [""] * (len(codes) - most)
    if negate and len(chosen) > 1:
        return f"is neither {series(chosen, 'nor', most)}"
    return f"is {'not ' * bool(negate)}{series(chosen, most=most)}" if chosen else "is anything"
