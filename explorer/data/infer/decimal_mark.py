"""Settle a file's decimal mark, which says whether 1.234 is about one or about a thousand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import spread_sample, trimmed
from explorer.data.column_format import Formats
from explorer.data.errors import ChoiceNeeded
from explorer.data.infer.numbers import OTHER_MARK, cast_numbers, fit_mark, without_units
from explorer.data.options import ReadOptions
from explorer.text.phrases import quoted

_SAMPLE_ROWS = 200
_FITS_BOTH = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def find_mark(
    names: Sequence[str],
    columns: Sequence[pa.ChunkedArray],
    separator: str | None,
    options: ReadOptions,
    trained: Formats,
) -> str | None:
    """The mark that the file shows. None if it needs none, or if training's mark is to hold."""
    formats = {name.casefold(): column for name, column in trained.items()}
    usual, voters, known = trained_mark(trained), [], []
    for at, (name, column) in enumerate(zip(names, columns, strict=False)):
        name = name or f"column {at + 1}"
        learned = trained.get(name) or formats.get(name.casefold())
        kind = learned and learned.kind if trained else dict(options.types).get(name, "number")
        if kind == "number" and _has_a_mark(column):
            voters.append(column)
            known.append((learned and learned.decimal) or usual or "")
    if usual:
        return _other_than_trained(voters, known, options)
    return _own_mark(voters, separator, options, is_training=not trained)


def trained_mark(trained: Formats) -> str | None:
    return next((column.decimal for column in trained.values() if column.decimal), None)


def _other_than_trained(
    columns: list[pa.ChunkedArray], known: list[str], options: ReadOptions
) -> str | None:
    """New rows have a mark of their own if some number needs it, and none needs the other."""
    if all(cast_numbers(column, mark, ()) for column, mark in zip(columns, known, strict=True)):
        return None
    examples, differs = {}, False
    for column, trained in zip(columns, known, strict=True):
        digits, _ = _numbers(column.unique())
        for mark, other in OTHER_MARK.items():
            if len(proof := digits.filter(pc.invert(fit_mark(digits, other)))):
                examples[mark] = quoted(proof[0].as_py())
                differs |= mark != trained
    if differs and len(examples) > 1:
        raise ChoiceNeeded(
            f"The file has both {examples['.']} and {examples[',']}. "
            "Say which the decimal mark is.",
            {"A point": replace(options, decimal="."), "A comma": replace(options, decimal=",")},
        )
    return next(iter(examples)) if differs else None


def _own_mark(
    columns: list[pa.ChunkedArray], separator: str | None, options: ReadOptions, is_training: bool
) -> str | None:
    samples = [_numbers(spread_sample(column, _SAMPLE_ROWS))[0] for column in columns]
    if mark := _proven(samples):
        return mark
    in_full = [_numbers(c.unique()) for c, s in zip(columns, samples, strict=True) if len(s)]
    if mark := _proven([digits for digits, _ in in_full]):
        return mark

    marks, example = set(), None
    for digits, units in in_full:
        if len(either := digits.filter(pc.match_substring_regex(digits, _FITS_BOTH))):
            example = either[0].as_py()
            marks.add(_likely_mark(digits, either, bool(units), separator))
    if example is None:
        return None
    marks = marks - {None} or marks
    # For new rows a comma is too bold a guess: training had whole numbers, perhaps thousands.
    if marks == {"."} or (marks == {","} and is_training):
        return marks.pop()
    written = example[-4]
    whole, decimal = example.replace(written, ""), example.replace(written, ".")
    raise ChoiceNeeded(
        f"Numbers such as {quoted(example)} could be decimals or whole thousands. "
        "Say which the decimal mark is.",
        {
            f"A decimal: about {float(decimal):.1f}": replace(options, decimal=written),
            f"Thousands: {whole}": replace(options, decimal=OTHER_MARK[written]),
        },
    )


def _has_a_mark(column: pa.ChunkedArray) -> bool:
    """Searching the raw bytes is far quicker than searching cell by cell."""
    contents = (bytes(chunk.buffers()[2] or b"") for chunk in column.chunks)
    return any(b"." in content or b"," in content for content in contents)


def _numbers(texts: pa.Array) -> tuple[pa.Array, tuple[str, ...]]:
    """The numbers among the texts, and their units, if most texts with a digit are numbers."""
    texts = trimmed(texts.filter(pc.match_substring_regex(texts, r"^\D{0,20}\d.{0,40}$")))
    digits, units = without_units(texts)
    numbers = digits.filter(pc.or_(fit_mark(digits, "."), fit_mark(digits, ",")))
    return (numbers if 2 * len(numbers) > len(texts) else numbers[:0]), units


def _proven(columns: list[pa.Array]) -> str | None:
    """The mark that more columns prove, by values that do not fit the other."""
    votes = sum(np.sign(fit_mark(c, ".").true_count - fit_mark(c, ",").true_count) for c in columns)
    return None if votes == 0 else "." if votes > 0 else ","


def _likely_mark(
    digits: pa.Array, either: pa.Array, has_unit: bool, separator: str | None
) -> str | None:
    """The mark of a column whose numbers are whole, or fit both marks like those in `either`."""
    written = either[0].as_py()[-4]
    whole = np.abs(digits.filter(pc.match_substring_regex(digits, r"^-?\d+$")).cast("float64"))
    leading = np.abs(pc.replace_substring_regex(either, r"[.,]\d+", "").cast("float64"))
    # 1.033 beside 960 continues the whole numbers only if it is 1033.
    continues = len(whole) and max(100, 30 * leading.min()) <= whole.max() < 1000
    if separator in (",", "|", " "):  # not what a spreadsheet with decimal commas writes
        if continues and written == ".":
            return "," if has_unit else None
        return "."
    if continues:
        return OTHER_MARK[written]
    return "," if separator == ";" and written == "," else None
