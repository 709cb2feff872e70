"""One run of the app: read the link, draw the sidebar, run the page, write the link."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.text import words
from explorer.ui import streamlit_internals
from explorer.ui.state import choices, link
from explorer.ui.state.context import Context
from explorer.ui.views import extra_settings, sidebar, upload
from explorer.ui.widgets import controls, messages
from explorer.ui.widgets.components import WEB, web_file

PAGES = ("compare", "splits", "grow", "prune", "predict", "data")
_LARGE_TEXT = "html { font-size: 17px !important; }"


def run() -> None:
    st.set_option("client.showErrorDetails", "none")  # here, since hosts override the config file
    streamlit_internals.protect_uploads()
    st.set_page_config("Tree Explorer", web_file("logo.svg"), "wide", initial_sidebar_state=290)
    st.logo(web_file("wordmark.svg"), icon_image=web_file("logo.svg"), size="large")
    pages = [st.Page(WEB.parent / "pages" / f"{name}.py", title=name.title()) for name in PAGES]
    page = st.navigation(pages, position="top")
    link.adopt()
    projector = link.get("projector", link.flag, False)
    st.html(f"<style>{web_file('page.css')}{_LARGE_TEXT * projector}</style>")
    notices, afterwards = st.container(), []
    try:
        context = st.session_state["_lesson"] = _lesson(notices, projector, page.title)
        link.publish(page.title)  # the browser deals with this while the page is computed
        if context:
            page.run()
            afterwards = context.afterwards
        _report_wrong_values(notices)
        link.publish(page.title)
        for work in afterwards:
            work()
    except Exception as error:
        messages.log_unexpected(error)
        notices.error("Something went wrong on our side. Your table and settings are still here.")
    else:
        if afterwards:
            st.rerun()


def _lesson(notices: DeltaGenerator, projector: bool, page: str) -> Context | None:
    """None if the page has nothing to show. Then a notice says why."""
    with notices:
        upload.read_what_is_new()
    with st.sidebar:
        dataset = sidebar.dataset()
        if (source := sidebar.table(dataset)) is None:
            notices.info(
                "This link was made on a file, and files are never stored. Upload the same file "
                "in the sidebar, and the link's settings will apply to it."
            )
            return None
        table, shelves = source
        problem = choices.problem(table)
        settings = choices.settings(dataset, problem.regression)
        sidebar.problem(table, problem)
        about_rows = st.container()
        sidebar.main_settings(settings, problem.regression)
        extra_settings.show(problem, settings)
        controls.switch(
            "projector", "Projector", help="Large text, and on Compare one tree at full width."
        )
    validated = link.get("reduced_error", link.flag, False)
    context = Context(table, problem, settings, shelves, notices, projector, validated)
    return context if _can_learn(context, about_rows) or page == "Data" else None


def _can_learn(context: Context, about_rows: DeltaGenerator) -> bool:
    try:
        _, notes = context.prepared_with_notes
    except ValueError as error:
        with context.status:
            messages.refuse(f"{error} The Data page shows how the table was read.")
        return False
    if notes:
        with about_rows:
            messages.caption(" ".join(notes))
    return True


def _report_wrong_values(notices: DeltaGenerator) -> None:
    if wrong := link.complaints():
        with notices:
            values = words.series(wrong, "and")
            messages.warn(f"The link asks for {values}, which cannot be used. Defaults stand in.")
