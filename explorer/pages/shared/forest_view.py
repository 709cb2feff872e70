"""The forest that the choices describe. It never changes the current tree."""

import math
from dataclasses import replace

from explorer.analysis.forest import Forest, grow_forest
from explorer.analysis.scoring.validation import unpruned
from explorer.choices import MOST_TREES
from explorer.data.limits import memory_budget
from explorer.pages import parts
from explorer.visit.context import Context
from explorer.work import costs

BATCH = 25  # trees are grown this many at a time
FEW_CELLS = 30_000  # on a table this small, all the trees are grown before the slider asks
MEMORY_SHARE = 0.07  # of the budget, for one forest. It must fit in the cache.


def max_features(context: Context) -> int:
    n_features = len(context.prepared.features)
    return min(context.choices["max_features"] or n_features, n_features)


def grown(context: Context) -> Forest:
    """It may have more trees than were asked for, or fewer if the server has no room."""
    prepared, settings = context.prepared, context.settings
    settings = unpruned(settings) if context.choices["full_grown"] else settings
    settings = replace(settings, max_features=max_features(context))
    is_small, room = prepared.sample.X.size <= FEW_CELLS, MEMORY_SHARE * memory_budget()
    batch = MOST_TREES if is_small else math.ceil(context.choices["trees"] / BATCH) * BATCH
    kept = min(room, batch * (costs.tree(prepared, settings) + len(prepared.train)))
    needs = int(kept) + costs.growing(prepared, settings) + prepared.sample.X.nbytes  # sorted once
    job = grow_forest, prepared, settings, batch, room
    return context.work(*job, doing="Growing the forest…", needs=needs).decided(context.goal)


def voters(context: Context) -> Forest:
    return grown(context).first(context.choices["trees"])


def member_picker(context: Context, forest: Forest) -> tuple[parts.Field, int]:
    """With the member's index."""
    number = min(context.choices["member"], forest.n_trees)
    return parts.number("member", "Member", number, (1, forest.n_trees), width=130), number - 1
