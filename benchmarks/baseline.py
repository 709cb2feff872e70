"""The plain app that a user would write, on Streamlit's defaults. Ours is timed against it."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, export_graphviz

GRID, MOST_POINTS = 200, 600


@st.cache_data
def load(file):
    return pd.read_csv(file) if file else load_iris(as_frame=True).frame


table = load(st.sidebar.file_uploader("Table"))
criterion = st.sidebar.radio("criterion", ["gini", "entropy"])
max_depth = st.sidebar.slider("max_depth", 1, 20, 3, key="max_depth")
min_samples_split = st.sidebar.slider("min_samples_split", 2, 100, 2)
X, X_test, y, y_test = train_test_split(
    table.iloc[:, :-1], table.iloc[:, -1], random_state=int(st.query_params.get("seed", 0))
)

for seed, column in enumerate(st.columns(2)):
    model = DecisionTreeClassifier(
        criterion=criterion,
        max_depth=max_depth,
        min_samples_split=min_samples_split,
        random_state=seed,
    ).fit(X, y)
    column.metric("Test accuracy", f"{model.score(X_test, y_test):.1%}")
    column.graphviz_chart(export_graphviz(model, feature_names=X.columns, filled=True))

    across, up = X.columns[np.argsort(-model.feature_importances_)[:2]]
    xs, ys = (np.linspace(X[name].min(), X[name].max(), GRID) for name in (across, up))
    grid = pd.DataFrame(dict(X.median()), index=range(GRID**2))
    grid[across], grid[up] = (values.ravel() for values in np.meshgrid(xs, ys))
    figure = go.Figure(go.Contour(x=xs, y=ys, z=model.predict(grid).reshape(GRID, GRID)))
    shown = X.head(MOST_POINTS)
    figure.add_scatter(x=shown[across], y=shown[up], mode="markers", marker_color=y[shown.index])
    column.plotly_chart(figure, key=f"regions_{seed}")
