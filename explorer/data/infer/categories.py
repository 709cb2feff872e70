"""Read a column as categories."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from explorer.data.column_format import CategoryType, ColumnFormat
from explorer.data.infer import missing, spellings
from explorer.data.infer.column import SAMPLE, Column
from explorer.data.infer.distinct import Distinct
from explorer.data.infer.numbers import CODE
from explorer.data.one_cell import PLAIN_NUMBER
from explorer.text.phrases import listed, quoted


def read_categories(column: Column, words_among_numbers: Collection[str]) -> None:
    written = column.distinct
    distinct = spellings.normalised(written)
    gaps = _gaps(column, distinct, words_among_numbers)
    if distinct.row_by_row and not column.trained:  # identifiers, for which sorting is wasted
        column.gap_words |= written.used(gaps)
        column.values = pd.array(pc.if_else(gaps, None, distinct.texts), dtype="str")
        return

    if column.trained:
        changes = spellings.trained_spellings(distinct, column.trained)
    else:
        changes = spellings.commonest_spellings(distinct)
    if changes:
        pairs = [f"{quoted(old)} as {quoted(new)}" for old, new in sorted(changes.items())[:3]]
        column.remarks.append(f"read {listed(pairs, len(changes))}")
        distinct = spellings.respelled(distinct, changes)
        gaps |= distinct.among(distinct.used(gaps))  # a missing word is missing in any spelling
    column.gap_words |= written.used(gaps)
    doubtful = distinct.among(("na", "n/a", "none", "null"), any_case=True) & ~gaps
    for word in sorted(distinct.used(doubtful)):
        column.remarks.append(f"{quoted(word)} is a category, not a missing value")
    column.values = _sorted_categories(distinct, gaps)

    changed = np.asarray(pc.not_equal(written.texts, distinct.texts)) & ~gaps
    before, after = (each.texts.filter(changed).to_pylist() for each in (written, distinct))
    categories = column.values.categories
    respelled = tuple(sorted({*zip(before, after, strict=True)}))
    column.format = replace(category_format(categories), spellings=respelled)
    if len(categories) <= SAMPLE and (
        alike := list(map(quoted, spellings.look_alikes(categories)))
    ):
        column.remarks.append(f"{listed(alike)} look alike, but are different categories")


def category_format(categories: pd.Index) -> ColumnFormat:
    return ColumnFormat("category", category_type=_type_of(categories), categories=categories)


def _gaps(column: Column, distinct: Distinct, words_among_numbers: Collection[str]) -> np.ndarray:
    """ "NA" may be Namibia. It is missing if the file uses it for a missing number."""
    if column.options.missing_words == ():
        return distinct.among([""])
    gaps = distinct.among(column.missing_words) | column.distinct.among(column.missing_words)
    if column.trained:
        known = column.trained.categories
        unknown = [
            word for word in distinct.used(column.gaps) if known is None or word not in known
        ]
        return gaps | distinct.among(unknown)
    gaps |= missing.anywhere(distinct)
    is_declared = column.kind and not column.is_chosen
    if not is_declared and (column.gaps & ~gaps).any():
        numbers = distinct.matching(PLAIN_NUMBER.pattern)
        if numbers.any() and (numbers | column.gaps).all():
            return gaps | column.gaps
    return gaps | distinct.among(words_among_numbers)


def _sorted_categories(distinct: Distinct, gaps: np.ndarray) -> pd.Categorical:
    kept = np.flatnonzero(~gaps & (distinct.counts > 0))
    ranks = np.full(len(gaps), -1, dtype=np.int32)
    ranks[kept] = pc.rank(distinct.texts.take(kept), tiebreaker="dense").to_numpy() - 1
    ordered = distinct.texts.take(kept[np.unique(ranks[kept], return_index=True)[1]])
    categories = pd.Index(ordered.to_pandas(), dtype="str")
    return pd.Categorical.from_codes(ranks[distinct.codes], categories, validate=False)


def _type_of(categories: pd.Index) -> CategoryType:
    if 0 < len(categories) <= 2 and set(categories) <= {"True", "False"}:
        return "boolean"
    if not len(categories) or not categories.str.match(PLAIN_NUMBER.pattern).all():
        return "text"
    if len(set(map(Decimal, categories))) < len(categories):
        return "text"  # only their spelling tells "007" from "7"
    return "code" if categories.str.match(CODE).any() else "number"
