"""How a page is divided."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def halves() -> Sequence[DeltaGenerator]:
    return st.columns(2, gap=24)
