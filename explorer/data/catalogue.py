"""The built-in datasets. Saved links depend on their keys, column names and rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from explorer.app_folder import APP_FOLDER
from explorer.data import generated
from explorer.data.dataset import Task

SIZES = (30, 20_000)
NOISES = (0.0, 1.0)


@dataclass(frozen=True)
class Example:
    title: str
    lesson: str
    target: str
    task: Task
    source: Callable[..., pd.DataFrame]  # takes size and noise when `generated`
    generated: bool = False
    excluded: dict[str, str] = field(default_factory=dict)

    def load(self, size: int = 300, noise: float = 0.2) -> pd.DataFrame:
        if self.generated:
            for name, value, (low, high) in (("size", size, SIZES), ("noise", noise, NOISES)):
                if not low <= value <= high:
                    raise ValueError(f"The {name} must be from {low:,g} to {high:,g}.")
        table = self.source(size, noise) if self.generated else self.source()
        return table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))


def _csv(name: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.read_csv(APP_FOLDER / "datasets" / f"{name}.csv")


def _bunch(name: str, **options: bool) -> Any:
    import sklearn.datasets  # slow to import

    return getattr(sklearn.datasets, f"load_{name}")(**options)


def _labelled(bunch: Any, columns: list[str], target: str, classes: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(bunch.data, columns=columns)
    return table.assign(**{target: [classes[label] for label in bunch.target]})


def _iris() -> pd.DataFrame:
    columns = ["sepal length", "sepal width", "petal length", "petal width"]
    return _labelled(_bunch("iris"), columns, "species", ["setosa", "versicolor", "virginica"])


def _wine() -> pd.DataFrame:
    bunch = _bunch("wine")
    shorter = {"od280/od315_of_diluted_wines": "OD280/OD315", "alcalinity_of_ash": "ash alkalinity"}
    columns = [shorter.get(name, name.replace("_", " ")) for name in bunch.feature_names]
    return _labelled(bunch, columns, "cultivar", ["Barolo", "Grignolino", "Barbera"])


def _breast_cancer() -> pd.DataFrame:
    bunch = _bunch("breast_cancer")
    return _labelled(bunch, bunch.feature_names.tolist(), "diagnosis", ["malignant", "benign"])


def _digits() -> pd.DataFrame:
    columns = [f"pixel {row},{column}" for row in range(8) for column in range(8)]
    table = _labelled(_bunch("digits"), columns, "digit", list("0123456789"))
    return table.astype(dict.fromkeys(columns, "int64"))


def _diabetes() -> pd.DataFrame:
    bunch = _bunch("diabetes", scaled=False)
    columns = ["age", "sex", "BMI", "blood pressure", "cholesterol", "LDL", "HDL"]
    columns += ["cholesterol/HDL", "log triglycerides", "blood sugar"]
    return pd.DataFrame(bunch.data, columns=columns).assign(progression=bunch.target)


CATALOGUE: dict[str, Example] = {
    "iris": Example(
        "Iris",
        "Two petal measurements tell three species apart, and two first questions tie for best.",
        "species",
        "classification",
        _iris,
    ),
    "penguins": Example(
        "Penguins",
        "One tree takes numbers, categories and missing values as they come.",
        "species",
        "classification",
        _csv("penguins"),
    ),
    "titanic": Example(
        "Titanic",
        "Sex, age and class give rules you can read aloud, though no leaf is certain.",
        "fate",
        "classification",
        _csv("titanic"),
    ),
    "play_tennis": Example(
        "Play tennis",
        "Fourteen days are few enough to check every gain by hand.",
        "Play",
        "classification",
        _csv("play_tennis"),
    ),
    "wine": Example(
        "Wine",
        "Given thirteen measurements, a tree picks the few it needs and ignores the rest.",
        "cultivar",
        "classification",
        _wine,
    ),
    "breast_cancer": Example(
        "Breast cancer",
        "Many features say nearly the same thing, so a new seed can change the whole tree.",
        "diagnosis",
        "classification",
        _breast_cancer,
    ),
    "digits": Example(
        "Digits",
        "No single pixel says much, so ten classes need a deep tree.",
        "digit",
        "classification",
        _digits,
    ),
    "attrition": Example(
        "Staff attrition",
        "Only one employee in six quits, so a tree can score well and still miss most of them.",
        "employee",
        "classification",
        _csv("attrition"),
    ),
    "cars": Example(
        "Cars",
        "A regression tree predicts miles per gallon as the mean of each leaf.",
        "mpg",
        "regression",
        _csv("cars"),
        excluded={"name": "free text: few rows share a value"},
    ),
    "diabetes": Example(
        "Diabetes",
        "With a noisy target, a deeper tree fits the training rows better and new rows worse.",
        "progression",
        "regression",
        _diabetes,
    ),
    "moons": Example(
        "Moons",
        "A tree can only follow a curved boundary with a staircase of rectangles.",
        "moon",
        "classification",
        generated.moons,
        generated=True,
    ),
    "xor": Example(
        "XOR",
        "The right first cut gains nothing by itself, so greedy search misses it.",
        "signs",
        "classification",
        generated.xor,
        generated=True,
    ),
    "sine": Example(
        "Sine wave",
        "A regression tree is a step function, and with too many steps it chases the noise.",
        "y",
        "regression",
        generated.sine,
        generated=True,
    ),
}
