"""Orange's .tab files have two more header rows, which give each column a type and a role."""

from itertools import islice

from explorer.data.formats.delimited.records import Records
from explorer.data.infer.header import is_empty

_KINDS = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), "category"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES = {"class": "target", "meta": "meta", "ignore": "ignore", "weight": "weight"}
_ROLE_LETTERS = {word[0]: role for word, role in _ROLES.items()}


def orange_header(text: bytes, separator: str) -> tuple[dict[int, str], dict[int, str]] | None:
    """The kinds and the roles by position, if the first three lines are such a header."""
    records = Records(text, separator)
    lines = {}
    for row in islice(records, 3):
        lines[records.line] = row
    if 1 not in lines or 2 not in lines or len(lines) < 3 or is_empty(lines[1]):
        return None
    types, flags = ([cell.strip() for cell in lines.get(line, [""])] for line in (2, 3))
    # A type may also be a list of the column's categories, and a flag may be key=value.
    words = [
        (at, word) for at, cell in enumerate(flags) for word in cell.split() if "=" not in word
    ]
    roles = {at: (_ROLES | _ROLE_LETTERS).get(word, "") for at, word in words}
    if not all(roles.values()) or not all(not t or t in _KINDS or " " in t for t in types):
        return None
    # Rows of data can look the same, if their categories are single letters.
    is_spelled_out = any(word in _ROLES for _, word in words)
    is_likely = separator == "\t" and not all(flags) and all(t in _KINDS for t in types)
    if not (is_spelled_out or is_likely):
        return None
    return {at: _KINDS.get(t, "category") for at, t in enumerate(types) if t}, roles
