import pytest

from tests.visitor import label


@pytest.mark.parametrize("view", ["alpha", "depth"])
@pytest.mark.parametrize(
    "options",
    ["class_weight=costs&threshold=0.3", "missing=fractional&pruning_confidence=0.25&pruned=r.0"],
)
def test_a_suggestion_becomes_the_current_tree(visit, view, options):
    user = visit(f"/prune?dataset=titanic&view={view}&{options}")
    promised = int(label(user["use_simplest"]).split()[1])
    user.click("use_simplest")
    user.go("compare")
    assert user.context.fit.tree.n_leaves == promised and not user.context.fit.by_hand


def test_a_link_to_a_place_on_the_path_shows_it_and_changes_nothing(visit):
    user = visit("/prune?dataset=cars&view=alpha&leaves=3")
    assert "Not in use yet" in user.text and "leaves 3" in user.text
    assert user.context.fit.tree.n_leaves == 8


def test_a_pruned_node_grows_back(visit):
    user = visit("/prune?node=r.1")
    user.click("Prune here")
    assert user.context.fit.tree.n_leaves == 2
    user.click("Grow it back")
    assert user.context.fit.tree.n_leaves == 5 and "pruned" not in user.link


def test_there_is_one_suggestion_when_the_best_is_the_simplest(visit):
    user = visit("/prune?dataset=xor&noise=0&view=depth")
    assert "That size has the best accuracy" in user.text
    assert [b.key for b in user.all("button") if label(b).endswith("leaves")] == ["use_simplest"]


def test_a_rare_class_is_found_by_another_measure(visit):
    def suggested(measure):
        user = visit(f"/prune?dataset=attrition&prune_by={measure}")
        return int(label(user["use_simplest"]).split()[1])

    assert suggested("accuracy") < suggested("auc")
