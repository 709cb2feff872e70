"""All that the server keeps for one visitor, apart from what Streamlit's widgets hold."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.cart.tree import Path
from explorer.data.options import ReadOptions
from explorer.ui.compute.cache import Hold
from explorer.ui.state.sources import File, Source

if TYPE_CHECKING:
    from explorer.ui.state.choices import Choices
    from explorer.ui.state.context import Context
    from explorer.ui.views.pin_view import Pin

LinkValues = dict[str, tuple[str, ...]]


class TableKey(NamedTuple):
    """Which table a link is about."""

    dataset: str
    file: str | None = None  # an upload's fingerprint
    sheet: str | None = None


@dataclass
class LinkState:
    values: LinkValues = field(default_factory=dict)
    published: LinkValues | None = None
    page: str | None = None  # None until the visitor's first run
    page_to_open: str | None = None
    left_tables: dict[TableKey, LinkValues] = field(default_factory=dict)  # as last seen
    left_views: dict[str, tuple[str, ...] | None] = field(default_factory=dict)  # by page
    criteria: list[tuple[TableKey, str]] = field(default_factory=list)  # as shown, latest first
    unchecked: set[str] = field(default_factory=set)  # the visitor arrived with these
    complaints: list[str] = field(default_factory=list)
    complained_at: LinkValues | None = None


@dataclass
class Attempt:
    """A new file, or new options for a table. Nothing changes until it has been read."""

    source: Source
    options: ReadOptions
    refusal: ValueError | None = None
    must_give_a_tree: bool = True


@dataclass
class TableWork:
    """What belongs to one table but not in a link."""

    target_is_a_guess: bool = False
    asks_about_guess: bool = False
    asks_about_encoding: bool = False
    accepted_leaks: set[tuple[str, str]] = field(default_factory=set)  # target and feature
    opened: tuple[Path, ...] = ()  # stubs of the tree
    unfolded: bool = False
    long_reference: tuple | None = None  # the problem and settings for which it was asked for


@dataclass
class NewRows:
    file: File
    table: TableKey
    options: ReadOptions


@dataclass
class Run:
    """One run of the script."""

    notices: DeltaGenerator  # the top of the page
    choices: Choices | None = None
    context: Context | None = None
    afterwards: list[Callable[[], object]] = field(default_factory=list)  # then the page reruns
    live_sliders: dict[str, tuple[Sequence[Any], int]] = field(default_factory=dict)
    wanted_frames: list[tuple[str, int]] = field(default_factory=list)  # slider and stop
    recorded: dict[str, Any] = field(default_factory=dict)  # by a run that only makes a frame

    def release(self) -> None:
        """The session keeps its last run, which must not keep the table from being freed."""
        self.choices, self.context, self.afterwards = None, None, []


@dataclass
class Session:
    link: LinkState = field(default_factory=LinkState)
    files: dict[str, File] = field(default_factory=dict)  # by fingerprint, oldest first
    files_received: int = 0
    attempt: Attempt | None = None
    new_rows: NewRows | None = None
    work: dict[TableKey, TableWork] = field(default_factory=dict)
    last_depth: int = 3  # where the slider rests while there is no limit
    playing: bool = False
    pin: Pin | None = None
    before_tour: LinkState | None = None
    turn: threading.RLock = field(default_factory=threading.RLock)
    background_turn: threading.RLock = field(default_factory=threading.RLock)
    hold: Hold | None = None  # on what a run has made for the rerun that follows it
    refusals: dict[str, str] = field(default_factory=dict)  # of work left for after the page
    run: Run = field(init=False)


# In a thread that makes a frame, this takes the place of the visitor's session.
STAND_IN: ContextVar[Session | None] = ContextVar("stand_in", default=None)


def session() -> Session:
    """Streamlit also takes this moment to end a run that a newer one has replaced."""
    if stand_in := STAND_IN.get():
        return stand_in
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    return st.session_state["session"]


def carry_over() -> None:
    """From a session that the code before a push made, keep the link and the files."""
    old: Any = session()
    if not isinstance(old, Session):
        files = {key: File(each.name, each.data, each.code_page) for key, each in old.files.items()}
        new = Session(LinkState(old.link.values, page=old.link.page), files, old.files_received)
        new.run = old.run  # the old code's callbacks may still be called
        st.session_state["session"] = new
