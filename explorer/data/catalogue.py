"""The built-in datasets. Saved links depend on their keys, column names and rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from explorer.app_folder import APP_FOLDER
from explorer.data import generated
from explorer.data.dataset import Task
from explorer.data.hold_out import HoldOut

SIZES = (30, 20_000)
NOISES = (0.0, 1.0)


@dataclass(frozen=True)
class Example:
    title: str
    row: str  # what one row is; its plural adds an s
    heading: str
    description: str
    target: str
    task: Task
    source: Callable[..., pd.DataFrame]  # takes size and noise when `generated`
    generated: bool = False
    excluded: dict[str, str] = field(default_factory=dict)
    hold_out: HoldOut = field(default_factory=HoldOut)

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
        "flower",
        "Can we tell an iris flower's species from its petals and sepals?",
        "Each row is a flower of one of three species, measured in centimetres.",
        "species",
        "classification",
        _iris,
    ),
    "penguins": Example(
        "Penguins",
        "penguin",
        "Can we tell a penguin's species from its body and its island?",
        "Each row is a penguin. A tree takes numbers, words and gaps as they come.",
        "species",
        "classification",
        _csv("penguins"),
    ),
    "titanic": Example(
        "Titanic",
        "passenger",
        "Can we tell who survived the Titanic from sex, age and class?",
        "Each row is a passenger. The rules can be read aloud, but few are certain.",
        "fate",
        "classification",
        _csv("titanic"),
    ),
    "play_tennis": Example(
        "Play tennis",
        "day",
        "Can we tell from the weather whether tennis is played?",
        "Each row is a day. Fourteen are few enough to check every sum by hand.",
        "Play",
        "classification",
        _csv("play_tennis"),
    ),
    "wine": Example(
        "Wine",
        "wine",
        "Can we tell which kind a wine is from its chemistry?",
        "Each row is a wine. Of thirteen measurements, a tree picks the few it needs.",
        "cultivar",
        "classification",
        _wine,
    ),
    "breast_cancer": Example(
        "Breast cancer",
        "tumour",
        "Can we tell whether a tumour is cancer from the look of its cells?",
        "Each row is a tumour. Many columns say the same, so other rows give another tree.",
        "diagnosis",
        "classification",
        _breast_cancer,
    ),
    "digits": Example(
        "Digits",
        "picture",
        "Can we read a handwritten digit from its 64 pixels?",
        "Each row is an 8 × 8 picture. One pixel says little, so the tree must be deep.",
        "digit",
        "classification",
        _digits,
    ),
    "attrition": Example(
        "Staff attrition",
        "worker",
        "Can we tell who will quit from their job, pay and age?",
        "Each row is an invented worker. One in six quits, so a good score can miss most of them.",
        "employee",
        "classification",
        _csv("attrition"),
    ),
    "cars": Example(
        "Cars",
        "car",
        "Can we tell a car's miles per gallon from its engine, weight and year?",
        "Each row is a car. The answer is a number, so a leaf gives the mean of its cars.",
        "mpg",
        "regression",
        _csv("cars"),
        excluded={"name": "free text: few rows share a value"},
    ),
    "diabetes": Example(
        "Diabetes",
        "patient",
        "Can we tell how diabetes will progress from a check-up?",
        "Each row is a patient. A deeper tree fits known patients better, and new ones worse.",
        "progression",
        "regression",
        _diabetes,
    ),
    "customers": Example(
        "Customers",
        "bill",
        "Can we tell who defaults, if that was decided by tossing a coin?",
        "Each row is a month of an invented customer. Random test rows would be fooled.",
        "defaults",
        "classification",
        generated.customers,
        hold_out=HoldOut("group", ("customer",)),
    ),
    "moons": Example(
        "Moons",
        "point",
        "Can we tell which of two moons a point is in from its x and y?",
        "Each row is a made-up point. A tree can only follow a curve with a staircase.",
        "moon",
        "classification",
        generated.moons,
        generated=True,
    ),
    "xor": Example(
        "XOR",
        "point",
        "Can we tell whether x and y have the same sign?",
        "Each row is a made-up point. The best first cut gains nothing by itself.",
        "signs",
        "classification",
        generated.xor,
        generated=True,
    ),
    "sine": Example(
        "Sine wave",
        "point",
        "Can we tell a wave's height y from x?",
        "Each row is a noisy point on a wave. With too many steps, a tree chases the noise.",
        "y",
        "regression",
        generated.sine,
        generated=True,
    ),
}
