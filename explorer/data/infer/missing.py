"""The words that stand for a missing value."""

ANYWHERE = ("", "?")

_WORDS = ("na", "n/a", "n.a.", "nan", "nat", "null", "none", "<na>", r"\n", "-", "--", "–", "—")
_STATISTICS_PACKAGES = (".", "..")
_EXCEL_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!")

# In lower case. Among text these are real categories, unless the file uses them among numbers.
AMONG_NUMBERS = (*ANYWHERE, *_WORDS, *_STATISTICS_PACKAGES, *_EXCEL_ERRORS)
