"""What the user decides about the current tree: splits made by hand, and nodes pruned by a click.

In the link, `split.<path>` is a feature and then its threshold, or its first group of categories.
"""

import math
from contextlib import suppress

from explorer.analysis.editing import edits
from explorer.analysis.editing.edits import Move
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.features import Feature
from explorer.cart.learn import Settings
from explorer.cart.tree import Path
from explorer.choices import Changes, Choices, as_text
from explorer.choices import path as parse_path
from explorer.work import costs, jobs
from explorer.work.cache import Cache

# These keep a link short enough for any server to take, and quick to open.
MOST_SPLITS, MOST_PRUNED, MOST_CATEGORIES = 100, 100, 500
# The splits made by hand stay in the link, for Build by hand.
USE_THE_ALGORITHMS: Changes = {"by_hand": None, "pruned": None}
_SPLIT = "split."


def hand_built(choices: Choices, cache: Cache, prepared: PreparedTable, settings: Settings) -> Fit:
    """The tree of Build by hand, without the splits that these features and rows do not allow."""
    moves, needs = tuple(_moves(choices, prepared.features)), costs.growing(prepared, settings)
    job = edits.built, prepared, settings, moves
    fit = jobs.result(cache, *job, doing="Making your splits…", needs=needs)
    if choices["finish"]:
        return jobs.result(cache, edits.finished, fit, doing="Growing on…", needs=needs)
    return fit


def n_unmade(choices: Choices, fit: Fit) -> int:
    """How many of the link's splits the hand-built tree lacks, other than by pruning."""
    cuts = pruned_paths(choices) if choices["by_hand"] else ()
    return sum(
        (path not in fit.by_hand or fit.tree.at(path).is_leaf)
        and not any(_is_within(path, cut) for cut in cuts)
        for path in _splits(choices)
    )


def pruned_paths(choices: Choices) -> tuple[Path, ...]:
    def few_enough(paths: tuple[Path, ...]) -> tuple[Path, ...]:
        if len(paths) > MOST_PRUNED:
            raise ValueError(paths)
        return paths

    return choices.get("pruned", few_enough, ())


def pruning_at(choices: Choices, path: Path) -> Changes:
    return {"pruned": [*_cuts_outside(choices, path), path]}


def growing_back(choices: Choices, path: Path) -> Changes:
    return {"pruned": [other for other in pruned_paths(choices) if other != path]}


def has_room_for(choices: Choices, move: Move) -> bool:
    splits = _splits(choices)
    n_named = sum(len(texts) - 1 for texts in splits.values())
    return len(splits) < MOST_SPLITS and n_named + len(move.group) <= MOST_CATEGORIES


def splitting(choices: Choices, move: Move, feature: Feature) -> Changes:
    """The split takes the place of whatever the link has at its node and below."""
    threshold = [] if move.threshold is None else [repr(move.threshold)]
    texts = [feature.name, *threshold, *(str(feature.categories[code]) for code in move.group)]
    below = [_SPLIT + as_text(path) for path in _splits(choices) if _is_within(path, move.path)]
    cuts = {"pruned": _cuts_outside(choices, move.path)} if choices["by_hand"] else {}
    return dict.fromkeys(below) | cuts | {_SPLIT + as_text(move.path): texts, "node": None}


def taking_back(choices: Choices) -> Changes:
    """Undo the last step, and select the node that this gives back. Empty if there is none."""
    if choices["by_hand"] and (cuts := pruned_paths(choices)):
        return {"pruned": list(cuts[:-1]), "node": cuts[-1]}
    if choices["finish"]:
        return {"finish": None, "node": None}
    if not (paths := list(_splits(choices))):
        return {}
    none_left = {"by_hand": None} if len(paths) == 1 else {}
    return {_SPLIT + as_text(paths[-1]): None, "node": paths[-1]} | none_left


def _is_within(path: Path, top: Path) -> bool:
    return path[: len(top)] == top


def _cuts_outside(choices: Choices, path: Path) -> list[Path]:
    return [other for other in pruned_paths(choices) if not _is_within(other, path)]


def _splits(choices: Choices) -> dict[Path, tuple[str, ...]]:
    splits, n_named = dict[Path, tuple[str, ...]](), 0
    for name in choices.names(_SPLIT):
        choices.unusable.add(name)
        with suppress(ValueError):
            path, n_named = parse_path(name.removeprefix(_SPLIT)), n_named + len(choices[name]) - 1
            fits = len(splits) < MOST_SPLITS and n_named <= MOST_CATEGORIES + MOST_SPLITS
            if fits and name == _SPLIT + as_text(path):  # r.01 would be a second name for r.1
                splits[path] = choices[name]
                choices.unusable.remove(name)
    return splits


def _moves(choices: Choices, features: tuple[Feature, ...]) -> list[Move]:
    moves = []
    for path, texts in _splits(choices).items():
        with suppress(ValueError):
            moves.append(_move(path, texts, features))
    return moves


def _move(path: Path, texts: tuple[str, ...], features: tuple[Feature, ...]) -> Move:
    index = [feature.name for feature in features].index(texts[0])
    if features[index].kind == "category":
        categories = list(map(str, features[index].categories))
        return Move(path, index, group=tuple(sorted(map(categories.index, set(texts[1:])))))
    (threshold,) = map(float, texts[1:])
    if math.isnan(threshold):
        raise ValueError(texts)
    return Move(path, index, threshold)
