"""What-if, rules and pictures of a multiway split, as its categories grow tenfold.

python -m benchmarks.multiway
"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.cart.learn import Settings
from explorer.draw.palette import Palette
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.draw.tree.dot import to_dot
from explorer.export.rules import rules_text
from explorer.pages.predict.what_if import smallest_changes

FEW, MANY, ROWS_EACH, REPEATS = 500, 5_000, 4, 7
JOBS: dict[str, Callable[[Fit], object]] = {
    "What-if": lambda fit: smallest_changes(fit, fit.prepared.sample.X[0]),
    "Rules": lambda fit: rules_text(fit.tree, "y"),
    "DOT": lambda fit: to_dot(fit.tree, Palette(None)),
    "The tree on the page": lambda fit: tree_picture.picture(
        Diagram(fit.tree, Palette(None), {0}), "gini"
    ),
}


def one_split(n_categories: int) -> Fit:
    codes = np.arange(n_categories * ROWS_EACH) % n_categories
    X, y = pd.DataFrame({"town": [f"town {code}" for code in codes]}), pd.Series(codes % 3)
    prepared = PreparedTable.of(X, y, False, np.arange(len(y)), np.arange(0))
    return fit_tree(prepared, Settings(categorical_splits="multiway"))


def cpu_milliseconds(job: Callable[[Fit], object], fit: Fit) -> float:
    started = time.process_time()
    job(fit)
    return (time.process_time() - started) * 1000


def main() -> None:
    fits = [one_split(FEW), one_split(MANY)]
    print(f"| Job | {FEW:,} categories | {MANY:,} categories | Times as long |\n|---|---|---|---|")
    for name, job in JOBS.items():
        runs = [[cpu_milliseconds(job, fit) for fit in fits] for _ in range(REPEATS)]
        few, many = np.median(runs, axis=0)
        print(f"| {name} | {few:.1f} ms | {many:.0f} ms | {many / few:.1f} |")


if __name__ == "__main__":
    main()
