from explorer.cart.learn import Settings


def test_one_control_sets_the_options_of_each_algorithm(visit):
    user = visit("/?dataset=titanic&max_depth=none")
    user.set("algorithm", "C4.5")
    options = {"categorical_splits": "multiway", "missing": "fractional"}
    expected = Settings(None, 2, "gain_ratio", 2, **options, pruning_confidence=0.25)
    assert user.context.settings == expected
    user.set("algorithm", "CART")
    assert user.context.settings == Settings()


def test_the_control_shows_which_algorithm_the_options_are(visit):
    for link, name in (("dataset=play_tennis&max_depth=none", "ID3"), ("criterion=entropy", None)):
        user = visit(f"/?{link}")
        assert user["algorithm"].data["value"] == name


def test_numbers_are_not_pruned_by_confidence(visit):
    user = visit("/?dataset=cars&pruning_confidence=0.25")
    assert user.screen.unusable == ["pruning_confidence"] and "pruning_confidence" not in user.link
