"""One run of the app: read the link, draw the sidebar, run the page, write the link."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.draw import words
from explorer.ui import choices, controls, link, more, privacy, sidebar, text, upload
from explorer.ui.components import WEB, web_file
from explorer.ui.lesson import Lesson

PAGES = ("compare", "splits", "grow", "prune", "predict", "data")
_LARGE_TEXT = "html { font-size: 17px !important; }"


def run() -> None:
    st.set_option("client.showErrorDetails", "none")  # here, since hosts override the config file
    privacy.protect_uploads()
    st.set_page_config("Tree Explorer", web_file("logo.svg"), "wide", initial_sidebar_state=290)
    st.logo(web_file("wordmark.svg"), icon_image=web_file("logo.svg"), size="large")
    pages = [st.Page(WEB.parent / "pages" / f"{name}.py", title=name.title()) for name in PAGES]
    page = st.navigation(pages, position="top")
    link.adopt()
    projector = link.get("projector", link.flag, False)
    st.html(f"<style>{web_file('page.css')}{_LARGE_TEXT * projector}</style>")
    notices, afterwards = st.container(), []
    try:
        lesson = st.session_state["_lesson"] = _lesson(notices, projector, page.title)
        link.publish(page.title)  # the browser deals with this while the page is computed
        if lesson:
            page.run()
            afterwards = lesson.afterwards
        _report_wrong_values(notices)
        link.publish(page.title)
        for work in afterwards:
            work()
    except Exception as error:
        text.log_unexpected(error)
        notices.error("Something went wrong on our side. Your table and settings are still here.")
    else:
        if afterwards:
            st.rerun()


def _lesson(notices: DeltaGenerator, projector: bool, page: str) -> Lesson | None:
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
        asked = choices.question(table)
        settings = choices.settings(dataset, asked.regression)
        sidebar.question(table, asked)
        about_rows = st.container()
        sidebar.main_settings(settings, asked.regression)
        more.show(asked, settings)
        controls.switch(
            "projector", "Projector", help="Large text, and on Compare one tree at full width."
        )
    validated = link.get("reduced_error", link.flag, False)
    lesson = Lesson(table, asked, settings, shelves, notices, projector, validated)
    return lesson if _can_learn(lesson, about_rows) or page == "Data" else None


def _can_learn(lesson: Lesson, about_rows: DeltaGenerator) -> bool:
    try:
        _, notes = lesson.prepared
    except ValueError as error:
        with lesson.status:
            text.refuse(f"{error} The Data page shows how the table was read.")
        return False
    if notes:
        with about_rows:
            text.caption(" ".join(notes))
    return True


def _report_wrong_values(notices: DeltaGenerator) -> None:
    if wrong := link.complaints():
        with notices:
            values = words.series(wrong, "and")
            text.warn(f"The link asks for {values}, which cannot be used. Defaults stand in.")
