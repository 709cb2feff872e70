"""The sidebar that all pages share: which table, what to learn from it, and how."""

from functools import partial

from explorer.choices import UPLOAD, Changes, Choices
from explorer.course import folders
from explorer.data.catalogue import CATALOGUE, NOISES, SIZES
from explorer.pages import parts
from explorer.pages.around import more_settings
from explorer.pages.parts import Parts, button, caption, row, stack
from explorer.pages.score.pin_view import pin
from explorer.pages.shared import read_options
from explorer.text.holding_out import how_and_why
from explorer.text.phrases import listed, percent, shorten
from explorer.visit import saving, tables
from explorer.visit.belongings import Belongings
from explorer.visit.context import Context, Setup
from explorer.visit.problem import Problem, tasks, usual_features, with_features
from explorer.visit.sources import CourseTable, File, Table

MOST_CHIPS = 16
_TASKS = {
    "classification": "classes",
    "cut": "above a cut",
    "regression": "a number (regression)",
    "log": "its log",
}


receive = partial(saving.receive, pin=pin)  # a table, or saved work


def show(setup: Setup) -> Parts:
    return [
        of_tables(setup.choices, setup.belongings, _about_the_table(setup)),
        more_settings.criterion(setup),
        None if setup.choices.is_on_a_phone else sliders(setup),
        _problem(setup),
        more_settings.show(setup),
        None
        if setup.choices.is_on_a_phone
        else parts.switch("projector", "Projector", setup.choices["projector"]),
    ]


def of_tables(choices: Choices, belongings: Belongings, about: Parts = None) -> Parts:
    titles = {name: entry.title for name, entry in CATALOGUE.items()}
    titles |= parts.titled(folders.tables())
    for file in belongings.files:
        titles[f"{UPLOAD} {file.fingerprint}"] = f"Your file: {shorten(file.name)}"
    current = choices["dataset"]
    if current == UPLOAD and choices["file"]:
        current += f" {choices['file']}"
    titles.setdefault(current, "Your file")

    def choose(chosen: str) -> Changes:
        fingerprint = chosen.removeprefix(f"{UPLOAD} ")
        return (
            {"dataset": chosen}
            if fingerprint == chosen
            else {"dataset": UPLOAD, "file": fingerprint}
        )

    forget = button("forget_files", "Forget your files", tables.forget_files, "plain")
    return [
        parts.select("dataset", "Dataset", titles, current, choose),
        about,
        parts.uploader("upload", "Or upload a table", receive),
        forget if belongings.files else None,
    ]


def about_the_rows(context: Context) -> Parts:
    """With a reminder of what is set on Score, since that changes the tree on every page."""
    goal = context.goal
    hold_out = context.problem.hold_out
    about = [*context.notes, how_and_why(hold_out) * (hold_out.way != "random")]
    notes = caption("" if context.choices["asks_about_target"] else " ".join(about).strip())
    set_there = [{"equal": "", "balanced": "balanced classes", "costs": "costs"}[goal.weighing]]
    set_there += [f"threshold {percent(goal.threshold)}"] if goal.threshold else []
    if not any(set_there):
        return notes
    reminder = caption(f"Set on Score: {', '.join(filter(None, set_there))}.")
    return notes, row(reminder, button("reset_goal", "Reset", {"class_weight": None}, "plain"))


def left_out_text(table: Table, problem: Problem) -> str:
    used = {problem.target, *problem.features}
    reasons = [f"{shorten(n, 24)} ({why})" for n, why in table.excluded.items() if n not in used]
    return f"Left out: {listed(reasons, most=3)}." if reasons else ""


def _about_the_table(setup: Setup) -> Parts:
    source, table = setup.source, setup.table
    if isinstance(source, File):
        return read_options.sheet_picker(
            "sheet", source, table.reading.sheet, lambda sheet: partial(tables.choose_sheet, sheet)
        )
    if isinstance(source, CourseTable):
        return None
    entry = CATALOGUE[source.name]
    shape = parts.columns(
        parts.number("size", "Rows", source.size, SIZES, step=100, help="How many to generate."),
        parts.number(
            "noise",
            "Noise",
            source.noise,
            NOISES,
            step=0.05,
            help="How far rows stray from the true pattern.",
        ),
    )
    return shape if entry.generated else None


def sliders(setup: Setup) -> Parts:
    settings = setup.settings
    depth, has_no_limit = settings.max_depth or setup.choices["last_depth"], not settings.max_depth
    depths = sorted({*range(1, 21), depth})
    no_limit = parts.switch(
        "no_limit",
        "no limit",
        has_no_limit,
        lambda on: {"max_depth": "none", "last_depth": depth} if on else {"max_depth": depth},
    )
    deep = parts.slider(
        "max_depth", "max_depth", depths, depth, remark="most questions", disabled=has_no_limit
    )
    split = settings.min_samples_split
    stops = sorted({*(range(2, 101) if split >= 1 else (n / 100 for n in range(1, 100))), split})
    fewest = parts.slider(
        "min_samples_split",
        "min_samples_split",
        stops,
        split,
        remark="fewest rows to split",
        titles=None if split >= 1 else list(map(percent, stops)),
    )
    return stack(deep, no_limit, key="depth"), fewest


def _problem(setup: Setup) -> Parts:
    table, problem = setup.table, setup.problem
    titles, offered = parts.titled(table.frame.columns.tolist()), tasks(table, problem.target)
    task = parts.options(
        "task",
        "Predict",
        {task: _TASKS[task] for task in offered},
        problem.task,
        look="radios",
        help="Treat each value as a class, ask whether it is above a cut, or predict it as a "
        "quantity (regression). If all values are above 0, their natural log evens out large ones. "
        "Answers and scores stay in its own units.",
    )
    label = f"Is {shorten(problem.target, 24)} above…"
    cut = parts.number("cut", label, problem.cut, (None, None), step=1.0, format="%g")
    left_out = left_out_text(table, problem)
    return [
        parts.select("target", "Target", titles, problem.target),
        task if len(offered) > 1 else None,
        None if problem.cut is None else cut,
        parts.expander(
            "asked_about",
            f"Features: {len(problem.features):,} of {len(titles) - 1:,}",
            _features(table, problem, titles),
            caption(left_out) if left_out else None,
        ),
    ]


def _features(table: Table, problem: Problem, titles: dict[str, str]) -> Parts:
    """With very many features, the shorter list to show is of those left out."""
    candidates = [name for name in titles if name not in (problem.target, problem.hold_out.group)]
    chosen = set(problem.features)
    inverted = len(chosen) > max(MOST_CHIPS, len(candidates) / 2)
    usual = usual_features(table, problem.target)
    return parts.select(
        "without" if inverted else "features",
        "The tree may ask about" + " all, except" * inverted,
        {name: titles[name] for name in candidates},
        [name for name in candidates if (name in chosen) != inverted],
        lambda listed: with_features(usual, [n for n in candidates if (n in listed) != inverted]),
        placeholder="none" if inverted else "Choose at least one",
        wrap=sum(len(name) + 6 for name in chosen) < 80,
    )
