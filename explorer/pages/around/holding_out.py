"""The controls for how test rows are held out."""

from functools import partial

from explorer.choices import UPLOAD, Changes
from explorer.data.guess.hold_out import is_label
from explorer.data.hold_out import FEWEST_UNITS
from explorer.data.kinds import column_kind
from explorer.pages import parts
from explorer.pages.parts import Parts
from explorer.text.holding_out import WAYS
from explorer.visit import tables
from explorer.visit.context import Setup
from explorer.visit.sources import Table

_LABELS = {"group": "Rows of one group share", "latest": "The latest by"}


def controls(setup: Setup, key: str = "hold_out", **look: object) -> Parts:
    hold_out, target = setup.problem.hold_out, setup.problem.target
    offered = {
        way: [name for name in names if name != target]
        for way, names in setup.work(_columns_for, setup.table).items()
    }
    firsts = {way: names[:1] for way, names in offered.items()}
    ways = {
        way: title
        for way, title in WAYS.items()
        if way == hold_out.way
        or (firsts.get(way, True) and (way != "file" or setup.choices["dataset"] == UPLOAD))
    }

    def choose(way: str) -> Changes:
        return {"hold_out": way, "hold_by": firsts.get(way)}

    second: Parts = None
    if hold_out.way in _LABELS:
        way, column = hold_out.way, hold_out.columns[0]
        titles = parts.titled(dict.fromkeys([*offered[way], column]))
        second = parts.select(f"{key}_by", _LABELS[way], titles, column, partial(_by, way), **look)
    elif hold_out.way == "file":
        second = parts.uploader(f"{key}_file", "The file of test rows", tables.receive_test_rows)
    return parts.select(key, "Test rows", ways, hold_out.way, choose, **look), second


def _by(way: str, column: str) -> Changes:
    return {"hold_out": way, "hold_by": column}


def _columns_for(table: Table) -> dict[str, list[str]]:
    """By way, the likeliest first: text with many values for groups, and dates for time."""
    frame = table.frame
    counts = frame.iloc[:: 1 + len(frame) // 100_000].nunique()
    kinds = {name: column_kind(frame[name]) for name in frame if counts[name] >= FEWEST_UNITS}
    repeating = [name for name in kinds if counts[name] < 0.95 * min(len(frame), 100_000)]
    repeating = [name for name in repeating if kinds[name] == "date" or is_label(frame[name])]
    ordered = [name for name in kinds if kinds[name] != "category"]
    return {
        "group": sorted(repeating, key=lambda name: (kinds[name] != "category", -counts[name])),
        "latest": sorted(ordered, key=lambda name: kinds[name] != "date"),
    }
