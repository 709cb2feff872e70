"""A split's gain worked out with its real counts, as LaTeX."""

import math
import re
from collections.abc import Callable
from string import Template

from explorer.analysis.log_target import as_grown
from explorer.analysis.rivals import gain_ratio, split_information
from explorer.cart.criteria import TIE, Criterion
from explorer.cart.tree import Node
from explorer.text.escape import for_latex
from explorer.text.phrases import number, shorten
from explorer.text.questions import question_at

MOST_TERMS, MOST_BRANCHES, LONGEST_BRANCH = 4, 6, 20


def arithmetic(
    stump: Node, criterion: Criterion, known: Node | None = None, root: Node | None = None
) -> str:
    """If rows with a gap go down every branch, `known` is the same split of the other rows. Given
    the tree's `root`, it goes on to the gain times the node's share of all the rows."""
    node, places = known or stump, _places(stump)
    node = Node(as_grown(node.tree), node.index)
    children = node.children

    def rounded(value: float) -> str:
        return _rounded(value, places)

    def impurity(group: Node) -> str:
        return f"{_worked(group, criterion, places)} = {rounded(group.impurity)}"

    steps = [("before", impurity(node))]
    steps += zip(_branch_names(stump), map(impurity, children[:MOST_BRANCHES]), strict=False)
    terms = [rf"{_share(child.weight, node)} \cdot {rounded(child.impurity)}" for child in children]
    after = sum(child.weight * child.impurity for child in children) / node.weight
    steps.append(("after", rf"{_joined(terms, '+', MOST_BRANCHES)} \approx {rounded(after)}"))
    fall = f"{rounded(node.impurity)} - {rounded(after)}"
    if known:
        fall = rf"{_share(known.weight, stump)} \cdot ({fall})"
    steps.append(("gain", rf"{fall} \approx \mathbf{{{rounded(stump.gain)}}}"))
    if root:
        product = rf"{_share(stump.weight, root)} \cdot {rounded(stump.gain)}"
        decrease = _powers(gain_text(stump.gain * stump.weight / root.weight))
        steps.append(("share × gain", rf"{product} \approx \mathbf{{{decrease}}}"))
    if criterion.by_ratio:
        steps += _ratio_steps(stump, node, rounded)
    lines = r" \\[2pt] ".join(rf"\text{{{for_latex(name)}}} &: {sums}" for name, sums in steps)
    return rf"\begin{{aligned}} {lines} \end{{aligned}}"


def gain_text(gain: float) -> str:
    """Three decimals, as textbooks print it, unless that would hide the number."""
    return f"{gain:.3f}" if 0.01 <= gain < 100 else number(gain * (gain > 1e-300), 3)


def told_apart(one: float, other: float) -> tuple[str, str]:
    """Two unequal gains, in enough digits to show which is the larger."""
    texts = gain_text(one), gain_text(other)
    for digits in range(4, 18):
        if texts[0] == texts[1]:
            texts = number(one, digits), number(other, digits)
    return texts


def _ratio_steps(
    stump: Node, known: Node, rounded: Callable[[float], str]
) -> list[tuple[str, str]]:
    groups = [child.weight for child in known.children]
    groups += [stump.weight - known.weight] * (known != stump)
    terms = [rf"{share} \log_2 {share}" for share in (_share(group, stump) for group in groups)]
    bits, ratio = (
        _powers(gain_text(measure(stump))) for measure in (split_information, gain_ratio)
    )
    return [
        ("split information", f"-{_joined(terms, '-', 3)} = {bits}"),
        ("gain ratio", rf"{rounded(stump.gain)} \div {bits} \approx \mathbf{{{ratio}}}"),
    ]


def _branch_names(stump: Node) -> list[str]:
    return [
        shorten(answer, LONGEST_BRANCH) for answer in question_at(stump).answers[:MOST_BRANCHES]
    ]


def _places(stump: Node) -> int:
    """The decimals of every figure in the sum: enough for the gain to show in their difference."""
    size = stump.gain if stump.gain > TIE * stump.impurity else stump.impurity or 1.0
    if size < 0.01 or size >= 1e15:
        return 2 - math.floor(math.log10(size))
    return 4 if size < 0.025 else 3 if size < 100 else 0


def _worked(group: Node, criterion: Criterion, places: int) -> str:
    latex = criterion.latex
    shares = [] if criterion.regression else [_share(part, group) for part in group.stats if part]
    terms = [Template(latex.term).substitute(p=share) for share in shares]
    # Exact enough to give the impurity's last decimal. Squaring also squares a mean's error.
    value = round(group.value, places + 1 if criterion.by_rank else places // 2 + 2)
    worked = Template(latex.worked).substitute(
        n=_weight(group.weight),
        value=_powers(f"{value + 0.0:.15g}"),
        terms=_joined(terms, latex.joiner, MOST_TERMS),
    )
    return worked.replace("- -", "+ ")


def _share(weight: float, group: Node) -> str:
    return rf"\tfrac{{{_weight(weight)}}}{{{_weight(group.weight)}}}"


def _weight(weight: float) -> str:
    """A count of rows, unless rows have weights."""
    return _powers(number(weight, 5))


def _joined(terms: list[str], sign: str, most: int) -> str:
    if len(terms) > most:
        terms = [*terms[:2], r"\cdots", terms[-1]]
    return f" {sign} ".join(terms)


def _rounded(value: float, places: int) -> str:
    if 0 <= places <= 7:
        return _powers(format(value, f",.{places}f" if abs(value) >= 10_000 else f".{places}f"))
    return _powers(f"{value / 10.0 ** (2 - places):.2f}e{2 - places}")


def _powers(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text).replace(",", "{,}")
