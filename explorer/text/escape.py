"""Users' text stays text: one function for each language that it is put into."""

import html
import re

LONGEST_NAME = 48
_NUMBER_OR_SIGNS = re.compile(r"[-+][0-9.,]*([eE][-+]?[0-9]+)? ?[%€£$]?|[-+][-+/]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def shorten(text: object, longest: int = LONGEST_NAME) -> str:
    """One printable line. The middle gives way, as names often differ only at their end."""
    line = str(text)
    if len(line) > longest:
        tail = longest // 4
        line = f"{line[: longest - tail - 1]}…{line[-tail:]}"
    return _UNPRINTABLE.sub(" ", line)


def for_html(text: str) -> str:
    """Also for Plotly, which reads tags and these three entities. `%{` is live in templates."""
    return html.escape(text, quote=False)


def for_dot(text: str) -> str:
    """For an HTML-like label, in which Graphviz still expands `\\N` and its kin."""
    return html.escape(text).replace("\\", "\\\\")


def for_markdown(text: str) -> str:
    """Streamlit turns bare addresses into links and `->` or `:x:` into symbols even when they are
    escaped, so a word joiner, which is invisible, breaks those up as well."""
    text = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def for_spreadsheet(text: str) -> str:
    """In a CSV file, a leading apostrophe stops a spreadsheet from running a cell as a formula."""
    starts_formula = text.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if starts_formula and not _NUMBER_OR_SIGNS.fullmatch(text) else text
