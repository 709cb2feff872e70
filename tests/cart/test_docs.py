"""The learner's pages print what they say, and their links lead to the code that they name."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


@pytest.mark.parametrize("page", ["algorithm.md", "python.md"])
def test_the_examples_print_what_the_page_shows(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


def test_links_to_the_code_name_a_function_in_that_file():
    links = re.findall(r"\[`(\w+)`\]\((\S+?\.py)\)", (DOCS / "algorithm.md").read_text("utf-8"))
    assert links
    for function, path in links:
        assert f"def {function}(" in (DOCS / path).read_text("utf-8")
