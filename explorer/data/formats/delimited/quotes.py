"""Bring other ways of quoting cells into the standard one, which all CSV readers follow."""

import io
import re
from collections.abc import Callable

import pyarrow.compute as pc

from explorer.data.formats.delimited.records import SPACES
from explorer.data.formats.text import as_one_cell

_SAMPLE_BYTES = 2**16
_LINE_END = re.compile(rb"[\r\n]|\Z")


def with_standard_quotes(text: bytes, separator: str) -> bytes:
    """Rewrite 'cells in single quotes', and the \\" that R and MySQL write for ""."""
    edge = rb"\r\n" + (rb" \t" if separator == SPACES else re.escape(separator.encode()))
    start, end = rb"(?<![^%s]) *+" % edge, rb"(?= *(?![^%s]))" % edge
    single = start + rb"'([^\r\n]{0,2000}?)(?<!\\)'" + end
    sample = text[: next(_LINE_END.finditer(text, _SAMPLE_BYTES)).start()]
    opened = len(re.findall(start + b"'", sample)) if b"'" in sample else 0
    # An apostrophe that starts a cell and is not closed, as in '90s, is no quote.
    if opened and opened == len(re.findall(single, sample)) and not re.search(start + b'"', sample):
        return _requoted(text, single, _from_single_quotes)
    if b"\\" in text and b'\\"' in text:
        # A cell that is whole only in the standard way, such as "C:\", is passed over.
        escaped = start + rb'"((?:[^"\\]|\\.)*+)"%s|%s"(?:[^"]|"")*+"' % (end, start)
        return _requoted(text, escaped, lambda cell: cell.replace(b'\\"', b'""'))
    return text


def has_only_standard_quotes(text: bytes, offset: int, separator: str) -> bool:
    """Whether each quoted cell from `offset` on starts and ends exactly at its quotes."""
    if text.find(b'"', offset) < 0:
        return True
    edge = rf"\r\n\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^ "{edge}][^{edge}]*)?)'
    whole = as_one_cell(text, offset)
    return pc.match_substring_regex(whole, rf"\A(?:{cell}[{edge}])*{cell}\z").true_count == 1


def _from_single_quotes(cell: bytes) -> bytes:
    return cell.replace(b"\\'", b"'").replace(b"''", b"'").replace(b'"', b'""')


def _requoted(text: bytes, pattern: bytes, content: Callable[[bytes], bytes]) -> bytes:
    """Like `re.sub`, which would hold every piece in a list."""
    result, done = io.BytesIO(), 0
    for match in re.finditer(pattern, text):
        if match[1] is not None:
            result.write(b'%s"%s"' % (text[done : match.start(1) - 1], content(match[1])))
            done = match.end()
    result.write(text[done:])
    return result.getvalue()
