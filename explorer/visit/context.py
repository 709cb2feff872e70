"""What every page starts from: a table, the choices made on it, and the tree that they give."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from explorer.analysis.editing.edits import pruned_at
from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.analysis.scoring.decision import Goal, decided
from explorer.analysis.scoring.validation import DEEPEST
from explorer.cart.engine.compiling.background import is_compiling
from explorer.cart.learn import Settings
from explorer.cart.tree import Node
from explorer.choices import OF_THE_READING, TABLE, UPLOAD, Choices, as_text
from explorer.compare.cost import estimate
from explorer.course import folders
from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import Task, make_dataset
from explorer.data.options import ReadOptions
from explorer.draw.palette import Palette
from explorer.text.phrases import quoted
from explorer.visit import edits
from explorer.visit.belongings import Belongings
from explorer.visit.holding_out import with_test_file
from explorer.visit.kept import kept_fit
from explorer.visit.problem import Problem, goal_of, problem_of, settings_of
from explorer.visit.reading import options_of
from explorer.visit.sources import BuiltIn, CourseTable, File, Source, Table
from explorer.work import costs, jobs

Value = TypeVar("Value")
# In seconds. Up to this, scikit-learn is so quick that the page may as well wait for it.
QUICK_FOR_SKLEARN = 0.15


@dataclass(frozen=True, eq=False)
class Setup:
    """All that the sidebar sets. It may not allow a tree."""

    choices: Choices
    belongings: Belongings
    source: Source
    options: ReadOptions
    misreading: str  # why the link's options for reading were not used, if they were not
    table: Table
    problem: Problem
    settings: Settings

    @property
    def row_noun(self) -> str:
        """What one row of the table is: "flower", or just "row"."""
        return CATALOGUE[self.source.name].row if isinstance(self.source, BuiltIn) else "row"

    def work(self, make: Callable[..., Value], *arguments: Any, **about: Any) -> Value:
        """As `jobs.result`, in the cache of this table."""
        return jobs.result(self.source.cache, make, *arguments, **about)

    def grow(self, prepared: PreparedTable, settings: Settings) -> Fit:
        doing = "Growing the tree…"
        if is_compiling():
            doing = "Compiling the learner for this computer. This takes up to a minute, once."
        needs = costs.growing(prepared, settings)
        return self.work(fit_tree, prepared, settings, doing=doing, needs=needs)


@dataclass(frozen=True, eq=False)
class Context(Setup):
    prepared: PreparedTable  # with every training row; `fit.prepared` may have set some aside
    notes: list[str]  # what was decided about the rows
    goal: Goal
    fit: Fit  # the current tree
    palette: Palette

    def selected(self, fit: Fit) -> Node | None:
        return self.choices.get("node", fit.tree.at)


class NoTree(Exception):
    """These choices allow no tree on this table. The message says why."""


def table_key(choices: Choices) -> tuple:
    return tuple(choices[name] for name in TABLE)


def source_of(choices: Choices, belongings: Belongings) -> Source | None:
    """None while the link waits for its file."""
    name = choices["dataset"]
    if name == UPLOAD:
        return belongings.file(choices["file"])
    if name not in CATALOGUE:
        return CourseTable(name, folders.tables()[name])
    shape = choices if CATALOGUE[name].generated else Choices()
    return BuiltIn(name, shape["size"], shape["noise"])


def setup_of(choices: Choices, belongings: Belongings) -> Setup | None:
    if not (source := source_of(choices, belongings)):
        return None
    options, misreading = options_of(choices), ""
    try:
        table = source.read(options)
    except ValueError as error:
        choices.unusable.update(choices.among([*OF_THE_READING, "sheet"]))
        options, misreading = ReadOptions(), str(error)
        try:
            table = source.read(options)
        except ValueError:  # a teacher's file, which nobody has had to get past the reader
            return None
    second = belongings.test_rows
    if choices["hold_out"] == "file" and isinstance(source, File) and second:
        with suppress(ValueError):  # since a correction, it may no longer read as the first does
            is_its_own = second.table == table_key(choices)
            table = with_test_file(source, table, second.file) if is_its_own else table
    problem = problem_of(choices, table)
    settings = settings_of(choices, problem.regression)
    return Setup(choices, belongings, source, options, misreading, table, problem, settings)


def link_of(choices: Choices, setup: Setup | None) -> dict[str, list[str]]:
    """The main settings are spelled out, so that a teacher sees what to edit."""
    link = {"dataset": [choices["dataset"]]}
    if setup:
        link["criterion"] = [setup.settings.criterion]
        link["max_depth"] = [as_text(setup.settings.max_depth or "none")]
        link["min_samples_split"] = [as_text(setup.settings.min_samples_split)]
    return link | choices.link()


def why_no_table(choices: Choices, belongings: Belongings) -> str:
    """Where `setup_of` gives None."""
    if source := source_of(choices, belongings):
        try:
            source.read(options_of(choices))
        except ValueError as error:
            return f"The table {quoted(source.name)} cannot be read. {error}"
    file = quoted(choices["file_name"]) if choices["file_name"] else "a file"
    return (
        f"This was made on {file}, and the server stores no files. Upload it in the sidebar, and "
        "all the settings will apply to it."
    )


def context_of(setup: Setup) -> Context:
    choices, needs = setup.choices, costs.of_a_table(setup.table.frame)
    prepared, notes = setup.work(
        _prepare, setup.table, setup.problem, doing="Preparing…", needs=needs
    )
    goal = goal_of(choices, prepared)
    if (classes := prepared.sample.classes) is not None:
        weighted = replace(setup.settings, class_weight=goal.class_weight(classes))
        setup = replace(setup, settings=weighted)
    if choices["kept"] and (work := setup.belongings.work):
        try:
            fit = setup.work(kept_fit, work, prepared, setup.settings, needs=needs)
        except ValueError as error:
            raise NoTree(str(error)) from None
        prepared = fit.prepared
        goal = goal_of(choices, prepared)
    elif choices["by_hand"]:
        fit = edits.hand_built(choices, setup.source.cache, prepared, setup.settings)
    else:
        fit = _grown_or_cut(setup, prepared)
    if paths := edits.pruned_paths(choices):
        fit = setup.work(pruned_at, fit, paths)
    if goal.threshold is not None:
        fit = setup.work(decided, fit, goal)
    palette = setup.work(_palette, prepared)
    return Context(
        **vars(setup), prepared=prepared, notes=notes, goal=goal, fit=fit, palette=palette
    )


def is_small(prepared: PreparedTable, settings: Settings) -> bool:
    return estimate(prepared, settings).seconds <= QUICK_FOR_SKLEARN


def deepened(settings: Settings) -> Settings | None:
    """The settings of a deeper tree whose first levels are this tree.

    None if the tree is pruned, because what pruning keeps depends on the levels below.
    """
    if settings.is_pruned or not settings.max_depth or settings.max_depth > DEEPEST:
        return None
    return replace(settings, max_depth=DEEPEST)


def _grown_or_cut(setup: Setup, prepared: PreparedTable) -> Fit:
    """On a large table, cutting a deeper tree that is at hand is quicker than growing again."""
    settings, cache = setup.settings, setup.source.cache
    deep = deepened(settings)
    if (
        deep
        and cache.holds(fit_tree, prepared, deep)
        and not cache.holds(fit_tree, prepared, settings)
        and not is_small(prepared, settings)
    ):
        return setup.work(Fit.cut_to_depth, setup.grow(prepared, deep), settings.max_depth)
    return setup.grow(prepared, settings)


def _palette(prepared: PreparedTable) -> Palette:
    return Palette.spanning(prepared.training.y if prepared.regression else None)


def _prepare(table: Table, problem: Problem) -> tuple[PreparedTable, list[str]]:
    task: Task = "regression" if problem.regression else "classification"
    try:
        holding = problem.test_share, problem.seed, problem.hold_out
        rows = make_dataset(table.frame, problem.recipe, problem.features, task, *holding)
        prepared = PreparedTable.of(rows.X, rows.y, problem.regression, rows.train, rows.test)
    except ValueError as error:
        raise NoTree(str(error)) from None
    about: dict[str, Any] = {"made_from": problem.recipe, "hold_out": problem.hold_out}
    return replace(prepared, **about, units=rows.units), rows.notes
