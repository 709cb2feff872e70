"""Find the texts that are one category written in several ways."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.column_format import WORD, ColumnFormat
from explorer.data.infer.distinct import Distinct

_LONGEST_NAME = 200  # bytes; a longer text is prose
_REPEATED_LETTERS = re.compile(r"(?:(.)\1+)+")  # genotypes and ratings: AaBb, Aaa


def normalised(column: Distinct) -> Distinct:
    """One spelling for what each program saves its own way: TRUE or true, 1.0 or 1."""
    texts, truths = column.texts, column.among(("true", "false"), any_case=True)
    if truths.any():
        texts = pc.if_else(truths, pc.ascii_capitalize(texts), texts)
    if pc.ends_with(texts, ".0").true_count:
        texts = pc.replace_substring_regex(texts, r"^(-?\d+)\.0$", r"\1")
    return replace(column, texts=texts)


def commonest_spellings(column: Distinct) -> dict[str, str]:
    """For each word that is written in several ways, the commonest way to write it."""
    short = np.flatnonzero(pc.binary_length(column.texts).to_numpy() <= _LONGEST_NAME)
    lower = _folded(column.texts.take(short)).dictionary_encode().indices.to_numpy()
    shared = short[np.bincount(lower)[lower] > 1]
    counts: Counter[str] = Counter()
    for text, count in zip(
        column.texts.take(shared).to_pylist(), column.counts[shared], strict=True
    ):
        counts[text] += count
    ranked = sorted(counts, key=lambda text: (-counts[text], text.isupper(), text))
    groups = _same_words(ranked, column.texts)
    return {text: group[0] for group in groups for text in group[1:]}


def trained_spellings(column: Distinct, trained: ColumnFormat) -> dict[str, str]:
    """The training category for each text that is another way to write it."""
    if trained.categories is None:
        return {}
    known = pa.array(trained.categories.array, pa.string())
    new = column.texts.filter(pc.invert(pc.is_in(column.texts, known))).unique().to_pylist()
    pairs = [*trained.spellings, *((each, each) for each in known.to_pylist())] if new else []
    by_key = {trained.key(written): category for written, category in pairs}
    return {text: by_key[key] for text in new if text and (key := trained.key(text)) in by_key}


def respelled(column: Distinct, spellings: dict[str, str]) -> Distinct:
    positions = pc.index_in(column.texts, pa.array(spellings))
    replacements = pa.array(spellings.values()).take(positions)
    return replace(column, texts=pc.coalesce(replacements, column.texts))


def look_alikes(categories: Iterable[str]) -> list[str]:
    """The first few that differ only in case, spaces, letter width or a closing full stop."""
    spellings = defaultdict(list)
    for category in categories:
        plain = "".join(unicodedata.normalize("NFKC", category).casefold().split())
        spellings[plain.removesuffix(".")].append(category)
    return next((group for group in spellings.values() if len(group) > 1), [])


def _folded(texts: pa.Array) -> pa.Array:
    """Without case, letter width or a closing full stop."""
    if pc.string_is_ascii(texts).false_count:
        texts = pc.utf8_normalize(texts, "NFKC")
    return pc.utf8_rtrim(pc.utf8_lower(texts), ".")


def _same_words(texts: list[str], column: pa.Array) -> list[list[str]]:
    """The groups of texts that are one word. Each keeps their order."""
    groups = defaultdict(list)
    for text, folded in zip(texts, _folded(pa.array(texts, pa.string())).to_pylist(), strict=True):
        groups[folded].append(text)
    shared = [group for group in groups.values() if len(group) > 1]
    has_words = bool(shared) and pc.match_substring_regex(column, r"^\pL{3,}$").true_count > 0
    return [group for group in shared if _is_one_word(group, has_words)]


def _is_one_word(spellings: Collection[str], column_has_words: bool) -> bool:
    """Case tells codes apart: a and A, Aa and AA, xKq and XkQ. It does not tell No from no."""
    spellings = {unicodedata.normalize("NFKC", text).rstrip(".") for text in spellings}
    lower = min(spellings).lower()
    unusual = spellings - {lower, lower.upper(), lower.title(), lower.capitalize()}
    if len(lower) < 2 or _REPEATED_LETTERS.fullmatch(lower):
        return False
    if WORD.search(lower):
        return len(unusual) <= 1  # "McDonald"
    return column_has_words and lower.isalpha() and not unusual
