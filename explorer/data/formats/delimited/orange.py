"""Orange's headers give each column a type and a role: on two more lines, or as in "cD#y"."""

import re
from dataclasses import dataclass
from itertools import islice

from explorer.data.formats.delimited.records import Records
from explorer.data.infer.header import is_empty

GAP = "~"
_KINDS = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), "category"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES = {"class": "target", "meta": "meta", "ignore": "ignore", "weight": "weight"}
_ROLE_LETTERS = {word[0]: role for word, role in _ROLES.items()}
_WORD = re.compile(r"(?:\\ |\S)+")  # a space inside one has a backslash
_PREFIXED = re.compile(r"(?:([cimw]?)([CDST]?)#(?=[^\s\d]))?(.*)", re.DOTALL)


@dataclass(frozen=True)
class OrangeHeader:
    lines: int
    names: list[str]
    kinds: dict[int, str]  # by position
    roles: dict[int, str]


def orange_header(text: bytes, separator: str) -> OrangeHeader | None:
    records = Records(text, separator)
    lines = {}
    for row in islice(records, 4):
        lines[records.line] = [cell.strip() for cell in row]
    if is_empty(lines.get(1, [])):
        return None
    return _on_three_lines(lines, separator) or _on_one_line(lines[1])


def _on_three_lines(lines: dict[int, list[str]], separator: str) -> OrangeHeader | None:
    if 2 not in lines or max(lines) < 4:
        return None
    types, flags, record = lines[2], lines.get(3, [""]), lines[max(lines)]
    words = [(at, w) for at, cell in enumerate(flags) for w in _WORD.findall(cell) if "=" not in w]
    roles = {at: (_ROLES | _ROLE_LETTERS).get(word, "") for at, word in words}
    if not all(roles.values()) or not all(map(_is_type_of, types, record)):
        return None
    # Rows of data can look the same, if their categories are single letters.
    is_spelled_out = "continuous" in types or any(word in _ROLES for _, word in words)
    if not is_spelled_out and (separator != "\t" or all(flags) or not all(types)):
        return None
    kinds = {at: _KINDS.get(name, "category") for at, name in enumerate(types) if name}
    return OrangeHeader(3, lines[1], kinds, roles)


def _is_type_of(name: str, cell: str) -> bool:
    """A type may also be the list of a column's categories."""
    values = [word.replace("\\ ", " ") for word in _WORD.findall(name)]
    return name in ("", *_KINDS) or (len(values) > 1 and cell in (*values, "", "?", GAP))


def _on_one_line(cells: list[str]) -> OrangeHeader | None:
    roles, types, names = zip(*(_PREFIXED.findall(cell)[0] for cell in cells), strict=True)
    if not all(types) and not any(map(all, zip(roles, types, strict=True))):
        return None  # "C#skill" among plain names is a name
    return OrangeHeader(
        1,
        list(names),
        {at: _KINDS[letter.lower()] for at, letter in enumerate(types) if letter},
        {at: _ROLE_LETTERS[letter] for at, letter in enumerate(roles) if letter},
    )
