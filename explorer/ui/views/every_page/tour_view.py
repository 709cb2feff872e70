"""The tour: one step of the lesson above the page, with Back and Next."""

import streamlit as st

from explorer.text import lesson
from explorer.ui.state import tour


def offer() -> None:
    if not tour.step():
        st.button(
            "Take the tour",
            on_click=tour.start,
            type="primary",
            icon=":material/school:",
            size="small",
        )


def show() -> None:
    step = tour.step()
    if step is None:
        return
    steps = list(lesson.steps().values())
    at = steps.index(step)
    with st.container(key="tour", horizontal=True, border=True):
        # A key of its own, or an answer that was opened would stay open in the next step.
        with st.container(key=f"tour_text_{step.name}"):
            st.markdown(step.markdown, unsafe_allow_html=True)
        with st.container(horizontal=True, vertical_alignment="center", gap=6, width="content"):
            _parts(steps, at)
            earlier = steps[max(at - 1, 0)]
            st.button("Back", "tour_back", on_click=tour.go_to, args=[earlier], disabled=at == 0)
            if later := steps[at + 1 : at + 2]:
                st.button("Next", "tour_next", on_click=tour.go_to, args=later, type="primary")
            else:
                st.button("Finish", "tour_next", on_click=tour.leave, type="primary")
            st.button("Leave", "tour_leave", on_click=tour.leave, type="tertiary")


def _parts(steps: list[lesson.Step], at: int) -> None:
    first_steps: dict[str, lesson.Step] = {}
    for step in steps:
        first_steps.setdefault(step.part.replace(".", r"\.", 1), step)  # not a list in Markdown
    st.menu_button(
        f"{at + 1} of {len(steps)}",
        list(first_steps),
        key="tour_part",
        on_click=lambda: tour.go_to(first_steps[st.session_state["tour_part"]]),
        type="tertiary",
    )
