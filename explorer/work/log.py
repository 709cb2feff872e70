"""What the visitor and the server's log are told about work that failed."""

import logging
import traceback

WENT_WRONG = "Something went wrong on our side. Your table and settings are still here."


def log_unexpected(error: Exception) -> None:
    """The kind of error and where it arose. Its message is left out, as it may quote a cell."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("explorer").error("Unexpected %s\n%s", type(error).__name__, frames)
