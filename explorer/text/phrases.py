"""Small pieces of the sentences in notes and messages."""

from collections.abc import Sequence

_LONGEST_QUOTE = 40


def quoted(text: object) -> str:
    text = str(text)
    return f'"{text[:_LONGEST_QUOTE]}…"' if len(text) > _LONGEST_QUOTE else f'"{text}"'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(
    items: Sequence[str], total: int | None = None, most: int = 5, joiner: str = "and"
) -> str:
    """Join the first few of `total` items: "a, b and c", or "a, b and 12 more"."""
    shown = list(items[:most])
    rest = (total or len(items)) - len(shown)
    if rest:
        shown.append(f"{rest:,} more")
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
