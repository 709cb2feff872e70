"""The `tree-explorer` command: `streamlit run` on the installed app."""

import sys

from streamlit.web import cli

from explorer.app_folder import APP_FOLDER


def main() -> None:
    # The user's flags come last, so they win.
    command = ["run", str(APP_FOLDER / "app.py"), "--server.address", "localhost", *sys.argv[1:]]
    cli.main(command, prog_name="streamlit")
