"""The little Markdown that a lesson may use. All else in it stays text."""

import re

from explorer.text.escape import for_html

_MARKS = {
    r"\*\*(\S.*?)\*\*": "b",
    r"(?<![\w*])\*(\w[^*]*?\S|\w)\*(?![\w*])": "i",
    r"`([^`]+)`": "code",
}


def lesson_html(text: str) -> str:
    """Bold, italics, code, and a line of its own for each item of a list."""
    markup = re.sub(r"\n(?=\s*(?:[-*]|\d+\.) )", "<br>", for_html(text)).replace("\n", " ")
    for pattern, tag in _MARKS.items():
        markup = re.sub(pattern, rf"<{tag}>\1</{tag}>", markup)
    return markup
