"""All that the server keeps for one visitor. It changes only through actions, one at a time."""

import threading
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from explorer.choices import IN_A_LINK, MOVED, Changes, Choices, family
from explorer.course import lesson
from explorer.text.phrases import listed
from explorer.visit import scopes
from explorer.visit.belongings import Belongings
from explorer.visit.context import Context, NoTree, Setup, context_of, setup_of, table_key
from explorer.work.budget import NoRoom
from explorer.work.log import WENT_WRONG, log_unexpected

Action = Changes | Callable[["Visit"], object]


@dataclass(eq=False)
class Visit:
    choices: Choices = field(default_factory=Choices)
    belongings: Belongings = field(default_factory=Belongings)
    shelf: scopes.Shelf = field(default_factory=dict)
    facts: scopes.Facts = field(default_factory=dict)  # as of the last change
    before_tour: tuple[Choices, scopes.Shelf] | None = None
    notices: list[str] = field(default_factory=list)  # about the last actions
    downloads: list[tuple[str, str | bytes]] = field(default_factory=list)  # until they are saved
    url: str = ""  # of the page, without its query
    waiting: deque[Action] = field(default_factory=deque)
    acting: threading.Lock = field(default_factory=threading.Lock)

    def act(self) -> None:
        """Carry out what is waiting. An action that a newer run interrupts is begun again."""
        with self.acting:
            if self.waiting:
                self.notices = []
            while self.waiting:
                try:
                    self._do_whole(self.waiting[0])
                except (NoRoom, NoTree) as refusal:
                    self.tell(str(refusal))
                except Exception as error:
                    log_unexpected(error)
                    self.tell(WENT_WRONG)
                self.waiting.popleft()

    def _do_whole(self, action: Action) -> None:
        """One that does not reach its end changes nothing."""
        before = self.choices, self.belongings, self.shelf, self.facts, self.before_tour
        try:
            action(self) if callable(action) else self.change(action)
        except BaseException:
            self.choices, self.belongings, self.shelf, self.facts, self.before_tour = before
            raise

    def preview(self, changes: Changes) -> Choices:
        return scopes.after(changes, self.choices, self.shelf, self.facts, self.belongings).choices

    def change(self, changes: Changes) -> None:
        table, page = table_key(self.choices), self.choices["page"]
        outcome = scopes.after(changes, self.choices, self.shelf, self.facts, self.belongings)
        self.choices, self.shelf, self.facts = outcome.choices, outcome.shelf, outcome.facts
        is_same_table = table_key(self.choices) == table
        if not is_same_table or self.choices["page"] != page:
            self.keep(refusal=None)
        if outcome.set_aside and is_same_table:  # it is no surprise that work stays with its table
            self.tell(
                f"Set aside: your {listed(outcome.set_aside)}. That was for the tree before this "
                "change, and returns if you change it back."
            )

    def open(self, page: str, link: Mapping[str, list[str]]) -> None:
        """Follow a link. An unknown name is ignored."""
        known = _in_a_link(link)
        if known and known.keys() <= {"lesson", "tour", "projector"}:  # a step has its own link
            named = Choices().changed(known)
            steps = lesson.named(named["lesson"]).steps
            first = next(iter(steps)) if named["lesson"] and steps else None
            if step := steps.get(named["tour"] or first or ""):
                page, known = step.page, _in_a_link(step.link) | known
        moved = MOVED.get((page, known.get("view", [""])[-1]), {})
        self.change(dict.fromkeys(IN_A_LINK) | known | {"page": page, **moved})

    def keep(self, **belongings: Any) -> None:
        self.belongings = replace(self.belongings, **belongings)

    def tell(self, notice: str) -> None:
        self.notices.append(notice)

    def take_over(self, earlier: "Visit") -> None:
        """After a reload: all that the earlier visit had, at the address that this one has."""
        page, link = self.choices["page"], self.choices.among(IN_A_LINK)
        self.choices = earlier.choices.changed({"screen_width": self.choices["screen_width"]})
        self.belongings, self.shelf, self.facts = earlier.belongings, earlier.shelf, {}
        self.before_tour = earlier.before_tour
        self.open(page, link)

    def address(self) -> str:
        """The link that reopens this view."""
        link = {"dataset": self.choices["dataset"]} | self.choices.link()
        return f"{self.url}?{urlencode(link, doseq=True)}"

    def setup(self) -> Setup | None:
        return setup_of(self.choices, self.belongings)

    def context(self, supposing: Changes | None = None) -> Context:
        if not (setup := setup_of(self.choices.changed(supposing or {}), self.belongings)):
            raise NoTree("There is no table yet.")
        return context_of(setup)


def _in_a_link(link: Mapping[str, list[str]]) -> dict[str, list[str]]:
    return {name: texts for name, texts in link.items() if family(name) in IN_A_LINK}
