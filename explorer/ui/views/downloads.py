"""Files to take away. Each is made only when its button is clicked."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.analysis.prepared import Fit
from explorer.data.column_format import Formats
from explorer.draw.palette import Palette
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export.python_function import python_function
from explorer.export.rules import rules_text
from explorer.export.sklearn_script import sklearn_script
from explorer.ui.widgets import messages


def button(label: str, file_name: str, make: Callable[[], str | bytes]) -> None:
    def made() -> str | bytes:
        try:
            return make()
        except Exception as error:
            messages.log_unexpected(error)
            raise RuntimeError("The file could not be made.") from None

    st.download_button(label, made, file_name, key=f"download_{file_name}", on_click="ignore")


def of_tree(fit: Fit, formats: Formats, palette: Palette, is_ours: bool) -> None:
    tree, stem = fit.tree, "tree" if is_ours else "sklearn_tree"
    with st.container(horizontal=True, gap="xsmall"):
        button("SVG", f"{stem}.svg", partial(to_image, tree, "svg", palette, fit.prepared.target))
        button("PNG", f"{stem}.png", partial(to_image, tree, "png", palette, fit.prepared.target))
        button("DOT", f"{stem}.dot", partial(to_dot, tree, palette))
        button("Rules", f"{stem}_rules.txt", partial(rules_text, tree, fit.prepared.target))
        if is_ours:
            button("Python function", "tree.py", partial(python_function, fit, formats))
        else:
            script = partial(sklearn_script, fit, formats)
            button("Script with the training rows", "sklearn_tree.py", script)
