"""A split as a question, and its branches as the answers."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from explorer.analysis.rules import ANYTHING, branch_conditions
from explorer.cart.tree import Node
from explorer.text.phrases import LONGEST_NAME, listed, shorten
from explorer.text.words import signs, threshold_text

MOST_NAMED = 60  # categories, in a question that is given in full


class Question(NamedTuple):
    """Either "is the feature so?", with yes and no for answers, or just "which is it?"."""

    feature: str
    answers: list[str]
    test: str = ""  # such as "≤ 2.45", "is missing", or "is" before the categories
    categories: tuple[str, ...] = ()  # the first of them
    n_categories: int = 0

    def claim(self, most: int = 4, longest: int = LONGEST_NAME) -> str:
        """At `most` so many categories, none past the `longest`. The feature gets twice that."""
        names = [shorten(name, longest) for name in self.categories]
        values = listed(names, self.n_categories, most, "or")
        return " ".join(
            filter(None, [shorten(self.feature, min(2 * longest, LONGEST_NAME)), self.test, values])
        )

    def wordings(self) -> Iterator[str]:
        """From the fullest to the shortest. A threshold is never cut."""
        for most, longest in [*((most, LONGEST_NAME) for most in (5, 4, 3)), (2, 24), (2, 14)]:
            yield f"{self.claim(most, longest)}?"
        # A few letters of each category would say less than their number. A click lists them.
        short = self._replace(
            test=f"is one of {self.n_categories:,}", categories=(), n_categories=0
        )
        for longest in (14, 11, 9, 7, 5):
            yield f"{(short if self.n_categories > 1 else self).claim(2, longest)}?"


def question_at(node: Node) -> Question:
    split = node.question
    feature = node.tree.features[split.feature]
    gaps = [feature.has_missing and split.missing_branch == i for i in range(split.n_children)]
    if split.listed:
        return _about_categories(node, gaps)
    if math.isinf(split.threshold):
        return Question(feature.name, ["no", "yes"], "is missing")
    answers = [word + " or missing" * gap for word, gap in zip(("yes", "no"), gaps, strict=True)]
    return Question(feature.name, answers, f"{signs(split)[0]} {threshold_text(split, feature)}")


def split_text(node: Node, most: int = 4) -> str:
    """For use in a sentence: "petal length ≤ 2.45", "sex is female", "Outlook (3 branches)"."""
    asked = question_at(node)
    if asked.test:
        return asked.claim(most)
    if len(asked.answers) > 2:
        return f"{asked.claim()} ({len(asked.answers):,} branches)"
    return f"{asked.claim()} is {asked.answers[0]}"


def _about_categories(node: Node, gaps: list[bool]) -> Question:
    index, before = node.question.feature, ANYTHING
    feature = node.tree.features[index]
    if len(gaps) > 2:
        sent = zip(node.categories or [], gaps, strict=True)
        groups = [[*map(shorten, names), *["missing"] * gap] for names, gap in sent]
        return Question(feature.name, [listed(names, most=3, joiner="or") for names in groups])
    # Each side has all the table's categories that can reach it, so that "no" is true of the rest.
    for ancestor, branch in node.steps():
        if ancestor.question.feature == index:
            before = before.narrowed(branch_conditions(ancestor)[branch])
    sides = []
    for condition, gap in zip(branch_conditions(node), gaps, strict=True):
        among, missing = before.narrowed(condition).among, ["missing"] * (gap and before.missing)
        assert among
        names = [*(str(feature.categories[code]) for code in among.first(MOST_NAMED)), *missing]
        sides.append((tuple(names), among.size + len(missing)))
    sizes = [size for _, size in sides]
    if sizes == [1, 1]:
        return Question(feature.name, [shorten(names[0]) for names, _ in sides])
    yes = sizes.index(min(sizes))
    return Question(feature.name, ["no", "yes"] if yes else ["yes", "no"], "is", *sides[yes])
