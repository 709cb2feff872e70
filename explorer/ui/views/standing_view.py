"""Whether the tree beats guessing, in one line, with the one click that helps."""

import streamlit as st

from explorer.analysis.scoring.standing import Remedy, Standing, standing_of
from explorer.text import scores as score_words
from explorer.text.escape import for_html
from explorer.ui.compute import pruning
from explorer.ui.state import choices, goals, link
from explorer.ui.state.context import Context
from explorer.ui.widgets import components

LEVELS_DEEPER = 2


def announce(context: Context) -> None:
    standing = context.memo(standing_of, context.fit, context.goal)
    show(context, standing, *score_words.headline(context.fit, standing))


def show(context: Context, standing: Standing, lead: str, sentence: str) -> None:
    """Call it in a horizontal container."""
    sound = standing.is_sound and standing.rows != "training"
    look, mark = ("sound", "✓") if sound else ("unsound", "!")
    sign = f'<i aria-hidden="true" class="{look}">{mark}</i>'
    text = f"{sign}<span><b>{for_html(lead)}</b> {for_html(sentence)}</span>"
    components.html("standing", f'<p class="standing" role="status">{text}</p>')
    remedy = standing.remedy
    if remedy is None or (remedy is Remedy.PRUNE and not pruning.can_cross_validate(context)):
        return
    if st.button(score_words.REMEDIES[remedy], f"remedy_{remedy.name}"):
        _apply(context, remedy)
        st.rerun()


def _apply(context: Context, remedy: Remedy) -> None:
    if remedy is Remedy.PRUNE:
        pruning.use_suggestion(context)
    elif remedy is Remedy.BALANCE:
        goals.put_weighing("balanced")
    elif remedy is Remedy.DEEPEN:
        choices.put_depth(context.fit.tree.depth + LEVELS_DEEPER)
    else:
        link.put("threshold", None)
