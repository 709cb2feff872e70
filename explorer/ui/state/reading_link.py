"""The options for reading a table, under their names in the link."""

from functools import partial
from typing import Any

from explorer.data.encodings import ENCODINGS
from explorer.data.options import KINDS, ROW_CHOICES, ReadOptions
from explorer.ui.state import link

# For each option: its label, and for each name in a link, the title and the value.
OVERRIDES: dict[str, tuple[str, dict[str, tuple[str, Any]]]] = {
    "separator": (
        "Separator",
        {
            "comma": ("Comma", ","),
            "semicolon": ("Semicolon", ";"),
            "tab": ("Tab", "\t"),
            "pipe": ("Pipe", "|"),
            "spaces": ("Spaces", " "),
        },
    ),
    "decimal": ("Decimal mark", {"point": ("Point: 1.5", "."), "comma": ("Comma: 1,5", ",")}),
    "header": (
        "First row",
        {
            "1": ("Names the columns", True),
            "0": ("Is data", False),
            "2": ("First of two with names", 2),
        },
    ),
    "day_first": ("Dates", {"1": ("Day first", True), "0": ("Month first", False)}),
    "encoding": ("Encoding", {code: (title, code) for code, title in ENCODINGS.items()}),
}


def from_link() -> ReadOptions:
    if link.get("encoding", str, "") == "big5":
        link.put("encoding", "cp950")  # Windows's Big5, which has more characters
    overrides = {
        name: values[chosen][1]
        for name, (_, values) in OVERRIDES.items()
        if (chosen := link.get(name, link.one_of(values), ""))
    }
    for name, known in ROW_CHOICES.items():
        overrides[name] = link.get_all(name, partial(_all_of, known), None) or ()
    kinds = {name: link.get(name, link.one_of(KINDS), "") for name in link.names("type.")}
    return ReadOptions(
        sheet=link.get("sheet", str, None),
        missing_words=link.get_all("missing_words", tuple, None),
        types=tuple((name.removeprefix("type."), kind) for name, kind in kinds.items() if kind),
        drop_duplicates=link.get("unique", link.flag, False),
        **overrides,
    )


def to_link(options: ReadOptions) -> None:
    for name in OVERRIDES:
        link.put(name, link_name(options, name))
    link.put("sheet", options.sheet)
    for name in ("missing_words", *ROW_CHOICES):
        link.put(name, list(getattr(options, name) or ()) or None)
    link.put("unique", options.drop_duplicates or None)
    link.forget("type.")
    for name, kind in options.types:
        link.put(f"type.{name}", kind)


def link_name(options: ReadOptions, name: str) -> str | None:
    values = OVERRIDES[name][1].items()
    return next((key for key, (_, value) in values if value == getattr(options, name)), None)


def _all_of(known: tuple[str, ...], texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(link.one_of(known), texts))
