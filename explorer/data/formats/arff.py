"""Read Weka's ARFF files."""

import re
from collections.abc import Iterator

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.limits import check_rows

_START = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_DATA_LINE = re.compile(r"\n[ \t]*[^%@\s]")
_TYPED_ATTRIBUTE = re.compile(
    r"""@attribute\s+('[^\n]*?'|"[^\n]*?"|[^\s{]+)\s+(?:numeric|real|integer|date)\b.*""",
    re.IGNORECASE,
)


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: str) -> Cells:
    # scikit-learn's copy of liac-arff. SciPy's reader refuses strings, accents and sparse rows.
    from sklearn.externals import _arff as liac

    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Numbers and dates come out as text, to be read by the same rules as in every other format.
    text = _TYPED_ATTRIBUTE.sub(r"@attribute \1 string", text)
    text = re.sub(r"(?i)(@relation|@attribute)\t", r"\1 ", text)
    line = 0

    def lines() -> Iterator[str]:
        nonlocal line
        for match in re.finditer(r".*\n?", text):
            line += 1
            yield match.group()

    try:
        content = liac.load(lines(), return_type=liac.DENSE_GEN)
        attributes = content["attributes"]
        check_rows(_DATA_LINE.finditer(text), len(attributes))
        if not attributes:
            raise ValueError("The ARFF file has no @attribute lines.")
        rows = (["" if cell is None else cell for cell in row] for row in content["data"])
        columns = columns_from_rows(rows, len(attributes))
    except liac.ArffException as error:
        error.line = line
        raise ValueError(f"The ARFF file cannot be read. {error}") from None
    nominal = [position for position, (_, kind) in enumerate(attributes) if isinstance(kind, list)]
    return Cells(
        [name.strip() for name, _ in attributes],
        columns,
        ["Read as a Weka ARFF file."],
        declared=dict.fromkeys(nominal, "category"),
        mark=".",
    )
