"""The figures that Prune, Score and Compare state, against fresh fits and sklearn.metrics."""

import re
from dataclasses import asdict, replace

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from explorer import DecisionTreeClassifier, DecisionTreeRegressor
from explorer.analysis.scoring.folds import fold_numbers
from explorer.cart.learn import set_aside
from explorer.compare.reference import fit_reference

C45 = (
    "criterion=gain_ratio&categorical_splits=multiway&missing=fractional&min_samples_leaf=2"
    "&pruning_confidence=0.25"
)
LINKS = [
    "dataset=titanic",
    "dataset=titanic&class_weight=balanced&measure=balanced_accuracy",
    "dataset=titanic&class_weight=costs&threshold=0.3&measure=cost",
    f"dataset=titanic&{C45}",
    "dataset=diabetes",
    "dataset=cars&missing=fractional&criterion=absolute_error",
]
UNPRUNED = {"max_depth": None, "pruning_confidence": None, "max_leaf_nodes": None}


class Refit:
    """The page's table and settings, given to the estimators as a user's script would."""

    def __init__(self, user):
        context = user.context
        self.goal, self.prepared = context.goal, context.prepared
        frame = context.table.frame.iloc[self.prepared.row_numbers - 1]
        self.X = frame[list(context.problem.features)]
        self.y = frame[context.problem.target].to_numpy()
        self.regression, self.train = self.prepared.regression, self.prepared.train
        self.estimator = DecisionTreeRegressor if self.regression else DecisionTreeClassifier
        self.settings = asdict(context.settings)
        if not self.regression:
            self.positive = self.prepared.sample.classes[self.goal.positive]
        if self.goal.weighing == "costs":
            self.settings["class_weight"] = {self.positive: 5}

    def fit(self, rows, **changes):
        settings = {name: (self.settings | changes)[name] for name in self.estimator().get_params()}
        return self.estimator(**settings).fit(self.X.iloc[rows], self.y[rows])

    def answers(self, model, rows):
        if self.goal.threshold is None:
            return model.predict(self.X.iloc[rows])
        other, weighted = model.predict_proba(self.X.iloc[rows]).T
        rate = weighted / 5 / (weighted / 5 + other)
        return model.classes_[(rate >= self.goal.threshold - 1e-9) * 1]

    def score(self, model, rows):
        return self.score_of(self.answers(model, rows), rows)

    def score_of(self, said, rows):
        y = self.y[rows]
        if self.regression:
            return metrics.r2_score(y, said)
        if self.goal.weighing == "costs":
            return np.mean((y != said) * np.where(y == self.positive, 5, 1))
        plain = self.goal.weighing == "equal"
        return 100 * (metrics.accuracy_score if plain else metrics.balanced_accuracy_score)(y, said)

    def by_fold(self, **changes):
        folds, rows = fold_numbers(self.prepared.training), self.train
        return np.array(
            [self.score(self.fit(rows[folds != k], **changes), rows[folds == k]) for k in range(5)]
        )


def check(pattern, text, *expected):
    """Each # is a figure that must be the expected one, to its last digit."""
    found = re.search(pattern.replace("#", r"(-?\d[\d,]*(?:\.\d+)?)%?"), text)
    assert found, text
    for figure, value in zip(found.groups(), expected, strict=True):
        unit = 10.0 ** -len(figure.partition(".")[2])
        assert float(figure.replace(",", "")) == approx(value, abs=0.51 * unit), found[0]


@pytest.mark.parametrize("link", LINKS)
def test_reduced_error(visit, link):
    user = visit(f"/prune?view=reduced_error&{link}")
    refit = Refit(user)
    growing, held = (refit.train[part] for part in set_aside(len(refit.train)))
    whole = refit.fit(growing, **UNPRUNED)
    pruned = refit.fit(refit.train, **UNPRUNED, reduced_error=True)
    leaves = pruned.get_n_leaves(), whole.get_n_leaves()
    check("without # training.* keeps # of # leaves", user.text, len(held), *leaves)
    refit.goal = replace(refit.goal, threshold=None)  # pruning comes before it
    check("goes from # to #", user.text, refit.score(whole, held), refit.score(pruned, held))


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(("view", "limit"), [("alpha", "ccp_alpha"), ("depth", "max_depth")])
def test_the_advice_on_size(visit, link, view, limit):
    user = visit(f"/prune?view={view}&{link}&max_leaf_nodes=2")  # so that neither is in use
    refit, text, scores, leaves = Refit(user), user.text, [], []
    keys = [key for key in ("use_simplest", "use_best") if key in user]
    if "use_simplest" not in keys:
        assert "Keep your 2 leaves" in text
        return
    for key in keys:
        user.click(key)
        changes = UNPRUNED | {limit: getattr(user.context.settings, limit)}
        scores.append(refit.by_fold(**changes))
        leaves.append(refit.fit(refit.train, **changes).get_n_leaves())
    check("Try # lea", text, leaves[0])
    check("on unseen rows, #", text, scores[0].mean())
    if len(keys) == 2:
        check("the best, # with # leaves", text, scores[1].mean(), leaves[1])
        assert abs(scores[1].mean() - scores[0].mean()) <= scores[1].std(ddof=1) / 5**0.5


@pytest.mark.parametrize("link", LINKS)
def test_score(visit, link):
    user = visit(f"/score?{link}")
    refit, text = Refit(user), user.text
    test, model = refit.prepared.test, refit.fit(refit.train)
    y, said, learned = refit.y[test], refit.answers(model, test), refit.y[refit.train]
    if refit.regression:
        guess = learned.mean()
        check("off by #, and that guess by #", text, abs(y - said).mean(), abs(y - guess).mean())
    else:
        guess = re.search("always saying “(.*?)”", text)[1]
        matters, called = y == refit.positive, said == refit.positive
        counts = sum(matters & called), sum(matters), sum(called & ~matters)
        check("It finds # of # .*?, with # false", text, *counts)
    guessing = refit.score_of(np.full(len(y), guess), test)
    check("Test [^;]*? #; always saying .*?: #", text, refit.score(model, test), guessing)
    folds = refit.by_fold()
    check("Cross-validated .*?: #, from # to #", text, folds.mean(), folds.min(), folds.max())


@pytest.mark.parametrize("link", [*LINKS[3:], "dataset=breast_cancer&class_weight=balanced"])
def test_compare(visit, link):
    user = visit(f"/?{link}&max_depth=none")
    refit, context = Refit(user), user.context
    theirs = fit_reference(context.prepared, context.settings)
    said = theirs.model.predict(theirs.encoding.encode(context.prepared.sample.X))
    ours = refit.fit(refit.train).predict(refit.X)
    apart = ~np.isclose(ours, said) if refit.regression else ours != theirs.tree.classes[said]
    check(r"disagree on # of # rows \(#\)", user.text, sum(apart), len(ours), 100 * apart.mean())
