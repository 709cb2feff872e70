"""Changes made by hand come in links, and are checked like any other input."""

import pytest

from explorer.visit import edits

TWO_SPLITS = "split.r=petal+length&split.r=2.5&split.r.1=petal+width&split.r.1=1.7"


@pytest.mark.parametrize(
    ("link", "n_leaves"),
    [
        (TWO_SPLITS, 5),  # not in use
        (f"{TWO_SPLITS}&by_hand=1", 3),
        (f"{TWO_SPLITS}&by_hand=1&pruned=r.1", 2),
        (f"{TWO_SPLITS}&by_hand=1&finish=1&max_depth=none&max_leaf_nodes=4", 4),
        ("pruned=r.1.0&pruned=r.1.1&pruned=r.0.0", 3),
        ("dataset=play_tennis&categorical_splits=binary&split.r=Outlook&by_hand=1", 3),
        ("dataset=play_tennis&split.r=Outlook&split.r=Rain&split.r=Sunny&by_hand=1", 2),
    ],
)
def test_a_link_gives_the_current_tree(visit, link, n_leaves):
    user = visit(f"/?{link}")
    assert user.context.fit.tree.n_leaves == n_leaves
    assert not user.warnings


@pytest.mark.parametrize(
    "wrong",
    ["split.x=petal+width&split.x=1", "pruned=1", "&".join(["pruned=r"] * (edits.MOST_PRUNED + 1))],
    ids=lambda link: link[:50],
)
def test_a_change_that_makes_no_sense_is_named_and_dropped(visit, wrong):
    user, name = visit(f"/?by_hand=1&{wrong}"), wrong.partition("=")[0]
    assert user.screen.unusable == [name]
    assert name not in user.link and user.context.fit.tree.n_leaves == 1


@pytest.mark.parametrize(
    "wrong",
    [
        *("split.r=sepal", "split.r=petal+width", "split.r=petal+width&split.r=nan"),
        *("split.r=petal+width&split.r=99", "split.r=petal+width&split.r=1&split.r=2"),
        "split.r.0=petal+width&split.r.0=1",
    ],
)
def test_a_split_that_cannot_be_made_is_counted_and_kept(visit, wrong):
    user, name = visit(f"/?by_hand=1&{wrong}"), wrong.partition("=")[0]
    assert "do not allow 1 of your splits" in user.text
    assert name in user.link and user.context.fit.tree.n_leaves == 1


def test_a_link_holds_only_so_many_splits(visit, monkeypatch):
    monkeypatch.setattr(edits, "MOST_SPLITS", 1)
    user = visit(f"/grow?view=hand&by_hand=1&{TWO_SPLITS}")
    assert user.context.fit.tree.n_leaves == 2 and "split.r.1" not in user.link
    assert user["make_split"].data["disabled"]


def test_another_target_starts_afresh(visit):
    user = visit(f"/?{TWO_SPLITS}&by_hand=1&pruned=r.1")
    user.set("target", "sepal width")
    assert not user.context.fit.by_hand and "split.r" not in user.link


def test_grow_reaches_the_last_split(visit):
    user = visit("/grow?dataset=titanic&max_depth=none&step=9999")
    last = user.context.fit.tree.n_leaves - 1
    assert last > 100 and f"Split {last} of {last}." in user.text


def test_a_new_version_of_a_file_keeps_the_tree_built_by_hand(visit):
    pets = "weight,ears,animal\n4,up,cat\n5,up,cat\n20,down,dog\n30,up,dog\n"
    user = visit("/grow?view=hand")
    user.upload(pets)
    user.click("Split (gain")
    user.click("Use this tree")
    user.upload(pets + "6,down,cat\n")
    assert user.context.fit.by_hand and user.context.fit.tree.root.n_samples == 5
