"""Every choice that a visitor can make, declared once, under the name that it has in a link.

Teachers keep links, so names and defaults are fixed. docs/links.md lists them.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from explorer.analysis.scoring.decision import GOAL_MEASURES, WEIGHINGS
from explorer.analysis.scoring.measures import MEASURES
from explorer.cart import learn
from explorer.cart.tree import Path
from explorer.course import folders
from explorer.data.catalogue import CATALOGUE, NOISES, SIZES
from explorer.data.encodings import ENCODINGS
from explorer.data.hold_out import WAYS
from explorer.data.options import KINDS, ROW_CHOICES

Texts = tuple[str, ...]
# New values by name. None removes a name, or every name with that prefix. A list repeats it.
Changes = Mapping[str, Any]

UPLOAD = "upload"  # the dataset of a link made on the user's own file
LARGEST = 10**9
TEST_SHARES, FEWEST_TEST_ROWS = (0.0, 0.9), 2  # `test=1` could as well mean all of them
SEEDS, CONFIDENCES, COSTS = (0, 2**32 - 1), (0.001, 0.5), (1e-3, 1e6)
MOST_TREES, MOST_ROUNDS = 100, 500
LAPTOP_WIDTH, TABLET_WIDTH = 1366, 768  # below a tablet's, Streamlit's sidebar covers the page
PAGE_NAMES = ("compare", "score", "splits", "grow", "prune", "forest", "predict", "data")
LEAF_COLUMNS = ("leaf", "answer", "rows", "rate", "lift", "test_rate")


# A type turns a text into a value, or raises a ValueError.


def one_of(options: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in options:
            raise ValueError(text)
        return text

    return parse


def between(low: Any, high: Any = 1e308) -> Callable[[Any], Any]:
    """A number of the same type as `low`."""

    def parse(text: Any) -> Any:
        value = type(low)(text)
        if not low <= value <= high:
            raise ValueError(text)
        return value

    return parse


def flag(text: str) -> bool:
    return one_of(("0", "1"))(text) == "1"


def path(text: str) -> Path:
    if not re.fullmatch(r"r(\.[0-9]{1,9})*", text):
        raise ValueError(text)
    return tuple(map(int, text.split(".")[1:]))


def _depth(text: str) -> int | None:
    return None if text.lower() == "none" else between(1, LARGEST)(text)


def _rows_or_share(fewest: int) -> Callable[[str], float]:
    return lambda text: float(text) if 0 < float(text) < 1 else between(fewest, LARGEST)(text)


def _test_rows_or_share(text: str) -> float:
    is_count = text.isdigit() and int(text) > 0
    return between(FEWEST_TEST_ROWS)(text) if is_count else between(*TEST_SHARES)(text)


def _dataset(text: str) -> str:
    if text in CATALOGUE or text == UPLOAD:
        return text
    own = folders.tables()
    by_file_name = {file.path.name: name for name, file in own.items()}
    return one_of(own)(by_file_name.get(text, text))


def _lesson(text: str) -> str:
    return one_of(folders.lessons())(text.removesuffix(".md"))


def _encoding(text: str) -> str:
    return one_of(ENCODINGS)("cp950" if text == "big5" else text)  # Windows's has more characters


# A scope lists what a choice was made for. When any of that changes the choice is set aside, and
# when it all returns so does the choice. `visit/scopes.py` gives each its meaning.

Scope = tuple[str, ...]
VISIT: Scope = ()
PAGE = ("page",)
DATASET = ("dataset",)
FILE = (*DATASET, "file")
TABLE = (*FILE, "sheet")
TEXTBOOK = ("is_textbook",)  # Play tennis opens with options of its own
COLUMN = (*TABLE, "target")
TARGET = (*COLUMN, "task", "cut")
TASK = (*TEXTBOOK, "is_regression")
CLASS = (*TARGET, "positive")
IMPURITY = (*TARGET, "criterion")
QUESTIONS = (*TARGET, "questions", "by_hand")  # the same question is asked at each node
ONE_TREE = (*QUESTIONS, "settings", "threshold")
ONE_VIEW = (*QUESTIONS, "page", "settings")
# Each depends only on choices of earlier ones.
SCOPES = (
    *(PAGE, DATASET, FILE, TABLE, TEXTBOOK, COLUMN, TARGET),
    *(TASK, CLASS, IMPURITY, QUESTIONS, ONE_TREE, ONE_VIEW),
)


@dataclass(frozen=True)
class Choice:
    parse: Callable[[str], Any]
    default: Any = None  # None also where the table or the page decides
    scope: Scope = TABLE
    repeats: bool = False  # its value is then a tuple
    resets: tuple[str, ...] = ()  # these go back to their defaults when it is set
    title: str = ""  # for the user's own work, which is never set aside without a word


_TRIED = ("own_threshold", "own_group", "own_branches")

# A name that ends in a dot is a prefix, followed by a column's name or a node's path.
OF_THE_TABLE = {
    "dataset": Choice(_dataset, "iris", VISIT),
    "file": Choice(str, scope=DATASET),
    "file_name": Choice(str, scope=FILE),
    "sheet": Choice(str, scope=FILE),
    "size": Choice(between(*SIZES), 300),
    "noise": Choice(between(*NOISES), 0.2),
    "target": Choice(str),
    "task": Choice(one_of(["classification", "cut", "regression", "log"]), scope=COLUMN),
    "cut": Choice(between(-1e308), scope=COLUMN),
    "features": Choice(str, repeats=True, resets=("node",)),
    "without": Choice(str, repeats=True, resets=("node",)),
    "test": Choice(_test_rows_or_share, 0.25, VISIT),
    "hold_out": Choice(one_of(WAYS)),
    "hold_by": Choice(str),
    "seed": Choice(between(*SEEDS), 0, VISIT),
}
OF_THE_READING = {
    "separator": Choice(one_of(["comma", "semicolon", "tab", "pipe", "spaces"])),
    "decimal": Choice(one_of(["point", "comma"])),
    "header": Choice(one_of(["1", "0", "2"])),
    "day_first": Choice(one_of(["1", "0"])),
    "encoding": Choice(_encoding),
    "missing_words": Choice(str, repeats=True),
    "keep": Choice(one_of(ROW_CHOICES["keep"]), (), repeats=True),
    "skip": Choice(one_of(ROW_CHOICES["skip"]), (), repeats=True),
    "type.": Choice(one_of(KINDS)),
    "unique": Choice(flag, False),
}
OF_THE_SETTINGS = {
    "criterion": Choice(one_of(learn.CLASS_CRITERIA + learn.NUMBER_CRITERIA), scope=TASK),
    "max_depth": Choice(_depth, 3, VISIT),
    "min_samples_split": Choice(_rows_or_share(2), 2, VISIT),
    "min_samples_leaf": Choice(_rows_or_share(1), 1, VISIT),
    "max_leaf_nodes": Choice(between(2, LARGEST), None, VISIT),
    "min_impurity_decrease": Choice(between(0.0), 0.0, IMPURITY, title="min_impurity_decrease"),
    "ccp_alpha": Choice(between(0.0), 0.0, IMPURITY, title="pruning by ccp_alpha"),
    "categorical_splits": Choice(one_of(learn.CATEGORICAL_SPLITS), scope=TEXTBOOK),
    "missing": Choice(one_of(learn.MISSING_RULES), "learn", VISIT),
    "pruning_confidence": Choice(between(*CONFIDENCES), None, VISIT),
    "reduced_error": Choice(flag, False),
}
OF_THE_GOAL = {
    "positive": Choice(str, scope=TARGET),
    "measure": Choice(one_of(GOAL_MEASURES), scope=TARGET),
    # A threshold would overrule the weights.
    "class_weight": Choice(one_of(WEIGHINGS), "equal", TARGET, resets=("threshold",)),
    "miss_cost": Choice(between(*COSTS), 5.0, TARGET, resets=("threshold",)),
    "alarm_cost": Choice(between(*COSTS), 1.0, TARGET, resets=("threshold",)),
    "threshold": Choice(between(0.001, 0.999), scope=CLASS),
}
BY_HAND = {
    "split.": Choice(str, scope=TARGET, repeats=True, title="splits made by hand"),
    "finish": Choice(flag, False, TARGET),
    "by_hand": Choice(flag, False, TARGET),
    "pruned": Choice(path, (), QUESTIONS, repeats=True, title="pruning by clicks"),
}
OF_THE_VIEW = {
    "view": Choice(str, scope=PAGE, resets=("playing", "leaves", "details")),
    "details": Choice(str, scope=PAGE),
    "lesson": Choice(_lesson, scope=VISIT),
    "tour": Choice(str, scope=VISIT),
    "projector": Choice(flag, False, VISIT),
    "tree": Choice(one_of(["both", "ours", "sklearn"]), scope=VISIT),
    "node": Choice(path, scope=TARGET, resets=("feature", "sklearn_node", *_TRIED)),
    "sklearn_node": Choice(path, scope=TARGET),
    "feature": Choice(str, resets=_TRIED),
    "regions": Choice(one_of(["slice", "leaves"])),
    "x": Choice(str),
    "y": Choice(str),
    "at.": Choice(str),
    "sort": Choice(one_of([sign + name for name in LEAF_COLUMNS for sign in ("", "-")]), "-rate"),
    "step": Choice(between(0), 1, TARGET, resets=("playing",)),
    "leaves": Choice(between(0), scope=TARGET),
    "prune_by": Choice(one_of(MEASURES)),
    "method": Choice(one_of(["boosting"]), scope=VISIT, resets=("view", "details")),
    "rounds": Choice(between(1, MOST_ROUNDS), 50),
    "learning_rate": Choice(between(0.001, 1.0), 0.1),
    "round_depth": Choice(between(1, 10), 3),
    "trees": Choice(between(1, MOST_TREES), 25),
    "max_features": Choice(between(1)),
    "full_grown": Choice(flag, False),
    "member": Choice(between(1), 1),
    "row": Choice(between(1)),
    "set.": Choice(str),
    "column": Choice(str),
}
IN_A_LINK = OF_THE_TABLE | OF_THE_READING | OF_THE_SETTINGS | OF_THE_GOAL | BY_HAND | OF_THE_VIEW
# These last for the visit.
NOT_IN_A_LINK = {
    "page": Choice(
        one_of(PAGE_NAMES), "compare", VISIT, resets=("playing",)
    ),  # it is the link's path
    "screen_width": Choice(between(1, LAPTOP_WIDTH), LAPTOP_WIDTH, VISIT),  # the browser says
    "last_depth": Choice(between(1), 3, VISIT),  # where the slider rests while there is no limit
    "playing": Choice(flag, False, VISIT),
    "opened": Choice(path, (), repeats=True),  # stubs of the tree
    "unfolded": Choice(flag, False),
    "differences_page": Choice(between(1), 1, ONE_VIEW),
    "waits_for_sklearn": Choice(flag, False, ONE_VIEW),
    "trying": Choice(flag, False, PAGE),
    "own_threshold": Choice(float, scope=ONE_VIEW),
    "own_group": Choice(str, scope=ONE_VIEW, repeats=True),
    "own_branches": Choice(flag, scope=ONE_VIEW),
    "guessed_target": Choice(str),
    "asks_about_target": Choice(flag, False),
    "asks_about_encoding": Choice(flag, False),
    "kept": Choice(flag, False, ONE_TREE, title="saved tree"),
    "asks_about_kept": Choice(flag, False, ONE_TREE),
    "accepted_marker": Choice(flag, False),
    "accepted_leaks": Choice(str, (), COLUMN, repeats=True),
}
DECLARED = IN_A_LINK | NOT_IN_A_LINK
_PLACES = {name: place for place, name in enumerate(DECLARED)}

# Where a saved link leads, if its page and view are no more.
MOVED: dict[tuple[str, str], Changes] = {
    ("prune", "stability"): {"page": "forest", "view": "members", "trees": 20},
    ("forest", "row"): {"page": "predict", "view": None, "details": "forest"},
    ("forest", "importances"): {"page": "score", "view": None, "details": "forest"},
    ("forest", "sklearn"): {"view": None, "details": "sklearn"},
}


def family(name: str) -> str:
    """The name under which this one is declared: `type.` for `type.age`."""
    return "".join(name.partition(".")[:2])


def as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ".".join(["r", *map(str, value)])
    return str(int(value) if isinstance(value, bool) else value)


class Choices:
    """Values by name. They never change, and equal ones give the same page.

    A value that cannot be used gives way to the default. It stays, as it may suit the next table,
    and its name is noted in `unusable`.
    """

    def __init__(self, texts: Mapping[str, Texts] | None = None) -> None:
        given = [item for item in (texts or {}).items() if not _is_default(*item)]
        # In one order, or Back would write another address, which erases Forward. Splits made by
        # hand keep their own, which is that of Undo.
        self._key = tuple(sorted(given, key=lambda item: _PLACES[family(item[0])]))
        self.texts = dict(self._key)
        self.unusable: set[str] = set()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choices) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __getitem__(self, name: str) -> Any:
        return self.get(name, lambda value: value, DECLARED[family(name)].default)

    @property
    def is_on_a_phone(self) -> bool:
        return self["screen_width"] < TABLET_WIDTH

    @property
    def is_projected(self) -> bool:
        """Students open the teacher's link on their phones too."""
        return self["projector"] and not self.is_on_a_phone

    def get(self, name: str, convert: Callable[[Any], Any], default: Any = None) -> Any:
        """For a value that must also suit the table or the page: `convert` raises ValueError."""
        if name not in self.texts:
            return default
        try:
            return convert(_parsed(name, self.texts[name]))
        except ValueError:
            self.unusable.add(name)
            return default

    def names(self, prefix: str) -> list[str]:
        return [name for name in self.texts if name.startswith(prefix)]

    def among(self, declared: Collection[str]) -> dict[str, list[str]]:
        """The values of these declared names, in a form that `changed` takes."""
        return {name: list(texts) for name, texts in self.texts.items() if family(name) in declared}

    def link(self) -> dict[str, list[str]]:
        """Those that belong in a link, without any that have turned out unusable."""
        given = self.among(IN_A_LINK)
        for name in given:
            self.get(name, bool)  # its type is checked, though no page has asked for it
        return {name: texts for name, texts in given.items() if name not in self.unusable}

    def changed(self, changes: Changes) -> "Choices":
        gone = reset_by(changes)
        kept = {n: texts for n, texts in self.texts.items() if gone.isdisjoint((n, family(n)))}
        for name, value in changes.items():
            values = value if isinstance(value, list) else [] if value is None else [value]
            if values:
                kept[name] = tuple(map(as_text, values))
        return Choices(kept)


def reset_by(names: Iterable[str]) -> set[str]:
    """These names, and all that a change to them resets."""
    return {each for name in names for each in (name, *reset_by(DECLARED[family(name)].resets))}


def _parsed(name: str, texts: Texts) -> Any:
    choice = DECLARED[family(name)]
    return tuple(map(choice.parse, texts)) if choice.repeats else choice.parse(texts[-1])


def _is_default(name: str, texts: Texts) -> bool:
    with suppress(ValueError):
        return bool(_parsed(name, texts) == DECLARED[family(name)].default)
    return False
