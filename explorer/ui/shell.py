"""One run of the app: read the link, draw the sidebar, run the page, write the link."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.data.limits import memory_budget
from explorer.text.phrases import listed
from explorer.ui.compute import costs, fits, jobs
from explorer.ui.hosting import admission, upkeep
from explorer.ui.state import link
from explorer.ui.state.session import Run, carry_over, session
from explorer.ui.views import live
from explorer.ui.views.every_page import (
    downloads,
    edits_notice,
    first_guesses,
    sidebar,
    tour_view,
    upload,
)
from explorer.ui.widgets import components, messages
from explorer.ui.widgets.components import WEB, web_file

PAGES = ("compare", "score", "splits", "grow", "prune", "forest", "predict", "data")
_LARGE_TEXT = "html { font-size: 17px !important; }"


def run() -> None:
    st.set_option("client.showErrorDetails", "none")  # here, since hosts override the config file
    try:
        memory_budget()
    except ValueError as error:
        messages.refuse(str(error))
        return
    upkeep.start()
    carry_over()
    st.set_page_config("Tree Explorer", web_file("logo.svg"), "wide", initial_sidebar_state=290)
    st.logo(web_file("wordmark.svg"), icon_image=web_file("logo.svg"), size="large")
    pages = [st.Page(_script(name), title=name.title()) for name in PAGES]
    page = st.navigation(pages, position="top")
    if wanted := link.page_to_open(page.title):
        st.switch_page(pages[PAGES.index(wanted.lower())])
    link.adopt(page.title)
    projector = link.get("projector", link.flag, False)
    st.html(f"<style>{web_file('page.css')}{web_file('tree.css')}{_LARGE_TEXT * projector}</style>")
    components.serve_plotly()  # now, as a live slider's frame could not do it for its chart
    components.mount("history", "history", None)
    toolbar = st.container(key="export", horizontal_alignment="right")
    with st.container():
        tour_view.show()
    this_run = session().run = Run(notices=st.container())
    try:
        with jobs.running(this_run):
            _draw(this_run, toolbar, page, projector)
            link.publish(final=True)
            live.send_frames(_script(page.title.lower()))
            jobs.finish(this_run)
    except admission.NoRoom as refusal:
        with this_run.notices:
            messages.warn(str(refusal))
            st.button("Try again")
    except Exception as error:
        messages.log_unexpected(error)
        this_run.notices.error(
            "Something went wrong on our side. Your table and settings are still here."
        )


def _draw(this_run: Run, toolbar: DeltaGenerator, page: st.Page, projector: bool) -> None:
    with this_run.notices:
        upload.open_the_commands_file()
        upload.carry_out_attempt()
    with st.sidebar:
        this_run.choices = sidebar.show()
    link.publish(final=False)
    if this_run.choices is None:
        this_run.notices.info(
            "This link was made on a file, and files are never stored. Upload the same file "
            "in the sidebar, and the link's settings will apply to it."
        )
        return
    with this_run.notices:
        first_guesses.ask_about_encoding(this_run.choices)
        first_guesses.ask_about_target(this_run.choices)
        try:
            fits.prepare(this_run.choices)
        except ValueError as error:
            messages.refuse(f"{error} The Data page shows how the table was read.")
        else:
            this_run.context = fits.make_context(this_run.choices, projector)
            admission.need(costs.page(this_run.context.fit))
            first_guesses.ask_about_leak(this_run.context)
            edits_notice.show(this_run.context)
    if this_run.context:
        with toolbar:
            downloads.menu(this_run.context)
    if this_run.context or page.title == "Data":
        page.run()
    if wrong := link.complaints():
        with this_run.notices:
            values = listed(wrong)
            messages.warn(f"The link asks for {values}, which cannot be used. Defaults stand in.")


def _script(page: str) -> Path:
    return WEB.parent / "pages" / f"{page}.py"
