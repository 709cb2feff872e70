"""The controls that override the reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.data.options import ROW_CHOICES, ReadOptions
from explorer.data.read import ChoiceNeeded
from explorer.pages import parts
from explorer.pages.parts import Handler, Parts, button, row, say
from explorer.visit.reading import OVERRIDES, link_name
from explorer.visit.sources import File
from explorer.visit.visit import Action, Visit

Reread = Callable[[ReadOptions, Visit], object]
_AUTOMATIC = "Work it out"
_BETWEEN_WORDS = r"(?<!\d),|,(?!\d)"  # the comma in -99,0 is part of the word


def left_out(key: str, sentences: dict[str, str], options: ReadOptions, reread: Reread) -> Parts:
    """A line for each kind of rows that is not in the table, with a click to keep them."""

    def keep(kind: str) -> Parts:
        if kind not in ROW_CHOICES["keep"]:
            return None
        return button(
            f"{key}_{kind}", "Keep in the table", partial(reread, options.keeping(kind)), "plain"
        )

    return [row(say(sentence), keep(kind)) for kind, sentence in sentences.items()]


def remedies(key: str, refusal: ValueError, reread: Reread) -> Parts:
    """Buttons that answer the reader's question, if it asked one."""
    answers = refusal.answers if isinstance(refusal, ChoiceNeeded) else {}
    return [
        button(f"{key}_{place}", label, partial(reread, answer), "primary")
        for place, (label, answer) in enumerate(answers.items())
    ]


def sheet_picker(key: str, file: File, sheet: str | None, on: Handler, **look: Any) -> Parts:
    if len(file.sheets) < 2:
        return None
    return parts.select(key, "Sheet", parts.titled(file.sheets), sheet, on, **look)


def show(key: str, options: ReadOptions, reread: Reread) -> Parts:
    def override(name: str, label: str, values: dict[str, tuple[str, Any]]) -> Parts:
        known: dict[str, tuple[str, Any]] = {"": (_AUTOMATIC, None)} | values
        return parts.select(
            f"{key}_{name}",
            label,
            {code: title for code, (title, _) in known.items()},
            link_name(options, name) or "",
            lambda code: partial(reread, replace(options, **{name: known[code][1]})),
            width=150,
        )

    def set_missing_words(text: str) -> Action:
        words = tuple(filter(None, map(str.strip, re.split(_BETWEEN_WORDS, text))))
        return partial(reread, replace(options, missing_words=words or None))

    missing_words = parts.text_box(
        f"{key}_missing_words",
        "Missing words",
        ", ".join(options.missing_words or ()),
        set_missing_words,
        placeholder=_AUTOMATIC,
        help="Words that mean “no value” in every column. Write them like this: NA, -999, -99",
        width=170,
    )
    return row([override(name, *about) for name, about in OVERRIDES.items()], missing_words)
