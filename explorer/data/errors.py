"""The refusal that a user can answer."""

from explorer.data.options import ReadOptions


class ChoiceNeeded(ValueError):
    """The file can be read in several ways. `answers` maps a label for each to its options."""

    def __init__(self, message: str, answers: dict[str, ReadOptions] | None = None) -> None:
        super().__init__(message)
        self.answers = answers or {}
