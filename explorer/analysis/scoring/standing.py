"""How a model stands against always guessing, what is wrong with it, and what would help."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from explorer.analysis.prepared import Fit, Model, PreparedTable
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import best_guess, lead, losses, luck, measure_for, score_of
from explorer.cart.tree import likeliest

WIDEST_GAP = 0.15  # between training and test rows, as a share of what guessing loses
LEAST_RECALL, FEWEST_TO_JUDGE = 0.1, 5
SCARCE = 0.5  # of the commonest class's rows: balancing may help


class Remedy(Enum):
    PRUNE = auto()
    BALANCE = auto()
    DEEPEN = auto()
    DROP_THRESHOLD = auto()


@dataclass(frozen=True, eq=False)
class Standing:
    goal: Goal
    measure: str
    rows: str  # "test", "new", or "training" if none are held out
    n_rows: int
    score: float
    train_score: float
    guess: float  # the answer that is always given
    guess_score: float
    is_clearly_better: bool
    is_overfitted: bool
    class_rows: np.ndarray  # this and the next two are empty for regression
    found: np.ndarray
    ignored: list[int]  # the class that matters first
    remedy: Remedy | None  # what might help
    repeating_score: float | None = None  # in a series, of repeating the last known value
    beats_repeating: bool = True
    n_groups: int | None = None  # among the rows, if they were held out by group

    @property
    def is_better(self) -> bool:
        return self.score > self.guess_score + 1e-12

    @property
    def is_sound(self) -> bool:
        has_a_fault = self.is_overfitted or self.ignored or not self.beats_repeating
        return self.is_clearly_better and not has_a_fault


def scored_rows(model: Model) -> tuple[np.ndarray, str]:
    prepared = model.prepared
    if prepared.is_given:
        return prepared.test, "given"
    return (prepared.test, "test") if len(prepared.test) else (prepared.train, "training")


def standing_of(model: Model, goal: Goal) -> Standing:
    rows, which = scored_rows(model)
    return standing_on(model, goal, model.prepared.sample.y[rows], model.predicted[rows], which)


def guessed_from(prepared: PreparedTable, y: np.ndarray, rows: str) -> np.ndarray:
    """Whole groups can leave another answer the best on the test rows, which is no tree's merit.
    Guessing is then allowed to know that answer."""
    return y if rows == "test" and prepared.units else prepared.training.y


def standing_on(model: Model, goal: Goal, y: np.ndarray, said: np.ndarray, rows: str) -> Standing:
    prepared = model.prepared
    measure, train_y = measure_for(prepared, goal), prepared.training.y
    guess = best_guess(measure, goal, guessed_from(prepared, y, rows))
    lost, guessing = losses(measure, goal, y, said), losses(measure, goal, y, guess)
    trained = losses(measure, goal, train_y, model.predicted[prepared.train])
    units = prepared.independent(prepared.test) if rows == "test" else None
    clearly, repeating = lead(lost, guessing, units) > 0, None
    if rows == "test" and prepared.hold_out.way == "latest":
        repeating = _repeating_losses(prepared, measure, goal)
    gap = lost.mean() - trained.mean()
    # An ensemble is meant to know its training rows, and has no one tree to prune or deepen.
    can_shrink = isinstance(model, Fit) and model.tree.n_leaves > 1
    # On a new file, a lower score may as well mean that the world has changed.
    overfitted = rows != "new" and gap > max(WIDEST_GAP * guessing.mean(), luck(lost, units))
    overfitted &= can_shrink
    class_rows = found = np.zeros(0, int)
    if not prepared.regression:
        class_rows = np.bincount(y, minlength=prepared.sample.n_stats)
        found = np.bincount(y[y == said], minlength=len(class_rows))
    ignored = [] if prepared.regression else _ignored(model, goal, class_rows, found)
    return Standing(
        goal=goal,
        measure=measure,
        rows=rows,
        n_rows=len(y),
        score=score_of(measure, lost.mean()),
        train_score=score_of(measure, trained.mean()),
        guess=guess,
        guess_score=score_of(measure, guessing.mean()),
        is_clearly_better=bool(clearly),
        is_overfitted=bool(overfitted),
        class_rows=class_rows,
        found=found,
        ignored=ignored,
        remedy=_remedy(model, goal, ignored, bool(overfitted), bool(clearly)),
        repeating_score=None if repeating is None else score_of(measure, repeating.mean()),
        beats_repeating=repeating is None or lead(lost, repeating, units) > 0,
        n_groups=len(np.unique(units)) if units is not None and repeating is None else None,
    )


def _repeating_losses(prepared: PreparedTable, measure: str, goal: Goal) -> np.ndarray:
    """Of giving each test row the answer of the row before it or, if that does better, of the same
    row of the time before: a day may have a row for each hour, or one for each shop."""
    assert prepared.units
    times, y = prepared.units.numbers, prepared.sample.y
    order = np.argsort(times, kind="stable")
    places, per_time = np.argsort(order)[prepared.test], round(len(times) / prepared.units.count)
    earlier = (y[order[(places - lag).clip(0)]] for lag in (1, per_time))
    return min((losses(measure, goal, y[prepared.test], each) for each in earlier), key=np.mean)


def _ignored(model: Model, goal: Goal, class_rows: np.ndarray, found: np.ndarray) -> list[int]:
    """The classes that no leaf gives, or of which next to no row is found."""
    answers = np.concatenate([tree.nodes["value"][~tree.is_inner] for tree in model.trees])
    never = ~np.isin(np.arange(len(found)), answers) & (class_rows > 0)
    hardly = (class_rows >= FEWEST_TO_JUDGE) & (found < LEAST_RECALL * class_rows)
    return sorted(np.flatnonzero(never | hardly).tolist(), key=lambda k: k != goal.positive)


def _remedy(
    model: Model, goal: Goal, ignored: list[int], overfitted: bool, clearly_better: bool
) -> Remedy | None:
    if not isinstance(model, Fit):
        return None
    if ignored and goal.threshold is not None:
        by_vote = likeliest(model.tree.stats[~model.tree.is_inner])
        if goal.positive in ignored or np.isin(ignored, by_vote).any():
            return Remedy.DROP_THRESHOLD
    if not model.prepared.regression and goal.weighing == "equal" and goal.threshold is None:
        counts = np.bincount(model.prepared.sample.y)
        is_rare = counts < SCARCE * counts.max()
        if is_rare[ignored].any() or (is_rare.any() and not clearly_better and not overfitted):
            return Remedy.BALANCE
    if overfitted:
        return Remedy.PRUNE
    could_grow = model.tree.depth == model.settings.max_depth
    return Remedy.DEEPEN if could_grow and (ignored or not clearly_better) else None
