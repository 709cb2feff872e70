import io

import pandas as pd
import pytest

from explorer.data import limits
from explorer.data.column_format import ColumnFormat
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, read_bytes, read_new_rows


@pytest.fixture
def reading():
    """Read text in which " / " is a line end."""

    def read(text, features=None, **options):
        data = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()
        if features:
            formats = {name: ColumnFormat(kind) for name, kind in features.items()}
            training = Reading(pd.DataFrame(), [], formats)
            return read_new_rows(data, ReadOptions(**options), training, features)[0]
        return read_bytes(data, ReadOptions(**options))

    return read


@pytest.fixture
def read(reading):
    """The table as {name: values}, with None for a missing cell."""

    def as_lists(text, **options):
        table = reading(text, **options).table.astype(object)
        return table.where(table.notna(), None).to_dict("list")

    return as_lists


@pytest.fixture
def lower_limits(monkeypatch):
    return lambda **lower: monkeypatch.setattr(limits, "LIMITS", limits.Limits(**lower))


@pytest.fixture
def xlsx():
    import openpyxl

    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(file := io.BytesIO())
        return file.getvalue()

    return write
