"""The report on the app's current tree, with what the app knows of its table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.cart.learn import Settings
from explorer.data.read import Reading
from explorer.draw.palette import Palette
from explorer.export.report.page import Background, report_page
from explorer.export.report.pictures import Picture
from explorer.text import edits, words
from explorer.text.holding_out import how_and_why
from explorer.text.phrases import counted, listed, number, quoted, shorten


@dataclass(frozen=True, eq=False)
class Origin:
    name: str  # of the file or the built-in dataset
    is_upload: bool
    reading: Reading
    excluded: Mapping[str, str]  # the first guesses' reasons
    notes: Sequence[str]  # on the rows
    link: str


def app_report(
    fit: Fit, goal: Goal, palette: Palette, origin: Origin, charts: tuple[Picture, ...] = ()
) -> str:
    taken = {fit.prepared.recipe.column, *(feature.name for feature in fit.tree.features)}
    left_out = {
        name: origin.excluded.get(name, "by choice")
        for name in origin.reading.table
        if name not in taken
    }
    prepared, held_out = fit.prepared, how_and_why(fit.prepared.hold_out)
    logged = "It was grown on the target's log, and answers in its own units." * prepared.recipe.log
    sheet = f", sheet {quoted(origin.reading.sheet)}" * bool(origin.reading.sheet)
    background = Background(
        source=f"learned from {shorten(origin.name)}{sheet}",
        data=[
            _rows(fit, origin.reading),
            held_out * bool(len(prepared.test) and not prepared.is_given),
            *origin.notes,
            " ".join(origin.reading.notes),
        ],
        method=[edits.summary(fit), logged, _settings(fit.settings), _weights(fit, goal)],
        left_out=left_out,
        link=origin.link,
        charts=charts,
        rows_are_given=prepared.is_given,
        link_remark=", which will ask for the same file" * origin.is_upload,
    )
    return report_page(fit, goal, palette, background)


def _rows(fit: Fit, reading: Reading) -> str:
    prepared, (rows, columns) = fit.prepared, reading.table.shape
    if prepared.is_given:
        return f"The saved tree is scored on all {counted(len(prepared.test), 'row')}."
    uses = {
        "to learn from": prepared.train,
        "to prune on": prepared.validation,
        "held out, to test on": prepared.test,
    }
    parts = [f"{len(positions):,} {use}" for use, positions in uses.items() if len(positions)]
    return f"{counted(rows, 'row')} and {counted(columns, 'column')}. Of the rows: {listed(parts)}."


def _settings(settings: Settings) -> str:
    usual = asdict(Settings())
    changed = [
        f"{name} = {value}"
        for name, value in asdict(settings).items()
        if name in ("criterion", "max_depth") or (value != usual[name] and name != "class_weight")
    ]
    return f"Tree Explorer's settings: {listed(changed, most=len(changed))}."


def _weights(fit: Fit, goal: Goal) -> str:
    if fit.prepared.regression or goal.weighing == "equal":
        return ""
    if goal.weighing == "balanced":
        return "The classes were balanced: each counts the same in training, however rare."
    label = quoted(words.answer(fit.tree, goal.positive))
    return (
        f"A wrong answer costs {number(goal.miss_cost)} for a {label} row and "
        f"{number(goal.alarm_cost)} for any other, and training weighed the rows so."
    )
