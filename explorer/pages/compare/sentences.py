"""The comparison of two trees in words."""

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.rules import rule_of
from explorer.cart.learn import Settings
from explorer.cart.tree import Node
from explorer.compare.differences import Cause, Difference, Verdict
from explorer.compare.encoding import MOST_NATIVE_CATEGORIES, Encoding, why_not_native
from explorer.text import words
from explorer.text.phrases import counted, listed, number, percent
from explorer.text.questions import split_text

_RED = "Click a red node to see why."
SAME_QUESTION = (
    "Each such row lies between the two programs' thresholds, or has a category or a gap that no "
    "training row at its node had."
)
_CAUSES = {
    Cause.TIE: ("ties", "The two are equally good."),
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
        "one-hot columns",
        "With one-hot columns, scikit-learn can only split off one category at a time.",
    ),
    Cause.SUBSETS_TRIED: (
        "the subsets tried",
        "min_samples_leaf rules out the best subset of categories, and the two searches try "
        "different ones in its place.",
    ),
    Cause.MULTIWAY: (
        "multiway splits",
        "We give each category its own branch; scikit-learn only splits in two.",
    ),
    Cause.GAIN_RATIO: (
        "gain ratio",
        "We choose by gain ratio, which scikit-learn lacks; it chooses by information gain.",
    ),
    Cause.CRITERION: (
        "the criterion",
        "scikit-learn lacks this criterion, so it chooses by Gini impurity.",
    ),
    Cause.MISSING_RULE: (
        "the rule for missing values",
        "We send missing values with the majority; scikit-learn sends them where they score best.",
    ),
    Cause.FRACTIONAL: (
        "fractional gaps",
        "We send a row with a gap down every branch, which scikit-learn cannot.",
    ),
    Cause.CONFIDENCE: (
        "pruning_confidence",
        "We prune by pruning_confidence, which scikit-learn lacks.",
    ),
    Cause.VALIDATION: (
        "reduced-error pruning",
        "We prune on validation rows, which scikit-learn cannot do.",
    ),
    Cause.SIZE_LIMIT: (
        "the size limit",
        "max_leaf_nodes and ccp_alpha weigh a split against others, and those tie or differ.",
    ),
    Cause.BY_HAND: (
        "choices made by hand",
        "Ours follows a choice made by hand; scikit-learn follows the settings.",
    ),
    Cause.UNEXPLAINED: ("no known cause", "We have no explanation for this one."),
}


def headline(verdict: Verdict) -> tuple[str, str]:
    """The verdict in a line, and what more there is to say, if anything."""
    differences = verdict.differences
    answers = "give every row the same answer"
    if verdict.disagreements:
        share = verdict.disagreements / verdict.rows
        part = percent(share) if share >= 0.001 else "under 0.1%"
        answers = f"disagree on {verdict.disagreements:,} of {verdict.rows:,} rows ({part})"
    if not differences and not verdict.disagreements:
        if verdict.by_hand:
            return "The tree shaped by hand is the one that scikit-learn grew.", ""
        return "Both programs grew the same tree.", ""
    if not differences:
        return f"The trees ask the same questions, but {answers}.", SAME_QUESTION
    causes = dict.fromkeys(difference.cause for difference in differences)
    if set(causes) == {Cause.TIE}:
        ties = counted(len(differences), "tie")
        return f"The trees differ only in {ties} between equally good splits, and {answers}.", _RED
    where = f"at {counted(len(differences), 'node')}"
    if differences[0].ours.parent is None and not differences[0].same_rows:
        where = "from the first question on"
    why = _CAUSES[differences[0].cause][1]
    if len(causes) > 1:
        why = f"The causes are {listed([_CAUSES[cause][0] for cause in causes])}."
    return f"The trees differ {where}, and {answers}.", f"{why} {_RED}"


def without_counterpart(verdict: Verdict, prepared: PreparedTable, settings: Settings) -> str:
    """The settings in force that scikit-learn lacks, unless a difference already names them."""
    measure, has_gaps = settings.measure, any(each.has_missing for each in prepared.features)
    given = f"criterion = {measure.name} (it gets {measure.sklearn_name})"
    lacking = [
        (given, measure.name != measure.sklearn_name, {Cause.CRITERION, Cause.GAIN_RATIO}),
        (
            f"missing = {settings.missing}",
            has_gaps and settings.missing != "learn",
            {Cause.MISSING_RULE, Cause.FRACTIONAL},
        ),
        (
            "multiway splits",
            prepared.has_categories and settings.categorical_splits == "multiway",
            {Cause.MULTIWAY},
        ),
        (
            "pruning_confidence",
            settings.pruning_confidence and not prepared.regression,
            {Cause.CONFIDENCE},
        ),
        ("reduced-error pruning", settings.reduced_error, {Cause.VALIDATION}),
    ]
    causes = {difference.cause for difference in verdict.differences}
    said = causes if len(causes) == 1 else set()
    names = [name for name, in_force, its in lacking if in_force and not its & said]
    return f"scikit-learn has nothing like {listed(names, joiner='or')}." if names else ""


def explanation(difference: Difference) -> str:
    ours = difference.ours
    where = "At the root" if ours.parent is None else f"At depth {ours.depth}"
    if len(steps := ours.steps()) in (1, 2):
        where = f"Where {words.rule_text(rule_of(ours), ours.tree.features)}"
    elif steps:
        asked = steps[-1][0].question.feature
        where += f", where {words.rule_text({asked: rule_of(ours)[asked]}, ours.tree.features)}"
    return f"{where}: {why_they_differ(difference)}"


def why_they_differ(difference: Difference) -> str:
    ours, theirs, why = difference.ours, difference.theirs, _CAUSES[difference.cause][1]
    if difference.cause is Cause.TIE:
        why = f"{'They part the training rows alike.' if difference.same_rows else why} "
        why += _tie_break(ours, theirs)
    return f"Ours {_choice(ours)} and scikit-learn's {_choice(theirs)}. {why}"


def encoding_text(prepared: PreparedTable, settings: Settings) -> str:
    """How scikit-learn gets the table's categories. Empty if there are none."""
    if not prepared.has_categories:
        return ""
    encoding = Encoding.best_for(prepared, settings)
    if not encoding.one_hot:
        return "scikit-learn gets the categories as they are, with its categorical_features option."
    why = why_not_native(prepared, settings)
    why = why or f"it takes at most {MOST_NATIVE_CATEGORIES} categories in a column"
    which = "the categories"
    if encoding.native:
        names = [words.shorten(prepared.features[i].name) for i in sorted(encoding.one_hot)]
        which = f"the other categories as they are, but {listed(names, most=3)}"
    return f"scikit-learn gets {which} one-hot, as a yes-or-no column for each: {why}."


def no_twin(node: Node, counterpart: Node, in_ours: bool) -> str:
    """Why the other tree selects a larger node. Empty if it has one with just the same rows."""
    if counterpart.size == node.size:
        return ""
    other_tree = "Our tree" if in_ours else "scikit-learn's tree"
    return (
        f"{other_tree} has no node with just the selected {words.rows_text(node)}. It shows the "
        f"smallest that they all reach, which has {words.rows_text(counterpart)}."
    )


def _tie_break(ours: Node, theirs: Node) -> str:
    ours_at, theirs_at = ours.question.feature, theirs.question.feature
    if ours_at < theirs_at:
        return "We take the first column; scikit-learn takes one at random."
    if ours_at == theirs_at:
        return (
            "They are in one column, where the order of each program's search, or the last digit "
            "of its rounding, decides."
        )
    return "Under these settings, our search does not put scikit-learn's split forward."


def _choice(node: Node) -> str:
    if node.is_leaf:
        return "stops"
    return f"asks “{split_text(node)}” (gain {number(node.gain)})"
