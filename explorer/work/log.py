"""What the server's log may say about work that failed."""

import logging
import traceback


def log_unexpected(error: Exception) -> None:
    """The kind of error and where it arose. Its message is left out, as it may quote a cell."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("explorer").error("Unexpected %s\n%s", type(error).__name__, frames)
