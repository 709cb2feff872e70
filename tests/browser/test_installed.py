"""The wheel, installed outside the checkout."""

import subprocess
import sys

from playwright.sync_api import expect

from benchmarks.serving import ROOT, served


def test_the_command_serves_the_app_with_its_datasets_lesson_and_theme(open_app, tmp_path):
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--target", tmp_path, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    command = [next(tmp_path.glob("bin/tree-explorer*"))]
    with served(command, PYTHONPATH=str(tmp_path)) as server:
        page = open_app("/?dataset=titanic&tour=titanic", at=server, color_scheme="dark")
        expect(page.locator(".st-key-ours_tree")).to_contain_text("female")
        expect(page.locator(".st-key-tour")).to_contain_text("who survived")
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(20, 22, 28)")
