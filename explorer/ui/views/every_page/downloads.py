"""Files to take away. Each is made only when its button is clicked."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.data.catalogue import CATALOGUE
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export.python_function import python_function
from explorer.export.report.from_app import Origin, app_report
from explorer.export.rules import rules_text
from explorer.export.sklearn_script import sklearn_script
from explorer.export.sql import select
from explorer.export.sql_dialects import DIALECTS
from explorer.ui.compute import jobs
from explorer.ui.state import link, tables
from explorer.ui.state.context import Context
from explorer.ui.state.sources import File
from explorer.ui.widgets import messages

Make = Callable[[], str | bytes]


def button(label: str, file_name: str, make: Make, **look: Any) -> None:
    def made() -> str | bytes:
        try:
            return jobs.download(file_name, make)
        except Exception as error:
            messages.log_unexpected(error)
            raise RuntimeError("The file could not be made.") from None

    st.download_button(
        label, made, file_name, key=f"download_{file_name}", on_click="ignore", **look
    )


def menu(context: Context) -> None:
    """Every export of the current tree, each with what it is for."""
    drawer = st.popover("Export", icon=":material/download:", key="exports", on_change="rerun")
    if not drawer.open:  # Streamlit keeps a button's function, and with it the table
        return
    with drawer:
        for label, file_name, purpose, make in _items(context):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, width=440):
                button(label, file_name, make, width=140)
                st.caption(purpose)
            if label == "SQL":
                _other_databases(context)


def _other_databases(context: Context) -> None:
    """A button each, as a list to choose from could be outrun by the click on a slow line."""
    with st.container(horizontal=True, horizontal_alignment="right", width=440):
        for name, dialect in list(DIALECTS.items())[1:]:
            make = partial(select, context.fit, context.table.reading.formats, name)
            button(
                dialect.title, f"tree_{name}.sql", make, type="tertiary", icon=":material/download:"
            )


def _items(context: Context) -> list[tuple[str, str, str, Make]]:
    fit, formats, palette = context.fit, context.table.reading.formats, context.palette
    tree, target = fit.tree, fit.prepared.target
    picture = partial(to_image, tree, palette=palette, target=target)
    report = partial(app_report, fit, context.goal, palette, _origin(context))
    return [
        ("Report", "tree_report.html", "The tree and its scores, to send or print", report),
        ("PNG", "tree.png", "A picture for slides", partial(picture, "png")),
        ("SVG", "tree.svg", "A picture that stays sharp at any size", partial(picture, "svg")),
        ("DOT", "tree.dot", "To restyle in Graphviz", partial(to_dot, tree, palette)),
        ("Rules", "tree_rules.txt", "One line for each leaf", partial(rules_text, tree, target)),
        (
            "SQL",
            "tree.sql",
            "Predicts in SQLite. For another database:",
            partial(select, fit, formats),
        ),
        (
            "Python function",
            "tree.py",
            "Predicts with no library",
            partial(python_function, fit, formats),
        ),
        (
            "scikit-learn script",
            "sklearn_tree.py",
            "Grows its own tree. Holds your training rows",
            partial(sklearn_script, fit, formats),
        ),
    ]


def _origin(context: Context) -> Origin:
    source, table = tables.source(), context.table
    assert source, "There is a tree, so there is a table."
    is_upload = isinstance(source, File)
    name = source.name if is_upload else CATALOGUE[source.name].title
    return Origin(name, is_upload, table.reading, table.excluded, context.notes, link.url())
