"""The options for reading a table, under their names in the link."""

from typing import Any

from explorer.data.encodings import ENCODINGS
from explorer.data.options import KINDS, ReadOptions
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
    "header": ("First row", {"1": ("Names the columns", True), "0": ("Is data", False)}),
    "day_first": ("Dates", {"1": ("Day first", True), "0": ("Month first", False)}),
    "encoding": ("Encoding", {code: (title, code) for code, title in ENCODINGS.items()}),
}


def from_link() -> ReadOptions:
    overrides = {
        name: values[chosen][1]
        for name, (_, values) in OVERRIDES.items()
        if (chosen := link.get(name, link.one_of(values), ""))
    }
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
    link.put("missing_words", list(options.missing_words or ()) or None)
    link.put("unique", options.drop_duplicates or None)
    link.forget("type.")
    for name, kind in options.types:
        link.put(f"type.{name}", kind)


def link_name(options: ReadOptions, name: str) -> str | None:
    values = OVERRIDES[name][1].items()
    return next((key for key, (_, value) in values if value == getattr(options, name)), None)
