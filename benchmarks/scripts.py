"""Time whole scripts on Titanic, imports and all, with Numba's cache empty and filled.

python -m benchmarks.scripts
"""

import os
import subprocess
import sys
import tempfile
from statistics import median

OURS = """
from explorer import {model}, read_table
table = read_table("datasets/titanic.csv")
X, y = table.drop(columns="fate"), table["fate"]
{model}().fit(X, y).predict(X)
"""
SKLEARNS = """
import pandas as pd
from sklearn.{module} import {model}
table = pd.read_csv("datasets/titanic.csv")
X, y = pd.get_dummies(table.drop(columns="fate")), table["fate"]
{model}().fit(X, y).predict(X)
"""
TREE = {"module": "tree", "model": "DecisionTreeClassifier"}
FOREST = {"module": "ensemble", "model": "RandomForestClassifier"}


def cpu_seconds(script: str, cache: str) -> float:
    before, environment = os.times(), os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.check_call([sys.executable, "-c", script], env=environment)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])  # of children, in their own code and the system's


def report(label: str, names: dict[str, str], cache: str, repeats: int) -> None:
    scripts = OURS.format(**names), SKLEARNS.format(**names)
    turns = [[cpu_seconds(script, cache) for script in scripts] for _ in range(repeats)]
    ours, theirs = map(median, zip(*turns, strict=True))
    print(f"| {label} | {ours:.1f} s | {theirs:.1f} s | {ours / theirs:.1f}x |", flush=True)


if __name__ == "__main__":
    print("| Script | Ours | scikit-learn | Times as long |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as cache:
        report("One tree, cache empty", TREE, cache, 5)  # it compiles nothing, so it stays empty
        report("A forest of 100, cache empty", FOREST, cache, 1)
        report("A forest of 100, cache filled", FOREST, cache, 3)
        cpu_seconds("from explorer.cart.engine.compiling.warm_up import *; compile_now()", cache)
        report("One tree, cache filled", TREE, cache, 5)
