"""The `tree-explorer` command: `streamlit run` on the installed app."""

import os
import sys
from pathlib import Path

from streamlit.web import cli

from explorer.app_folder import APP_FOLDER
from explorer.course.folders import FOLDER_VARIABLE
from explorer.data.limits import memory_budget

# The file named on the command line. The server runs in the command's own process, so no link,
# and no server that was started another way, can set it.
given_file: Path | None = None


def main() -> None:
    global given_file
    try:
        memory_budget()
    except ValueError as error:
        sys.exit(str(error))
    # The user's flags come last, so they win.
    arguments = [str(APP_FOLDER / "app.py"), "--server.address", "localhost", *sys.argv[1:]]
    if (given := file_among(arguments)) and given.is_dir():
        os.environ[FOLDER_VARIABLE] = str(given)
    else:
        given_file = given
    cli.main(["run", *arguments], prog_name="streamlit")


def file_among(arguments: list[str]) -> Path | None:
    """Streamlit's own parser tells a file's name from the value of a flag."""
    parsed = cli.main_run.make_context("run", list(arguments), resilient_parsing=True)
    names = parsed.params["args"]
    if not names:
        return None
    if len(names) > 1:
        sys.exit(f"tree-explorer opens one file or folder, but got {len(names)}: {' '.join(names)}")
    if not Path(names[0]).exists():
        sys.exit(f"tree-explorer cannot find the file {names[0]}")
    return Path(names[0]).resolve()
