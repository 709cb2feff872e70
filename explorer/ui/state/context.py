"""What every page starts from: the sidebar's choices, and the tree that they give."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import Goal
from explorer.cart.tree import Node, Path
from explorer.draw.palette import Palette
from explorer.ui.state import link
from explorer.ui.state.choices import Choices
from explorer.ui.state.session import session

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Context(Choices):
    prepared: PreparedTable  # with every training row; `fit.prepared` may have set some aside
    notes: list[str]  # what was decided about the rows
    goal: Goal
    fit: Fit  # the current tree
    palette: Palette
    projector: bool

    def memo(self, make: Callable[..., Value], *arguments: Any) -> Value:
        return self.cache.get(make, *arguments)

    def selected(self, fit: Fit) -> Node | None:
        path = link.get("node", link.path, None)
        return None if path is None else fit.tree.at(path)


def current() -> Context:
    context = session().run.context
    assert context, "The shell runs a page only when there is a tree."
    return context


def select(path: Path | None) -> None:
    link.put("node", path)
    link.put("feature", None)
