"""What every page starts from: the table, the settings, and the trees that they give."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.analysis.validation import DEEPEST
from explorer.cart.learn import Settings
from explorer.cart.tree import Node, Path
from explorer.compare.cost import estimate
from explorer.compare.reference import Reference, reference_or_reason
from explorer.data.dataset import Task, make_dataset
from explorer.draw.palette import Palette
from explorer.ui.state import link
from explorer.ui.state.cache import Cache
from explorer.ui.state.choices import Problem
from explorer.ui.state.tables import SHARED, Shelves, Table

Value = TypeVar("Value")
# In seconds. Up to this, scikit-learn is so quick that the page may as well wait for it.
QUICK_FOR_SKLEARN = 0.15
WORKING = "scikit-learn is still working…"
BREATHER_SECONDS = 0.2  # lets a browser on the same computer paint, and a slider move on


@dataclass(frozen=True, eq=False)
class Context:
    table: Table
    problem: Problem
    settings: Settings
    shelves: Shelves
    status: DeltaGenerator  # where long work shows itself
    projector: bool
    validated: bool
    afterwards: list[Callable[[], object]] = field(default_factory=list)  # then the page reruns

    @property
    def prepared_with_notes(self) -> tuple[PreparedTable, list[str]]:
        """With what was decided about its rows. ValueError if no tree is possible."""
        shelves, arguments = self.shelves, (self.table, self.problem)
        if shelves is not SHARED and not shelves.studies.holds(_prepare, *arguments):
            shelves.fits.clear()  # they would keep the last prepared table in memory
            shelves.pictures.clear()
        return shelves.studies.get(_prepare, *arguments)

    @property
    def plain_prepared(self) -> PreparedTable:
        return self.prepared_with_notes[0]

    @property
    def prepared(self) -> PreparedTable:
        return self.plain_prepared.with_validation if self.validated else self.plain_prepared

    @property
    def fit(self) -> Fit:
        """Our tree. Where a deeper one is at hand, cutting it is quicker than growing it again."""
        fits, prepared, depth = self.shelves.fits, self.prepared, self.settings.max_depth
        grown, deep = partial(fits.holds, fit_tree, prepared), self._deep_settings
        if deep and not grown(self.settings) and grown(deep) and not self._is_small:
            return fits.get(Fit.cut_to_depth, self.fit_with(prepared, deep), depth)
        return self.fit_with(prepared, self.settings)

    @property
    def _is_small(self) -> bool:
        return estimate(self.prepared, self.settings).seconds <= QUICK_FOR_SKLEARN

    @property
    def _deep_settings(self) -> Settings | None:
        """Those of a tree that ours is the top of. A pruned tree is the top of none."""
        settings = self.settings
        pruned = settings.ccp_alpha or settings.max_leaf_nodes or self.validated
        if pruned or not settings.max_depth or settings.max_depth > DEEPEST:
            return None
        return replace(settings, max_depth=DEEPEST)

    def fit_with(self, prepared: PreparedTable, settings: Settings) -> Fit:
        message = "Growing the tree…"
        if prepared.has_categories not in _compiled:
            message = "Compiling the learner for this computer. This takes a few seconds, once."
        fit = self.slowly(message, fit_tree, prepared, settings, shelf=self.shelves.fits)
        _compiled.add(prepared.has_categories)
        return fit

    @property
    def reference(self) -> Reference | str | None:
        """scikit-learn's tree, or why it has none. None means that it is still working."""
        prepared, fits = self.prepared, self.shelves.fits
        arguments = (reference_or_reason, prepared, self.settings)
        if self._is_small or fits.holds(*arguments):
            return fits.get(*arguments)
        # Meanwhile ours is timed, if it was only a cut, and grown deep for the slider's next move.
        jobs = [(fit_tree, prepared, s) for s in (self._deep_settings, self.settings) if s]

        def catch_up() -> None:
            time.sleep(BREATHER_SECONDS)
            for job in (*jobs, arguments):
                _in_turn("_background_turn", partial(fits.get, *job))

        self.afterwards.append(catch_up)
        return None

    @property
    def palette(self) -> Palette:
        return self.memo(_palette, self.plain_prepared)

    def memo(self, make: Callable[..., Value], *arguments: Any) -> Value:
        return self.shelves.pictures.get(make, *arguments)

    def slowly(
        self, message: str, make: Callable[..., Value], *arguments: Any, shelf: Cache | None = None
    ) -> Value:
        """Work that may take a while. It shows a status, and a visitor runs one piece at a time."""
        shelf = shelf or self.shelves.pictures
        if shelf.holds(make, *arguments):
            return shelf.get(make, *arguments)
        with self.status, st.spinner(message, show_time=True):
            return _in_turn("_turn", lambda: shelf.get(make, *arguments))

    def stepwise(self, message: str, make: Callable[..., Value], *arguments: Any) -> Value:
        """The same, for work that reports its progress to a function in `progress`."""
        started, bars = time.monotonic(), list[DeltaGenerator]()

        def progress(share: float) -> None:
            if time.monotonic() - started > 0.4:
                bars.append(bars.pop() if bars else self.status.empty())
                bars[0].progress(share, message)

        shelf = self.shelves.pictures
        result = _in_turn("_turn", lambda: shelf.get(make, *arguments, progress=progress))
        for bar in bars:
            bar.empty()
        return result

    def selected(self, fit: Fit) -> Node | None:
        path = link.get("node", link.path, None)
        return None if path is None else fit.tree.at(path)


_compiled: set[bool] = set()  # the learner is compiled once with categories and once without


def halves() -> Sequence[DeltaGenerator]:
    return st.columns(2, gap=24)


def current() -> Context:
    return st.session_state["_lesson"]


def select(path: Path | None) -> None:
    link.put("node", path)
    link.put("feature", None)


def _in_turn(name: str, work: Callable[[], Value]) -> Value:
    with st.session_state.setdefault(name, threading.RLock()):
        # Reading the session is where Streamlit ends a run that a newer one has replaced.
        st.session_state.get(name)
        return work()


def _palette(prepared: PreparedTable) -> Palette:
    return Palette.spanning(prepared.training.y if prepared.regression else None)


def _prepare(table: Table, problem: Problem) -> tuple[PreparedTable, list[str]]:
    task: Task = "regression" if problem.regression else "classification"
    rows = make_dataset(
        table.frame, problem.target, problem.features, task, problem.test_share, problem.seed
    )
    return PreparedTable.of(rows.X, rows.y, problem.regression, rows.train, rows.test), rows.notes
