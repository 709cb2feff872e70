"""A split's gain worked out with its real counts, as LaTeX. It holds no text of the user's."""

import re
from string import Template

from explorer.analysis.rivals import gain_ratio, split_information
from explorer.cart.criteria import CRITERIA
from explorer.cart.tree import Node
from explorer.text.phrases import number

MOST_TERMS = 4


def arithmetic(node: Node, criterion: str) -> str:
    children = node.children
    names = ["left", "right"] if len(children) == 2 else [f"branch {i + 1}" for i in range(9)]
    steps = [("parent", _impurity(node, criterion))]
    steps += [
        (name, _impurity(child, criterion))
        for name, child in zip(names, children[:MOST_TERMS], strict=False)
    ]
    weighted = [rf"{_share(c.weight, node)} \cdot {_number(c.impurity)}" for c in children]
    after = sum(child.weight * child.impurity for child in children) / node.weight
    steps.append(("children", rf"{_joined(weighted, '+')} \approx {_number(after)}"))
    difference = f"{_number(node.impurity)} - {_number(after)}"
    steps.append(("gain", rf"{difference} \approx \mathbf{{{_number(node.gain)}}}"))
    if CRITERIA[criterion].by_ratio:
        ratio = rf"{_number(node.gain)} \div {_number(split_information(node))}"
        steps.append(("gain ratio", rf"{ratio} \approx \mathbf{{{_number(gain_ratio(node))}}}"))
    lines = r" \\[2pt] ".join(rf"\text{{{name}}} &= {working}" for name, working in steps)
    return rf"\begin{{aligned}} {lines} \end{{aligned}}"


def gain_text(gain: float) -> str:
    """Three decimals, as textbooks print it, unless that would hide the number."""
    return f"{gain:.3f}" if 0.01 <= gain < 100 else number(gain * (gain > 1e-300), 3)


def _impurity(node: Node, criterion: str) -> str:
    latex = CRITERIA[criterion].latex
    terms = [
        Template(latex.term).substitute(p=_share(c, node)) for c in node.stats if c and latex.term
    ]
    working = Template(latex.worked).substitute(
        n=_weight(node.weight), value=_number(node.value), terms=_joined(terms, latex.joiner)
    )
    return f"{working.replace('- -', '+ ')} = {_number(node.impurity)}"


def _share(weight: float, node: Node) -> str:
    return rf"\tfrac{{{_weight(weight)}}}{{{_weight(node.weight)}}}"


def _weight(weight: float) -> str:
    """A count of rows, unless rows have weights."""
    return _with_powers(number(weight))


def _joined(terms: list[str], sign: str) -> str:
    if len(terms) > MOST_TERMS:
        terms = [*terms[:2], r"\cdots", terms[-1]]
    return f" {sign} ".join(terms)


def _number(value: float) -> str:
    return _with_powers(("-" if value < 0 else "") + gain_text(abs(value)))


def _with_powers(text: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", text)
