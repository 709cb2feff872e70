"""The two refusals that a user answers with an option."""


class AmbiguousDates(ValueError):
    """Day and month could be either way round: set `day_first`."""


class StrayWords(ValueError):
    """A column of numbers has a few cells that are none: give `column` a type in `types`."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column
