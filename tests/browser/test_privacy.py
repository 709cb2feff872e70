"""An upload is never written to disk, and is freed when its visitor leaves."""

import sys
import time

from playwright.sync_api import expect

from benchmarks.serving import APP, served
from benchmarks.stopwatch import upload

# Streamlit, with a log line for each temporary file opened and for each upload freed.
WATCHED = """
import sys
from streamlit.web import cli
sys.addaudithook(lambda event, _: event == "tempfile.mkstemp" and print("TEMPORARY", flush=True))
sys.path.insert(0, sys.argv.pop(1))
from explorer.ui import streamlit_internals
from explorer.visit.sources import File
streamlit_internals.SWEEP_SECONDS = 1
File.__del__ = lambda self: print("FREED", flush=True)
cli.main()
"""


def test_an_upload_stays_in_memory_and_goes_with_its_visitor(open_app):
    command = [sys.executable, "-c", WATCHED, str(APP.parent), "run", str(APP)]
    with served(command, "--server.disconnectedSessionTTL=3") as server:
        page = open_app(at=server)
        earlier = server.log.read_text()
        upload(page, b"size,pet\n" + b"1,cat\n9,dog\n" * 200_000)
        expect(page.locator(".st-key-ours_tree")).to_contain_text("dog", timeout=60_000)
        assert "TEMPORARY" not in server.log.read_text().removeprefix(earlier)
        page.close()
        deadline = time.monotonic() + 30
        while "FREED" not in server.log.read_text():
            assert time.monotonic() < deadline
            time.sleep(0.2)
