"""What a user may tell the reader."""

from dataclasses import dataclass, replace

from explorer.data.encodings import WESTERN

KINDS = ("number", "category", "date")
# The kinds of rows that are left out unless they are kept, and those that may need a question.
ROW_CHOICES = {
    "keep": (
        *("titles", "second_header", "summaries", "remarks"),
        *("repeated_headers", "empty_rows", "short_lines"),
    ),
    "skip": ("bad_lines", "summaries"),
}


@dataclass(frozen=True)
class ReadOptions:
    """`None` means "work it out"."""

    sheet: str | None = None
    separator: str | None = None  # " " means runs of spaces
    decimal: str | None = None
    header: int | None = None  # False, True, or 2 for two rows of names
    encoding: str | None = None
    missing_words: tuple[str, ...] | None = None  # missing in every column, with the usual ones
    day_first: bool | None = None
    types: tuple[tuple[str, str], ...] = ()  # (column name, one of KINDS)
    drop_duplicates: bool = False
    assumed_encoding: str = WESTERN  # of text that is not Unicode, unless `encoding` is chosen
    keep: tuple[str, ...] = ()  # see ROW_CHOICES
    skip: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # A notebook may pass a dict or a list; tuples keep the options hashable.
        object.__setattr__(self, "types", tuple(dict(self.types).items()))
        if (words := self.missing_words) is not None:
            words = (words,) if isinstance(words, str) else tuple(map(str, words))
            object.__setattr__(self, "missing_words", words)
        for name, known in ROW_CHOICES.items():
            chosen = getattr(self, name)
            kinds = {chosen} if isinstance(chosen, str) else set(chosen)
            if not kinds.issubset(known):
                raise ValueError(f"The rows to {name} must be among {', '.join(known)}.")
            object.__setattr__(self, name, tuple(sorted(kinds)))
        if self.separator is not None and (
            len(self.separator) != 1 or not self.separator.isascii() or self.separator in '"\r\n'
        ):
            raise ValueError("The separator must be one plain character, such as , ; | or a tab.")
        if self.decimal not in (None, ".", ","):
            raise ValueError("The decimal mark must be a point or a comma.")
        for name, kind in self.types:
            if kind not in KINDS:
                raise ValueError(f'The type of "{name}" must be number, category or date.')

    def with_types(self, kinds: dict[str, str]) -> "ReadOptions":
        return replace(self, types=(*self.types, *kinds.items()))

    def keeping(self, kind: str) -> "ReadOptions":
        return replace(self, keep=(*self.keep, kind))

    def skipping(self, kind: str) -> "ReadOptions":
        return replace(self, skip=(*self.skip, kind))

    @property
    def typed_names(self) -> set[str]:
        return {name for name, _ in self.types}
