"""The sidebar that all pages share: which table, what to learn from it, and how."""

from dataclasses import replace
from functools import partial

import streamlit as st

from explorer.cart import learn
from explorer.cart.learn import Settings
from explorer.data.catalogue import CATALOGUE, NOISES, SIZES
from explorer.data.kinds import column_kind
from explorer.data.options import ReadOptions
from explorer.text import words
from explorer.text.escape import shorten
from explorer.text.phrases import counted
from explorer.ui.state import choices, link, tables
from explorer.ui.state.choices import Problem
from explorer.ui.state.link import UPLOAD
from explorer.ui.state.tables import Shelves, Table
from explorer.ui.views import upload
from explorer.ui.widgets import controls, messages, read_options
from explorer.ui.widgets.controls import bound

MOST_CHIPS = 16
_CRITERIA = {"gain_ratio": "gain ratio", "squared_error": "squared error"}
# These were chosen for one target, and say nothing about another.
_OF_A_TARGET = ("task", "node", "step", "leaves", "ccp_alpha", "min_impurity_decrease")


def dataset() -> str:
    titles = {name: entry.title for name, entry in CATALOGUE.items()}
    name = link.get("dataset", link.one_of([*titles, UPLOAD]), link.FIRST_DATASET)
    own = upload.current()
    if own or name == UPLOAD:
        titles[UPLOAD] = f"Your file: {shorten(own.file.name)}" if own else "Your file"
    options = controls.listing(titles)
    advice = "A built-in table, or the file that you uploaded."
    bound(st.selectbox, "dataset", "Dataset", name, link.switch_table, help=advice, **options)
    link.put("dataset", name)
    return name


def table(name: str) -> tuple[Table, Shelves] | None:
    """None while a link waits for its file."""
    about, own = st.container(), upload.current()
    upload.uploader()
    with about:
        if name != UPLOAD:
            return _example(name), tables.SHARED
        if own is None:
            return None
        read_options.to_link(own.options)
        rows, columns = own.table.frame.shape
        messages.caption(f"{counted(rows, 'row')} and {counted(columns, 'column')}.")
        upload.sheet_picker(
            "sheet", own.file, own.sheet, lambda sheet: upload.read_again(ReadOptions(sheet))
        )
        return own.table, own.shelves


def problem(table: Table, problem: Problem) -> None:
    def set_target(name: str) -> None:
        link.put("target", name)
        for stale in _OF_A_TARGET:
            link.put(stale, None)

    titles = controls.titled(table.frame.columns)
    options = controls.listing(titles)
    advice = "The column that the tree predicts."
    bound(st.selectbox, "target", "Target", problem.target, set_target, help=advice, **options)
    with st.container():
        if column_kind(table.frame[problem.target]) == "number":
            controls.choice(
                st.radio,
                "task",
                "Predict",
                {"classification": "classes", "regression": "a number (regression)"},
                "regression" if problem.regression else "classification",
                horizontal=True,
                help="Treat each value of the target as a class, or predict it as a quantity.",
            )
        _features(table, problem, titles)


def main_settings(settings: Settings, regression: bool) -> None:
    bound(
        st.radio,
        "criterion",
        "criterion",
        settings.criterion,
        options=learn.NUMBER_CRITERIA if regression else learn.CLASS_CRITERIA,
        format_func=lambda name: _CRITERIA.get(name, name),
        horizontal=True,
        help="How mixed a group of rows is. Each split is the one that lowers it most.",
    )
    depth, split = settings.max_depth, settings.min_samples_split
    shown_depth = st.session_state["_last_depth"] = depth or st.session_state.get("_last_depth", 3)
    with st.container(key="depth"):
        bound(
            st.slider,
            "max_depth",
            "max_depth",
            shown_depth,
            min_value=1,
            max_value=max(20, shown_depth),
            disabled=depth is None,
            help="The most questions that the tree may ask about one row.",
        )
        bound(
            st.checkbox,
            "no_limit",
            "no limit",
            depth is None,
            lambda unlimited: choices.put_depth(None if unlimited else shown_depth),
        )
    is_share = split < 1
    bound(
        st.slider,
        "split_share" if is_share else "min_samples_split",
        "min_samples_split",
        split,
        partial(link.put, "min_samples_split"),
        min_value=min(0.01, split) if is_share else 2,
        max_value=max(0.99 if is_share else 100, split),
        format="percent" if is_share else None,
        help="A node with fewer rows than this is not split.",
    )
    link.put("criterion", settings.criterion)
    choices.put_depth(depth)
    link.put("min_samples_split", split)


def _example(name: str) -> Table:
    entry, size, noise = CATALOGUE[name], 300, 0.2
    messages.caption(entry.lesson)
    if entry.generated:
        left, right = st.columns(2)
        advice = "How many rows to generate.", "How far rows stray from the true pattern."
        size = controls.number(
            left.number_input, "size", "Rows", SIZES, size, step=100, help=advice[0]
        )
        noise = controls.number(
            right.number_input, "noise", "Noise", NOISES, noise, step=0.05, help=advice[1]
        )
    options = read_options.from_link()
    try:
        return tables.example(name, size, noise, options)
    except ValueError as error:
        messages.warn(f"The change of type was undone. {error}")
        read_options.to_link(replace(options, types=()))
        return tables.example(name, size, noise, replace(options, types=()))


def _features(table: Table, problem: Problem, titles: dict[str, str]) -> None:
    """With very many features, the shorter list to show is of those left out."""
    candidates, chosen = [name for name in titles if name != problem.target], set(problem.features)
    inverted = len(chosen) > max(MOST_CHIPS, len(candidates) / 2)
    usual = choices.usual_features(table, problem.target)

    def write(listed: list[str]) -> None:
        features = [name for name in candidates if (name in listed) != inverted]
        choices.put_features(usual, features)

    bound(
        st.multiselect,
        "without" if inverted else "features",
        f"Features: all {len(candidates):,}, except" if inverted else "Features",
        [name for name in candidates if (name in chosen) != inverted],
        write,
        **controls.listing({name: titles[name] for name in candidates}),
        placeholder="none" if inverted else "Choose at least one",
        wrap=sum(len(name) + 6 for name in chosen) < 80,
        help="The columns that the tree may ask about.",
    )
    unused = [name for name in candidates if name in table.excluded and name not in chosen]
    if unused:
        reasons = [f"{shorten(name, 24)} ({table.excluded[name]})" for name in unused]
        messages.caption(f"Left out: {words.series(reasons, 'and', 3)}.")
