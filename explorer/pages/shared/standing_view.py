"""Whether the tree beats guessing, in one line, with the one click that helps."""

from explorer.analysis.scoring.standing import Remedy, Standing
from explorer.pages.parts import Parts, button, html
from explorer.text import scores as score_words
from explorer.text.escape import for_html
from explorer.visit import advice
from explorer.visit.context import Context


def show(context: Context, standing: Standing, lead: str, sentence: str) -> Parts:
    sound = standing.is_sound and standing.rows != "training"
    look, mark = ("sound", "✓") if sound else ("unsound", "!")
    sign = f'<i aria-hidden="true" class="{look}">{mark}</i>'
    text = f"{sign}<span><b>{for_html(lead)}</b> {for_html(sentence)}</span>"
    line = html(f'<p class="standing" role="status">{text}</p>', "standing")
    may_grow = standing.remedy is Remedy.BALANCE and not standing.is_overfitted
    for remedy in filter(None, [standing.remedy, Remedy.DEEPEN if may_grow else None]):
        if changes := advice.tested(context, remedy):
            return line, button(f"remedy_{remedy.name}", score_words.REMEDIES[remedy], changes)
    return line
