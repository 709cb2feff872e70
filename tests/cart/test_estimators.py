"""The estimators as scikit-learn, a notebook and a fresh interpreter meet them."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from explorer import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from tests.cart.reference import outline, random_table

ROOT = Path(__file__).parents[2]


def expected_failures(estimator):
    """scikit-learn expects the same of its own forests."""
    if not hasattr(estimator, "bootstrap"):
        return {}
    reason = "a weight is a chance of being drawn, not a repeated row"
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@parametrize_with_checks(
    [
        DecisionTreeClassifier(),
        DecisionTreeRegressor(),
        RandomForestClassifier(5),
        RandomForestRegressor(5),
        GradientBoostingClassifier(n_estimators=10),
        GradientBoostingRegressor(n_estimators=10),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_with_text_and_gaps():
    X, _ = random_table(0, 2, n_rows=200)
    y = X["word"].isin(["a", "d"]) & (X["side"] == "left")
    scale = make_column_transformer((StandardScaler(), ["many"]), remainder="passthrough")
    pipeline = make_pipeline(scale, DecisionTreeClassifier())
    search = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": [1, 2]}).fit(X, y)
    assert (search.best_estimator_[-1].max_depth, search.best_score_) == (2, 1)


def test_pickle_keeps_categories_and_gaps():
    X, y = random_table(1, 0, n_rows=200)
    model = DecisionTreeRegressor().fit(X, y)
    assert pickle.loads(pickle.dumps(model)).predict(X).tolist() == model.predict(X).tolist()


def test_a_notebook_shows_a_fitted_tree_as_its_picture():
    model = DecisionTreeClassifier(max_depth=2)
    assert "text/html" in model._repr_mimebundle_()
    assert "DecisionTreeClassifier" in model._repr_html_()
    shown = model.fit(*load_iris(return_X_y=True, as_frame=True))._repr_mimebundle_()
    assert "<svg" in shown["image/svg+xml"]
    assert "petal length" in shown["image/svg+xml"]
    assert "text/html" not in shown
    assert not hasattr(model, "_repr_html_")


@pytest.mark.parametrize(
    ("name", "values", "allowed"),
    [
        ("criterion", ["squared_error", None, ["gini"]], "'gini' or 'entropy' or 'gain_ratio'"),
        ("categorical_splits", ["one-hot"], "'binary' or 'multiway'"),
        ("missing", ["drop"], "'learn' or 'majority' or 'fractional'"),
        ("max_depth", [0, -1, 2.5, "3", True], "None or an integer of at least 1"),
        ("max_leaf_nodes", [1, 0.5], "None or an integer of at least 2"),
        ("min_samples_split", [1, 0.0, 2.0, None, np.nan], "at least 2 or a fraction in (0, 1]"),
        ("min_samples_leaf", [0, 1.0, "1"], "at least 1 or a fraction in (0, 1)"),
        ("min_impurity_decrease", [-0.1, None], "a number of at least 0"),
        ("pruning_confidence", [0, 0.6, "low"], "None or a fraction in (0, 0.5]"),
        ("max_features", [0, 1.5, "all"], "None, 'sqrt', 'log2', a count or a fraction"),
        (
            "class_weight",
            ["even", {0: -1}, {0: 1e200}, [1, 2], (1, 2)],
            "None, 'balanced' or a dict",
        ),
        ("ccp_alpha", [-1, np.nan], "a number of at least 0"),
    ],
)
def test_a_bad_parameter_is_named_with_its_allowed_values(name, values, allowed):
    for value in values:
        with pytest.raises(ValueError, match=f"{name} must be .*{re.escape(allowed)}"):
            DecisionTreeClassifier(**{name: value}).fit([[0], [1]], [0, 1])


def test_a_regressor_refuses_a_class_criterion():
    with pytest.raises(ValueError, match="criterion must be 'squared_error'"):
        DecisionTreeRegressor(criterion="gini").fit([[0], [1]], [0, 1])


@pytest.mark.parametrize(
    ("settings", "leaves"),
    [
        ({"max_depth": 10**30, "max_leaf_nodes": 10**30}, 3),
        ({"max_depth": np.int8(1), "min_samples_leaf": np.float32(0.1)}, 2),
        ({"min_samples_leaf": 10**30}, 1),
        ({"ccp_alpha": np.inf, "min_impurity_decrease": np.inf}, 1),
    ],
)
def test_huge_and_numpy_parameters(settings, leaves):
    model = DecisionTreeClassifier(**settings).fit([[0], [1], [2]], [0, 1, 2])
    assert model.get_n_leaves() == leaves


def test_an_unfitted_model_says_so():
    with pytest.raises(NotFittedError):
        DecisionTreeClassifier().get_depth()


def run_python(code, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_importing_the_package_loads_no_streamlit():
    assert run_python("import explorer, sys; print('streamlit' in sys.modules)") == "False\n"


def outlines():
    from tests.cart.test_hooks import MethodError

    models = [
        (DecisionTreeClassifier(), 2),
        (DecisionTreeClassifier(missing="majority"), 3),
        (DecisionTreeClassifier(criterion="entropy"), 3),
        (DecisionTreeClassifier(criterion="gain_ratio", categorical_splits="multiway"), 3),
        (DecisionTreeRegressor(), 0),
        (DecisionTreeRegressor(criterion="absolute_error", missing="fractional"), 0),
        (DecisionTreeClassifier(class_weight="balanced", ccp_alpha=0.01), 3),
        (DecisionTreeClassifier(max_features=2, random_state=1), 3),
        (MethodError(), 2),
    ]
    for model, n_classes in models:
        X, y = random_table(4, n_classes, n_rows=80)
        yield outline(model.fit(X, y)), model.apply(X).tolist()


def test_plain_python_grows_the_same_trees():
    code = "from tests.cart.test_estimators import outlines; print(list(outlines()))"
    assert run_python(code, NUMBA_DISABLE_JIT="1") == f"{list(outlines())}\n"
