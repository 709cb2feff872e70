"""Users' text stays text: one function for each language that it is put into."""

import html
import re

_NUMBER_OR_SIGNS = re.compile(r"[-+][0-9.,]*([eE][-+]?[0-9]+)? ?[%€£$]?|[-+][-+/]+")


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


def for_latex(text: str) -> str:
    """For the inside of `\\text{}`. Every sign goes by its number, so none is a command."""
    return re.sub(r"[^A-Za-z0-9 ]", lambda sign: f'{{\\char"{ord(sign[0]):X}}}', text)


def for_spreadsheet(text: str) -> str:
    """In a CSV file, a leading apostrophe stops a spreadsheet from running a cell as a formula."""
    starts_formula = text.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if starts_formula and not _NUMBER_OR_SIGNS.fullmatch(text) else text
