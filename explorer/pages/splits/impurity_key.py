"""What impurity is, as three small groups of rows, each measured by the criterion in use."""

import numpy as np

from explorer.cart.criteria import Criterion
from explorer.draw.palette import GREY, class_colour
from explorer.text.phrases import number

DOTS = 10


def impurity_key(criterion: Criterion) -> str:
    name = criterion.impurity_name
    if criterion.regression:
        meaning = "how far a group's numbers lie apart"
        groups = [_numbers(criterion, gap) for gap in (0, 1, 3)]
    else:
        meaning = "how mixed a group of rows is"
        groups = [
            _classes(criterion, *group) for group in ((0, "pure"), (2, "mixed"), (5, "50:50"))
        ]
    text = (
        f"<b>{name[0].upper()}{name[1:]}</b> says {meaning}. A split <b>gains</b> by lowering it."
    )
    return f'<div class="impurity"><p>{text}</p>{"".join(groups)}</div>'


def _classes(criterion: Criterion, others: int, word: str) -> str:
    dots = [
        _dot(16 + i // 2 * 10, 5 + i % 2 * 10, class_colour(int(i >= DOTS - others)))
        for i in range(DOTS)
    ]
    return _group(dots, word, criterion.impurity(np.array([DOTS - others, others], float)))


def _numbers(criterion: Criterion, gap: float) -> str:
    y, weights = 5 + gap * np.array([-1.0, 0, 1]), np.ones(3)
    dots = [_dot(-9 + value * 9, 3 + 7 * i, GREY) for i, value in enumerate(y)]
    listed = ", ".join(f"{value:g}" for value in y)
    return _group(dots, listed, criterion.impurity(y, weights, criterion.leaf_value(y, weights)))


def _dot(x: float, y: float, colour: str) -> str:
    return f'<i style="left:{x - 4:g}px;top:{y - 4:g}px;background:{colour}"></i>'


def _group(dots: list[str], word: str, impurity: float) -> str:
    caption = f"{word}: <b>{number(impurity, 2)}</b>"
    return f"<figure><div>{''.join(dots)}</div><figcaption>{caption}</figcaption></figure>"
