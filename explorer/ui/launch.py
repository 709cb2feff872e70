"""The `tree-explorer` command: `streamlit run` on the installed app."""

import sys

from streamlit.web import cli

from explorer.home import HOME


def main() -> None:
    # The user's flags come last, so they win.
    command = ["run", str(HOME / "app.py"), "--server.address", "localhost", *sys.argv[1:]]
    cli.main(command, prog_name="streamlit")
