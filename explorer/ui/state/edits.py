"""What the user decides about the current tree: splits made by hand, and nodes pruned by a click.

In the link, `split.<path>` is a feature and then its threshold, or its first group of categories.
"""

import math
from functools import partial

from explorer.analysis.editing import edits
from explorer.analysis.editing.edits import Move
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.features import Feature
from explorer.cart.learn import Settings
from explorer.cart.tree import Path
from explorer.ui.compute import jobs
from explorer.ui.compute.cache import Cache
from explorer.ui.state import link

# These keep a link short enough for any server to take, and quick to open.
MOST_SPLITS, MOST_PRUNED, MOST_CATEGORIES = 100, 100, 500
_SPLIT = "split."


def is_built_by_hand() -> bool:
    """Whether the tree of Build by hand is the current tree."""
    return link.get("by_hand", link.flag, False)


def is_finished() -> bool:
    return link.get("finish", link.flag, False)


def hand_built(cache: Cache, prepared: PreparedTable, settings: Settings) -> Fit:
    """The tree of Build by hand. A split that these rows do not allow leaves the link."""
    moves = _moves(prepared.features)
    fit = jobs.with_status(
        "Making your splits…", cache, edits.built, prepared, settings, tuple(moves.values())
    )
    for name, move in moves.items():
        if move.path not in fit.by_hand or fit.tree.at(move.path).is_leaf:
            link.reject(name)
    if is_finished():
        return jobs.with_status("Growing on…", cache, edits.finished, fit)
    return fit


def pruned_by_clicks(cache: Cache, fit: Fit) -> Fit:
    paths = pruned_paths()
    return cache.get(edits.pruned_at, fit, paths) if paths else fit


def pruned_paths() -> tuple[Path, ...]:
    def parse(texts: tuple[str, ...]) -> tuple[Path, ...]:
        if len(texts) > MOST_PRUNED:
            raise ValueError(texts)
        return tuple(map(link.path, texts))

    return link.get_all("pruned", parse, ())


def prune_at(path: Path) -> None:
    others = [other for other in pruned_paths() if other[: len(path)] != path]
    link.put("pruned", [*others, path])


def grow_back(path: Path) -> None:
    link.put("pruned", [other for other in pruned_paths() if other != path] or None)


def use_hand_built() -> None:
    link.put("by_hand", True)
    link.put("pruned", None)


def use_the_algorithms() -> None:
    """The splits made by hand stay in the link, for Build by hand."""
    link.put("by_hand", None)
    link.put("pruned", None)


def hand_built_names() -> list[str]:
    return [*link.names(_SPLIT), "finish", "by_hand"]


def forget() -> None:
    use_the_algorithms()
    link.put("finish", None)
    link.forget(_SPLIT)


def spelled(move: Move, feature: Feature) -> list[str]:
    """A move as the link has it."""
    threshold = [] if move.threshold is None else [repr(move.threshold)]
    return [feature.name, *threshold, *(str(feature.categories[code]) for code in move.group)]


def has_room_for(move: Move) -> bool:
    names = link.names(_SPLIT)
    n_named = sum(link.get_all(name, len, 1) - 1 for name in names)
    return len(names) < MOST_SPLITS and n_named + len(move.group) <= MOST_CATEGORIES


def add_split(path: Path, texts: list[str]) -> None:
    link.put(_SPLIT + link.as_text(path), texts)
    _show_as_built()


def finish() -> None:
    link.put("finish", True)
    _show_as_built()


def can_take_back() -> bool:
    return is_finished() or bool(link.names(_SPLIT))


def take_back() -> None:
    """Undo the last step, and select the leaf that this gives back."""
    if is_finished():
        link.put("finish", None)
        _show_as_built()
    elif names := link.names(_SPLIT):
        link.put(names[-1], None)
        _show_as_built()
        link.put("node", names[-1].removeprefix(_SPLIT))
    if not link.names(_SPLIT):
        link.put("by_hand", None)


def _show_as_built() -> None:
    link.put("node", None)
    link.put("feature", None)
    if is_built_by_hand():
        link.put("pruned", None)


def _moves(features: tuple[Feature, ...]) -> dict[str, Move]:
    moves, n_named = dict[str, Move](), 0
    for name in link.names(_SPLIT):
        if move := link.get_all(name, partial(_move, name, features), None):
            n_named += len(move.group)
            if len(moves) < MOST_SPLITS and n_named <= MOST_CATEGORIES:
                moves[name] = move
            else:
                link.reject(name)
    return moves


def _move(name: str, features: tuple[Feature, ...], texts: tuple[str, ...]) -> Move:
    path = link.path(name.removeprefix(_SPLIT))
    if name != _SPLIT + link.as_text(path):  # r.01 would be a second name for r.1
        raise ValueError(name)
    index = [feature.name for feature in features].index(texts[0])
    if features[index].kind == "category":
        categories = list(map(str, features[index].categories))
        return Move(path, index, group=tuple(sorted(map(categories.index, set(texts[1:])))))
    (threshold,) = map(float, texts[1:])
    if math.isnan(threshold):
        raise ValueError(name)
    return Move(path, index, threshold)
