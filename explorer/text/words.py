"""Values, thresholds and rules in the user's words. All are plain text, escaped where shown."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from explorer.analysis.log_target import LogTree
from explorer.analysis.rules import Condition, Rule, rule_of
from explorer.cart.criteria import CRITERIA
from explorer.cart.features import UNSEEN, Feature, Sample
from explorer.cart.routing import midpoint
from explorer.cart.tree import Node, Split, Tree
from explorer.text.phrases import counted, date, in_full, listed, number, shorten

FEWEST_DECIMALS, FEWEST_CUT = 3, 4  # of a long threshold, the digits kept and those left off
MOST_SPELLED_OUT = 12  # beyond this, the categories that are kept out read better
LONGEST_EXACT = 200  # characters of a name or a category, in exact rules


def value_text(value: float, feature: Feature) -> str:
    if math.isnan(value):
        return "missing"
    if feature.kind == "category":
        return "a new category" if value == UNSEEN else shorten(feature.categories[int(value)])
    return date(value) if feature.kind == "date" else number(value, 7)


def answer(of: Tree | Sample, value: float) -> str:
    """A prediction or a target value."""
    return number(value) if of.classes is None else shorten(of.classes[int(value)])


def threshold_text(split: Split, feature: Feature, exact: bool = False) -> str:
    """Never rounded, or a value in between would go against the drawn rule. A long threshold
    trails off in "…", after enough decimals to part the training values on either side."""
    if feature.kind == "date":
        return date(split.threshold)
    full = in_full(_written(split))
    digits, e, power = full.partition("e")
    whole, _, decimals = digits.partition(".")
    zeros = len(decimals) - len(decimals.lstrip("0"))
    for places in range(zeros + FEWEST_DECIMALS, 0 if exact else len(decimals) - FEWEST_CUT + 1):
        start = f"{whole}.{decimals[:places]}"
        if not any(repr(value).startswith(start) for value in (split.low, split.high)):
            return f"{start}…{e}{power}"
    return full


def signs(split: Split) -> str:
    """Of the two branches. scikit-learn's float32 may send a value at the threshold right."""
    return "≤>" if _written(split) <= split.threshold else "<≥"


def _written(split: Split) -> float:
    """scikit-learn's 2.45 is really 2.44999993, where one float32 ends and the next begins. It is
    written in the seven digits that float32 has. Any other threshold is written as it is."""
    threshold = split.threshold
    if abs(threshold) < 1e6 and np.float32(threshold) != np.float32(np.nextafter(threshold, 1e6)):
        middle = float(midpoint(split.low, split.high))
        return middle if float(f"{middle:.7g}") == middle else threshold
    return threshold


def rule_parts(rule: Rule, features: Sequence[Feature], most: int = 6) -> list[str]:
    """One statement per feature, naming at `most` so many categories."""
    return [_condition_text(condition, features[i], False, most) for i, condition in rule.items()]


def exact_condition(condition: Condition, feature: Feature, spelled_out: bool = False) -> str:
    """No threshold and no list is cut short. `spelled_out` names a short list of those let in."""
    among = condition.among
    if spelled_out and among and 0 < among.size <= MOST_SPELLED_OUT:
        names = [
            shorten(feature.categories[code], LONGEST_EXACT) for code in among.first(among.size)
        ]
        names += ["missing"] * (condition.missing and feature.has_missing)
        return f"{shorten(feature.name, LONGEST_EXACT)} is {listed(names, None, len(names), 'or')}"
    return _condition_text(condition, feature, True, 0)


def all_of(parts: list[str], joiner: str = "and") -> str:
    """Brackets keep a list's "or" apart from the "and" between statements."""
    bracketed = [f"({part})" if " or " in part and len(parts) > 1 else part for part in parts]
    return f" {joiner} ".join(bracketed)


def rule_text(rule: Rule, features: Sequence[Feature], most: int = 6) -> str:
    return all_of(rule_parts(rule, features, most=most)) or "all rows"


def rows_text(node: Node, noun: str = "row") -> str:
    """ "50 rows", or as J48 has it where gaps share rows between branches, "253.41 rows"."""
    return counted(node.size, noun)


def place(node: Node) -> str:
    rows = rows_text(node)
    if node.parent is None:
        return f"all {rows}"
    return f"the {rows} where {rule_text(rule_of(node), node.tree.features)}"


def is_negated(condition: Condition, feature: Feature) -> bool:
    """A rule names the categories that do not get through, if they are the fewer."""
    assert condition.among
    through = condition.among.size + (condition.missing and feature.has_missing)
    return through > max(2, (condition.among.total + feature.has_missing) / 2)


def spread_text(node: Node) -> str:
    """Of a number: the mean or median, and how far the rows lie from it."""
    centre = node.tree.centre
    spread = node.impurity if centre == "median" else math.sqrt(max(node.impurity, 0))
    if isinstance(node.tree, LogTree):
        return f"{centre} {number(node.value)}, times or over {number(math.exp(spread), 3)}"
    return f"{centre} {number(node.value)} ± {number(spread, 3)}"


def impurity_name(tree: Tree, criterion: str) -> str:
    """Under class weights it is not that of the counts on show."""
    name = "weighted " * (tree.class_weights is not None) + CRITERIA[criterion].impurity_name
    return name + " of the logs" * isinstance(tree, LogTree)


def _condition_text(condition: Condition, feature: Feature, exact: bool, most: int) -> str:
    def named(text: object) -> str:
        return shorten(text, LONGEST_EXACT) if exact else shorten(text)

    name = named(feature.name)
    if condition.among:
        most = len(feature.categories) + 1 if exact else most
        return f"{name} {_categories_text(condition, feature, named, most)}"
    if condition.low >= condition.high:
        return f"{name} is missing"
    above, up_to = condition.above, condition.up_to
    low, high = (split and threshold_text(split, feature, exact) for split in (above, up_to))
    if above and up_to:
        text = f"{low} {'<' if signs(above) == '≤>' else '≤'} {name} {signs(up_to)[0]} {high}"
    elif above:
        text = f"{name} {signs(above)[1]} {low}"
    elif up_to:
        text = f"{name} {signs(up_to)[0]} {high}"
    else:
        return f"{name} is not missing"
    return f"{text} (or missing)" if condition.missing and feature.has_missing else text


def _categories_text(
    condition: Condition, feature: Feature, named: Callable[[object], str], most: int
) -> str:
    assert condition.among
    among, missing = condition.among, condition.missing and feature.has_missing
    if negate := is_negated(condition, feature):
        among, missing = among.others(), feature.has_missing and not missing
    chosen = [named(feature.categories[code]) for code in among.first(most)]
    chosen += [""] * (among.size - len(chosen)) + ["missing"] * missing
    if negate and len(chosen) > 1:
        return f"is neither {listed(chosen, most=most, joiner='nor')}"
    return (
        f"is {'not ' * bool(negate)}{listed(chosen, most=most, joiner='or')}"
        if chosen
        else "is anything"
    )
