"""The words that stand for a missing value."""

import numpy as np
import pyarrow.compute as pc

from explorer.data.infer.distinct import Distinct

# Excel's error values in any language: #DIV/0!, #WERT!, #¿NOMBRE?, and the forms of #N/A.
_EXCEL_ERROR = (
    r"^#(?:[¡¿]?\p{Lu}[\p{Lu}/0._ ]+[!?]|\p{Lu}/\p{Lu}|n/a|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI)$"
)
_WORDS = ("na", "n/a", "n.a.", "nan", "nat", "null", "none", "<na>", r"\n")
_SIGNS = ("-", "--", "–", "—", ".", "..")


def anywhere(column: Distinct) -> np.ndarray:
    """Which of the texts are missing in a column of any kind."""
    gaps = column.among(("", "?"))
    if pc.starts_with(column.texts, "#").true_count:
        gaps |= column.matching(_EXCEL_ERROR)
    return gaps


def among_numbers(column: Distinct) -> np.ndarray:
    """Which are missing among numbers and dates. Among text, "NA" or "None" may be a category."""
    return anywhere(column) | column.among(_WORDS + _SIGNS, any_case=True)
