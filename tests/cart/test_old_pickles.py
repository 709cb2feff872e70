"""Each pickle holds models that an earlier version fitted, with its own answers."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from explorer.app_folder import APP_FOLDER


@pytest.mark.parametrize(("name", "target"), [("titanic", "fate"), ("cars", "mpg")])
def test_a_model_pickled_by_version_1_0_answers_as_it_did(name, target):
    saved = pickle.loads(Path(__file__).with_name("models_1_0.pickle").read_bytes())
    model, answers, importances = saved[name]
    table = pd.read_csv(APP_FOLDER / "datasets" / f"{name}.csv").dropna(subset=target)
    X, y = table[model.feature_names_in_], table[target]
    assert model.predict(X[:60]).tolist() == answers
    assert model.feature_importances_ == pytest.approx(importances)
    assert model.tree.weight == len(table)
    assert clone(model).fit(X, y).predict(X) == pytest.approx(model.predict(X))
    assert model.prune_reduced_error(X, y).get_n_leaves() > 1


def test_forests_from_before_rows_were_drawn_by_weight_answer_as_they_did():
    saved = pickle.loads(Path(__file__).with_name("old_forests.pickle").read_bytes())
    table = pd.read_csv(APP_FOLDER / "datasets" / "titanic.csv")
    X, y = table.drop(columns="fate"), table["fate"]
    for model, shares in saved.values():
        assert model.predict_proba(X[::40]) == pytest.approx(np.array(shares))
    plain, shares = saved["plain"]  # with no weights, a seed still grows the same trees
    assert clone(plain).fit(X, y).predict_proba(X[::40]) == pytest.approx(np.array(shares))
