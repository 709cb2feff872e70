"""The options for reading a table, under their names in the link."""

from typing import Any

from explorer.choices import Choices
from explorer.data.encodings import ENCODINGS
from explorer.data.options import ROW_CHOICES, ReadOptions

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


def options_of(choices: Choices) -> ReadOptions:
    overrides = {
        name: values[chosen][1]
        for name, (_, values) in OVERRIDES.items()
        if (chosen := choices[name])
    }
    kinds = [(name.removeprefix("type."), choices[name]) for name in choices.names("type.")]
    return ReadOptions(
        types=tuple((name, kind) for name, kind in kinds if kind),
        drop_duplicates=choices["unique"],
        **{name: choices[name] for name in ("sheet", "missing_words", *ROW_CHOICES)},
        **overrides,
    )


def as_changes(options: ReadOptions) -> dict[str, Any]:
    return {
        **{name: link_name(options, name) for name in OVERRIDES},
        **{name: list(getattr(options, name) or ()) for name in ("missing_words", *ROW_CHOICES)},
        "sheet": options.sheet,
        "unique": options.drop_duplicates,
        "type.": None,
        **{f"type.{name}": kind for name, kind in options.types},
    }


def link_name(options: ReadOptions, name: str) -> str | None:
    values = OVERRIDES[name][1].items()
    return next((key for key, (_, value) in values if value == getattr(options, name)), None)
