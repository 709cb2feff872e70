"""The sidebar that all pages share: which table, what to learn from it, and how."""

from contextlib import suppress
from functools import partial

import streamlit as st

from explorer.cart import learn
from explorer.cart.criteria import CRITERIA
from explorer.cart.learn import Settings
from explorer.data.catalogue import CATALOGUE, NOISES, SIZES
from explorer.data.options import ReadOptions
from explorer.text.escape import for_markdown
from explorer.text.phrases import counted, listed, shorten
from explorer.ui.compute import fits
from explorer.ui.state import choices, link, reading_link, tables
from explorer.ui.state.choices import Choices, Problem
from explorer.ui.state.link import UPLOAD
from explorer.ui.state.session import session
from explorer.ui.state.sources import BuiltIn, File, Source, Table
from explorer.ui.views import goal_view
from explorer.ui.views.every_page import extra_settings, upload
from explorer.ui.widgets import controls, messages
from explorer.ui.widgets.controls import bound

MOST_CHIPS = 16
_TASKS = {
    "classification": "classes",
    "cut": "above a cut",
    "regression": "a number (regression)",
    "log": "its log",
}


def show() -> Choices | None:
    """None while a link waits for its file."""
    source = tables.source()
    _dataset()
    about_table = st.container()
    upload.uploader("upload", "Or upload a table", tables.receive)
    with st.container():
        if session().files:
            st.button("Forget your files", on_click=tables.forget_files, type="tertiary")
    if source is None:
        return None
    with about_table:
        table = _table(source)
    chosen = choices.of(table, source.cache)
    problem, settings = chosen.problem, chosen.settings
    _main_settings(settings, problem.regression)
    _problem(table, problem)
    about_rows = st.container()
    extra_settings.show(problem, settings, int(table.frame[problem.target].count()))
    advice = "Large text, and on Compare one tree beside its regions."
    controls.switch("projector", "Projector", help=advice)
    with about_rows, suppress(ValueError):  # the page says why no tree is possible
        prepared, notes = fits.prepare(chosen)
        if notes:
            messages.caption(" ".join(notes))
        goal_view.reminder(prepared)
    return chosen


def left_out_text(table: Table, problem: Problem) -> str:
    used = {problem.target, *problem.features}
    reasons = [f"{shorten(n, 24)} ({why})" for n, why in table.excluded.items() if n not in used]
    return f"Left out: {listed(reasons, most=3)}." if reasons else ""


def _dataset() -> None:
    dataset, file, _ = link.table_key()
    titles = {name: entry.title for name, entry in CATALOGUE.items()}
    for fingerprint, own in session().files.items():
        titles[f"{UPLOAD} {fingerprint}"] = f"Your file: {shorten(own.name)}"
    current = f"{UPLOAD} {file}" if file else dataset
    titles.setdefault(current, "Your file")
    bound(
        st.selectbox,
        "dataset",
        "Dataset",
        current,
        lambda chosen: tables.choose(*chosen.split()),
        **controls.listing(titles),
        help="A built-in table, or a file that you uploaded.",
    )
    link.put("dataset", dataset)


def _table(source: Source) -> Table:
    try:
        with st.spinner("Reading your table…"):  # again, if memory ran short
            table = source.read(reading_link.from_link())
    except ValueError as error:
        messages.warn(f"The link's way of reading the table cannot be used. {error}")
        reading_link.to_link(ReadOptions())
        table = source.read(ReadOptions())
    if isinstance(source, File):
        rows, columns = table.frame.shape
        messages.caption(f"{counted(rows, 'row')} and {counted(columns, 'column')}.")
        upload.sheet_picker("sheet", source, table.reading.sheet, tables.choose_sheet)
    else:
        _about_built_in(source)
    return table


def _problem(table: Table, problem: Problem) -> None:
    titles = controls.titled(table.frame.columns)
    options = controls.listing(titles)
    advice = "The column that the tree predicts."
    bound(
        st.selectbox, "target", "Target", problem.target, choices.put_target, help=advice, **options
    )
    with st.container():
        if len(tasks := choices.tasks(table, problem.target)) > 1:
            _task(problem, tasks)
        _features(table, problem, titles)


def _task(problem: Problem, tasks: list[str]) -> None:
    bound(
        st.radio,
        "task",
        "Predict",
        problem.task,
        partial(choices.put_task, "task"),
        horizontal=True,
        help="Treat each value as a class, ask whether it is above a cut, or predict it as a "
        "quantity (regression). If all values are above 0, their natural log evens out large ones.",
        **controls.listing({task: _TASKS[task] for task in tasks}),
    )
    if problem.cut is not None:
        label = for_markdown(f"Is {shorten(problem.target, 24)} above…")
        write = partial(choices.put_task, "cut")
        bound(st.number_input, "cut", label, problem.cut, write, step=1.0, format="%g")


def _main_settings(settings: Settings, regression: bool) -> None:
    bound(
        st.radio,
        "criterion",
        "criterion :gray[· how mixing is measured]",
        settings.criterion,
        options=learn.NUMBER_CRITERIA if regression else learn.CLASS_CRITERIA,
        format_func=lambda name: CRITERIA[name].title,
        horizontal=True,
        help="How mixed a group of rows is. Each split is the one that lowers it most.",
    )
    depth, split = settings.max_depth, settings.min_samples_split
    shown_depth = session().last_depth = depth or session().last_depth
    with st.container(key="depth"):
        bound(
            st.slider,
            "max_depth",
            "max_depth :gray[· most questions]",
            shown_depth,
            min_value=1,
            max_value=max(20, shown_depth),
            disabled=depth is None,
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
        "min_samples_split :gray[· fewest rows to split]",
        split,
        partial(link.put, "min_samples_split"),
        min_value=min(0.01, split) if is_share else 2,
        max_value=max(0.99 if is_share else 100, split),
        format="percent" if is_share else None,
    )
    link.put("criterion", settings.criterion)
    choices.put_depth(depth)
    link.put("min_samples_split", split)


def _about_built_in(source: BuiltIn) -> None:
    entry = CATALOGUE[source.name]
    messages.caption(entry.description)
    if entry.generated:
        left, right = st.columns(2)
        advice = "How many rows to generate."
        controls.number(
            left.number_input, "size", "Rows", SIZES, source.size, step=100, help=advice
        )
        advice = "How far rows stray from the true pattern."
        controls.number(
            right.number_input, "noise", "Noise", NOISES, source.noise, step=0.05, help=advice
        )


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
    if left_out := left_out_text(table, problem):
        messages.caption(left_out)
