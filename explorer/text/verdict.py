"""The comparison of two trees in words."""

from collections import Counter

from explorer.analysis.rules import rule_of
from explorer.cart.tree import Node
from explorer.compare.differences import Cause, Difference, Verdict
from explorer.text import words
from explorer.text.phrases import counted

_CAUSES = {
    Cause.TIE: (
        "a tie",
        "Both are right. We take the first column; scikit-learn takes one at random.",
    ),
    Cause.FLOAT32: (
        "scikit-learn's float32",
        "scikit-learn rounds values to float32 and never parts two within 1e-7, so it cannot "
        "make our split.",
    ),
    Cause.ROUNDING: (
        "scikit-learn's rounding",
        "The difference is smaller than the rounding error in scikit-learn's sums.",
    ),
    Cause.ONE_HOT: (
        "one-hot columns against subsets",
        "scikit-learn gets one-hot columns, so it can only split off one category at a time.",
    ),
    Cause.MULTIWAY: (
        "multiway splits",
        "We give each category its own branch; scikit-learn only splits in two.",
    ),
    Cause.GAIN_RATIO: (
        "gain ratio",
        "We choose by gain ratio, which scikit-learn lacks; it chooses by information gain.",
    ),
    Cause.MISSING_RULE: (
        "the rule for missing values",
        "We send missing values with the majority; scikit-learn sends them where they score best.",
    ),
    Cause.VALIDATION: (
        "reduced-error pruning",
        "We prune on validation rows, which scikit-learn cannot do.",
    ),
    Cause.SIZE_LIMIT: (
        "the size limit",
        "max_leaf_nodes and ccp_alpha weigh a split against others, and those tie or differ.",
    ),
    Cause.UNEXPLAINED: ("no known cause", "We have no explanation for this one."),
}


def headline(verdict: Verdict) -> tuple[str, str]:
    """A few words, and a sentence on the first difference."""
    differences, share = verdict.differences, words.percent(verdict.agreement)
    agreement = f"They agree on {'all' if verdict.agreement == 1 else share + ' of'} rows."
    if not differences:
        if verdict.agreement < 1:
            agreement += (
                " Each other row lies on a threshold, which scikit-learn holds in float32, or "
                "has a category or a gap that no training row at its node had."
            )
        return "The trees are the same.", agreement
    causes = Counter(difference.cause for difference in differences)
    names = words.series([_CAUSES[cause][0] for cause in causes], "and")
    title = f"The trees differ at {counted(len(differences), 'red node')}, through {names}."
    if set(causes) == {Cause.TIE}:
        title = f"The trees differ only by {counted(len(differences), 'tie')}, ringed in red."
    return title, f"{agreement} {explanation(differences[0])}"


def explanation(difference: Difference) -> str:
    ours, theirs, cause, same_rows = difference
    where = "At the root" if ours.parent is None else f"At depth {ours.depth}"
    if len(steps := ours.steps()) in (1, 2):
        where = f"Where {words.rule_text(rule_of(ours), ours.tree.features)}"
    elif steps:
        where += f", after {words.step_text(*steps[-1])}"
    alike = " They part the training rows alike." * same_rows
    choices = f"ours {_choice(ours)} and scikit-learn's {_choice(theirs)}"
    return f"{where}, {choices}.{alike} {_CAUSES[cause][1]}"


def _choice(node: Node) -> str:
    if node.is_leaf:
        return "stops"
    return f"asks “{words.split_text(node)}” (gain {words.number(node.gain)})"
