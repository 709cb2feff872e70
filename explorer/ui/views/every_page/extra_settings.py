"""The sidebar's less common settings."""

from dataclasses import asdict
from functools import partial

import streamlit as st

from explorer.cart.learn import CATEGORICAL_SPLITS, MISSING_RULES, Settings
from explorer.ui.state import algorithms, choices, link
from explorer.ui.state.choices import Problem
from explorer.ui.widgets import controls, messages
from explorer.ui.widgets.controls import bound

_IN_VIEW = ("criterion", "max_depth", "min_samples_split")


def show(problem: Problem, settings: Settings, n_rows: int) -> None:
    drawer = st.expander("More", key="more", on_change="rerun")  # filled only while open
    if drawer.open:
        with drawer:
            if not problem.regression:
                _algorithm(settings)
            _splits(settings)
            _limits(settings)
            _pruning(settings, problem.regression)
            _rows(problem, n_rows)
    changed = [
        f"{name} = {value}"
        for name, value in asdict(settings).items()
        if name not in _IN_VIEW and value != getattr(Settings(), name)
    ]
    with st.container():
        if changed and not drawer.open:
            messages.caption(f"Set under More: {', '.join(changed)}.")


def _algorithm(settings: Settings) -> None:
    bound(
        st.segmented_control,
        "algorithm",
        "Set the options as in",
        algorithms.name_of(settings),
        algorithms.choose,
        options=list(algorithms.ALGORITHMS),
        help="CART splits in two, by Gini impurity. ID3 gives each category a branch, by entropy. "
        "C4.5 chooses by gain ratio, shares out rows with gaps, and prunes. "
        "max_depth stays as it is.",
    )


def _rows(problem: Problem, n_rows: int) -> None:
    is_count, fewest = isinstance(problem.test_share, int), choices.FEWEST_TEST_ROWS
    advice = "The rows kept from the trees, to score them on rows they have not seen."
    if is_count:
        options: dict = {"min_value": fewest, "max_value": n_rows - 1, "help": advice}
        write = partial(link.put, "test")
        bound(st.number_input, "test_count", "Test rows", problem.test_share, write, **options)
    else:
        options = {"step": 0.05, "format": "percent", "help": advice}
        controls.number(
            st.slider, "test", "Test share", choices.TEST_SHARES, problem.test_share, **options
        )
    count = max(fewest, min(round(problem.test_share * n_rows), n_rows - 1))
    bound(
        st.toggle,
        "test_is_count",
        "Test set as a count",
        is_count,
        lambda on: link.put("test", count if on else None),
    )
    advice = "Another seed holds out other rows."
    controls.number(st.number_input, "seed", "Seed", choices.SEEDS, problem.seed, help=advice)


def _splits(settings: Settings) -> None:
    controls.choice(
        st.radio,
        "categorical_splits",
        "categorical_splits",
        controls.titled(CATEGORICAL_SPLITS),
        settings.categorical_splits,
        horizontal=True,
        help="Part a feature's categories into the best two groups, or give each its own branch.",
    )
    controls.choice(
        st.radio,
        "missing",
        "missing",
        controls.titled(MISSING_RULES),
        horizontal=True,
        help="Send a row with a missing value down the branch that scores best, down the one with "
        "most rows, or down all of them in proportion.",
    )


def _limits(settings: Settings) -> None:
    bound(
        st.toggle,
        "split_is_share",
        "min_samples_split as a share",
        settings.min_samples_split < 1,
        lambda on: link.put("min_samples_split", 0.1 if on else 2),
        help="Give min_samples_split as a share of the training rows instead of a count.",
    )
    bound(
        st.number_input,
        "min_samples_leaf",
        "min_samples_leaf",
        float(settings.min_samples_leaf),
        lambda rows: link.put("min_samples_leaf", round(rows) if rows >= 1 else rows or None),
        min_value=0.0,
        max_value=float(choices.LARGEST),
        step=1.0,
        format="%g",
        help="The fewest rows that a leaf may hold. A number below 1 is a share of the rows.",
    )
    controls.number(
        st.number_input,
        "max_leaf_nodes",
        "max_leaf_nodes",
        (2, choices.LARGEST),
        None,
        value=None,
        placeholder="no limit",
        help="The most leaves that the tree may have. The best splits are made first.",
    )


def _pruning(settings: Settings, regression: bool) -> None:
    for name, advice in (
        ("min_impurity_decrease", "A split must lower the whole tree's impurity by this much."),
        ("ccp_alpha", "The price of a leaf. Branches that do not earn it are pruned."),
    ):
        options: dict = {"min_value": 0.0, "step": 0.005, "format": "%g", "help": advice}
        bound(st.number_input, name, name, getattr(settings, name), **options)
    if not regression:
        controls.number(
            st.number_input,
            "pruning_confidence",
            "pruning_confidence",
            choices.CONFIDENCES,
            None,
            value=None,
            step=0.05,
            format="%g",
            placeholder="off",
            help="C4.5's pruning, which charges each leaf for the mistakes that it may well make "
            "on new rows. Its usual value is 0.25, and a smaller one prunes more.",
        )
    controls.switch(
        "reduced_error",
        "Reduced-error pruning",
        help="Grow on two thirds of the training rows. Prune what does not help on the rest.",
    )
