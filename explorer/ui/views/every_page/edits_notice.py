"""On every page, a line that says when the current tree is not the algorithm's own."""

import streamlit as st

from explorer.text.edits import summary
from explorer.ui.state import edits
from explorer.ui.state.context import Context


def show(context: Context) -> None:
    if sentence := summary(context.fit):
        with st.container(key="edited", horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/back_hand: {sentence}")
            label = "Undo: use the algorithm's tree"
            st.button(label, "unedit", on_click=edits.use_the_algorithms, type="tertiary")
