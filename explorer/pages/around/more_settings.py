"""The sidebar's less common settings."""

from typing import Any

from explorer.cart.criteria import CRITERIA
from explorer.cart.learn import (
    CATEGORICAL_SPLITS,
    CLASS_CRITERIA,
    MISSING_RULES,
    NUMBER_CRITERIA,
    Settings,
)
from explorer.choices import CONFIDENCES, FEWEST_TEST_ROWS, LARGEST, OF_THE_SETTINGS, SEEDS, Changes
from explorer.pages import parts
from explorer.pages.around import holding_out
from explorer.pages.parts import Parts, caption, number, options, switch, titled
from explorer.text.phrases import percent
from explorer.visit.context import Setup

_IN_VIEW = ("criterion", "max_depth", "min_samples_split")
# The classic algorithms, as options of our one learner. See docs/algorithm.md.
_CART = Settings()
_ID3 = Settings(criterion="entropy", categorical_splits="multiway")
_C45 = Settings(
    criterion="gain_ratio",
    categorical_splits="multiway",
    missing="fractional",
    min_samples_leaf=2,
    pruning_confidence=0.25,
)
ALGORITHMS = {"CART": _CART, "ID3": _ID3, "C4.5": _C45}


def criterion(setup: Setup) -> Parts:
    """The two usual ones. A rarer one joins them while it is in use."""
    chosen = setup.settings.criterion
    usual = (NUMBER_CRITERIA if setup.problem.regression else CLASS_CRITERIA)[:2]
    titles = {name: CRITERIA[name].title for name in (*usual, chosen)}
    remark = "how mixing is measured"
    return options("criterion", "criterion", titles, chosen, look="radios", remark=remark)


def show(setup: Setup) -> Parts:
    settings, regression = setup.settings, setup.problem.regression
    changed = [
        f"{name} = {value}"
        for name, value in _named(settings).items()
        if name not in _IN_VIEW and value != getattr(_CART, name)
    ]
    controls = [
        None if regression else [_algorithm(settings), _rarer_criterion(settings)],
        _splits(settings),
        _limits(settings),
        _pruning(settings, regression),
        holding_out.controls(setup),
        None if setup.problem.hold_out.way == "file" else _rows(setup),
    ]
    reminder = f"Set under More: {', '.join(changed)}." * bool(changed)
    return parts.expander("more", "More", controls), caption(reminder, "set_under_more")


def _named(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in OF_THE_SETTINGS}


def _as_in(algorithm: str) -> Changes:
    return _named(ALGORITHMS[algorithm]) | {"max_depth": "none"}


def _algorithm(settings: Settings) -> Parts:
    matching = (name for name, own in ALGORITHMS.items() if _named(own) == _named(settings))
    return options(
        "algorithm",
        "Set the options as in",
        titled(ALGORITHMS),
        next(matching, None),
        _as_in,
        shows_label=True,
        help="CART splits in two, by Gini impurity. ID3 gives each category a branch, by entropy. "
        "C4.5 chooses by gain ratio, shares out rows with gaps, and prunes. None limits the depth.",
    )


def _rarer_criterion(settings: Settings) -> Parts:
    titles = {name: CRITERIA[name].title for name in CLASS_CRITERIA[2:]}
    return options(
        "criterion_rarer",
        "Rarer criteria",
        titles,
        settings.criterion if settings.criterion in titles else None,
        lambda name: {"criterion": name},
        look="radios",
    )


def _splits(settings: Settings) -> Parts:
    advice = {
        "categorical_splits": "Part a feature's categories into the best two groups, or give each "
        "its own branch.",
        "missing": "Send a row with a missing value down the branch that scores best, down the one "
        "with most rows, or down all of them in proportion.",
    }
    return [
        options(
            name, name, titled(kinds), getattr(settings, name), look="radios", help=advice[name]
        )
        for name, kinds in zip(advice, (CATEGORICAL_SPLITS, MISSING_RULES), strict=True)
    ]


def _limits(settings: Settings) -> Parts:
    return [
        switch(
            "split_is_share",
            "min_samples_split as a share",
            settings.min_samples_split < 1,
            lambda on: {"min_samples_split": 0.1 if on else 2},
            help="Give min_samples_split as a share of the training rows instead of a count.",
        ),
        number(
            "min_samples_leaf",
            "min_samples_leaf",
            float(settings.min_samples_leaf),
            (0.0, float(LARGEST)),
            lambda rows: {"min_samples_leaf": round(rows) if rows >= 1 else rows or None},
            step=1.0,
            format="%g",
            help="The fewest rows that a leaf may hold. A number below 1 is a share of the rows.",
        ),
        number(
            "max_leaf_nodes",
            "max_leaf_nodes",
            settings.max_leaf_nodes,
            (2, LARGEST),
            placeholder="no limit",
            help="The most leaves that the tree may have. The best splits are made first.",
        ),
    ]


def _pruning(settings: Settings, regression: bool) -> Parts:
    prices = [
        number(
            name, name, getattr(settings, name), (0.0, None), step=0.005, format="%g", help=advice
        )
        for name, advice in (
            ("min_impurity_decrease", "A split must lower the whole tree's impurity by this much."),
            ("ccp_alpha", "The price of a leaf. Branches that do not earn it are pruned."),
        )
    ]
    confidence = number(
        "pruning_confidence",
        "pruning_confidence",
        settings.pruning_confidence,
        CONFIDENCES,
        step=0.05,
        format="%g",
        placeholder="off",
        help="C4.5's pruning, which charges each leaf for the mistakes that it may well make "
        "on new rows. Its usual value is 0.25, and a smaller one prunes more.",
    )
    advice = "Grow on two thirds of the training rows. Prune what does not help on the rest."
    by_rows = switch("reduced_error", "Reduced-error pruning", settings.reduced_error, help=advice)
    return prices, None if regression else confidence, by_rows


def _rows(setup: Setup) -> Parts:
    test, most = setup.problem.test_share, int(setup.table.frame[setup.problem.target].count()) - 1
    advice = "The rows kept from the trees, to score them on rows they have not seen."
    size: Parts
    if is_count := isinstance(test, int):
        size = number("test", "How many", test, (FEWEST_TEST_ROWS, most), help=advice)
    else:
        stops = sorted({*(step / 20 for step in range(19)), test})
        size = parts.slider(
            "test", "Test share", stops, test, titles=list(map(percent, stops)), help=advice
        )
    count = max(FEWEST_TEST_ROWS, min(round(test * (most + 1)), most))
    return [
        size,
        switch(
            "test_is_count",
            "Test set as a count",
            is_count,
            lambda on: {"test": count if on else None},
        ),
        number(
            "seed", "Seed", setup.problem.seed, SEEDS, help="Another seed holds out other rows."
        ),
    ]
