"""What a user has made stays, or is set aside with a word and returns."""

import pytest

from explorer.visit import tables

BY_HAND = "split.r=petal+length&split.r=2.5&split.r.1=petal+width&split.r.1=1.7&by_hand=1"
MEASURES = ["sepal length", "sepal width", "petal length", "petal width"]


def n_leaves(user):
    return user.context.fit.tree.n_leaves


def pets(number):
    return f"weight{number},pet\n" + "1,cat\n2,cat\n8,dog\n9,dog\n" * 5


def split_by_hand(user):
    user.do({"page": "grow", "view": "hand"})
    user.click("make_split")
    user.click("use_tree")


@pytest.mark.parametrize(("made", "leaves"), [(BY_HAND, 3), ("pruned=r.1.0", 4)])
@pytest.mark.parametrize(
    ("key", "away", "back"),
    [
        ("features", MEASURES[:3], MEASURES),
        ("target", "sepal width", "species"),
        ("dataset", "cars", "iris"),
    ],
)
def test_work_by_hand_returns_with_what_it_was_made_for(visit, made, leaves, key, away, back):
    user = visit(f"/?{made}")
    before = user.link
    user.set(key, away)
    assert key == "dataset" or "Set aside: your" in user.text or "1 of your splits" in user.text
    user.set(key, back)
    assert n_leaves(user) == leaves and user.link.items() >= before.items()


def test_a_cut_never_moves_to_another_question(visit):
    user = visit("/prune?node=r.1")
    user.click("Prune here")
    user.set("max_depth", 5)
    assert n_leaves(user) == 2 and not user.warnings
    user.set("seed", 1)
    assert not user.context.fit.by_hand and "Set aside: your pruning by clicks" in user.text
    user.set("seed", 0)
    assert n_leaves(user) == 2 and not user.warnings


def test_build_by_hand_shows_the_cut_and_keeps_it(visit):
    user = visit(f"/prune?{BY_HAND}&split.r.0=sepal+width&split.r.0=3.3&node=r.0")
    user.click("Prune here")
    user.do({"page": "grow", "view": "hand"}, {"node": (1, 0)})
    assert len(user["hand_tree"].data["picture"]["nodes"]) == 5
    user.click("make_split")
    assert user.link["pruned"] == "r.0" and n_leaves(user) == 4


def test_a_preset_outlasts_a_table_that_it_does_not_suit(visit):
    user = visit("/?dataset=titanic")
    user.set("algorithm", "C4.5")
    settings = user.context.settings
    assert settings.max_depth is None and settings.pruning_confidence == 0.25
    user.set("dataset", "cars")
    assert "pruning_confidence" not in user.link
    user.set("dataset", "titanic")
    assert user.context.settings == settings and user["algorithm"].data["value"] == "C4.5"


def test_a_price_for_a_leaf_stays_with_its_criterion(visit):
    user = visit("/prune?dataset=diabetes")
    user.click("Use 5 leaves")
    user.set("criterion", "absolute_error")
    assert n_leaves(user) > 5 and "Set aside: your pruning by ccp_alpha" in user.text
    user.set("criterion", "squared_error")
    assert n_leaves(user) == 5


@pytest.mark.parametrize("limit", ["max_depth=1", "max_depth=none&ccp_alpha=0.3"])
def test_full_grown_members_leave_the_users_tree_alone(visit, limit):
    user = visit(f"/forest?view=members&trees=2&{limit}")
    settings = user.context.settings
    assert len(user["member_tree"].data["picture"]["nodes"]) <= 3
    user.set("full_grown", True)
    assert len(user["member_tree"].data["picture"]["nodes"]) > 3
    assert user.context.settings == settings


def test_back_and_forward_give_the_screens_that_were_left(visit):
    user, history = visit("/prune?node=r.1"), []
    for action in ({"pruned": "r.1"}, {"seed": 3}, {"dataset": "cars"}, {"page": "score"}):
        user.do(action)
        history.append((user.address, user.screen.layout.digest))
    for address, digest in [*history[::-1], *history]:
        user.open(address)
        assert (user.address, user.screen.layout.digest) == (address, digest)
        assert not user.warnings


def test_a_fifth_file_drops_none(visit):
    user = visit("/data")
    for number in range(5):
        user.upload(pets(number), f"{number}.csv")
    assert sum("Your file" in title for title in user["dataset"].titles.values()) == 5


def test_a_file_that_makes_way_is_named_and_its_work_returns(visit, monkeypatch):
    monkeypatch.setattr(tables, "MEGABYTE", 1.5 * len(pets(1)) / tables.LIMITS.megabytes)
    user = visit("/")
    user.upload(pets(1), "first.csv")
    split_by_hand(user)
    for is_in_use in (True, False):
        before = user.link
        user.upload(pets(2), "second.csv")
        assert 'takes the place of "first.csv"' in user.text
        user.upload(pets(1), "first.csv")
        assert user.link == before and user.context.choices["by_hand"] == is_in_use
        user.do({"by_hand": None})


def test_a_link_keeps_its_work_while_it_waits_for_its_file(visit):
    first = visit("/")
    first.upload(pets(1))
    split_by_hand(first)
    for detour in ([], [{"dataset": "iris"}]):
        user = visit(first.address)
        user.do(*detour)
        user.upload(pets(1))
        assert user.link == first.link and not user.warnings


def test_work_that_was_undone_stays_undone(visit):
    user = visit("/")
    user.upload(pets(1))
    split_by_hand(user)
    user.go("compare")
    user.set("dataset", "iris")
    user.click("Take the tour")
    user.click("Leave")
    user.do({"dataset": "upload"}, {"page": "grow", "view": "hand"})
    user.click("undo")
    user.do({"dataset": "iris"}, {"dataset": "upload"})
    assert user.link["dataset"] == "upload" and "split.r" not in user.link


def test_the_slider_shows_the_threshold_in_force_for_a_very_rare_class(visit):
    user = visit("/score")
    user.upload("x,y\n" + "".join(f"{n % 97},{'ab'[n % 2]}\n" for n in range(3000)) + "5,c\n" * 4)
    user.set("positive", "a")
    user.set("threshold", user["threshold"].data["stops"][0])
    user.set("positive", "c")
    assert user.context.goal.threshold is None and user["threshold"].data["value"] == "0.5"


@pytest.mark.parametrize(("key", "usual"), [("miss_cost", 5), ("alarm_cost", 1), ("cut", 23)])
def test_a_cleared_number_returns_to_its_default(visit, key, usual):
    user = visit("/score?dataset=cars&task=cut&cut=30&class_weight=costs&miss_cost=9&alarm_cost=2")
    user.set(key, None)
    assert user[key].value == usual


def test_going_round_in_circles_sets_no_more_aside(visit):
    user, sizes = visit(f"/data?{BY_HAND}&pruned=r.1&ccp_alpha=0.01"), []
    for seed in range(1, 5):
        user.do({"seed": seed}, {"target": "sepal width"}, {"dataset": "cars"})
        user.do({"dataset": "iris"}, {"target": None})
        sizes.append(len(user.visit.shelf))
    assert len(set(sizes)) == 1
