"""The words that stand for a missing value."""

import numpy as np
import pyarrow.compute as pc

from explorer.data.infer.distinct import Distinct
from explorer.data.one_cell import GAP_WORDS

# Excel's error values in any language: #DIV/0!, #WERT!, #¿NOMBRE?, and the forms of #N/A.
_EXCEL_ERROR = (
    r"^#(?:[¡¿]?\p{Lu}[\p{Lu}/0._ ]+[!?]|\p{Lu}/\p{Lu}|n/a|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI)$"
)


def anywhere(column: Distinct) -> np.ndarray:
    """Which of the texts are missing in a column of any kind."""
    gaps = column.among(("", "?"))
    if pc.starts_with(column.texts, "#").true_count:
        gaps |= column.matching(_EXCEL_ERROR)
    return gaps


def among_numbers(column: Distinct) -> np.ndarray:
    """Which are missing among numbers and dates."""
    return anywhere(column) | column.among(GAP_WORDS, any_case=True)
