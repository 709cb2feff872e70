"""A screen on built-in data is made once for everyone, and holds nothing of anyone's own."""

import gc
import subprocess
import sys
from types import FunctionType, ModuleType

import pytest

from explorer.pages import screen
from explorer.visit.belongings import NewRows, Pin
from explorer.visit.sources import SHARED, File

SECRET = "our own word"
TABLE = f"petal length,petal width,{SECRET}\n" + f"1,1,{SECRET}\n5,2,other\n" * 10


@pytest.fixture(autouse=True)
def empty_cache():
    SHARED.clear()


def private_things_in_the_shared_cache():
    waiting, seen = [SHARED], set()
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType):
            continue
        seen.add(id(item))
        if isinstance(item, File | Pin | NewRows) or (
            isinstance(item, str | bytes) and SECRET in str(item)
        ):
            yield item
        elif isinstance(item, dict):
            waiting += [*item, *item.values()]
        else:
            waiting += (
                [item.__closure__] if isinstance(item, FunctionType) else gc.get_referents(item)
            )


def test_pages_need_no_streamlit():
    code = "import sys, explorer.pages.screen; sys.exit('streamlit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("page", screen.PAGES)
def test_two_visitors_get_the_one_screen(visit, page):
    one, other = visit(f"/{page}?dataset=wine&max_depth=2"), visit(f"/{page}")
    other.set("max_depth", 2)
    assert other.screen is not one.screen
    other.set("dataset", "wine")
    assert other.screen is one.screen


def test_a_screen_made_while_the_learner_compiles_is_not_kept(visit, monkeypatch):
    monkeypatch.setattr(screen, "is_compiling", lambda: True)  # it would lack our tree's timing
    assert visit("/?details=timings").screen is not visit("/?details=timings").screen


def test_a_file_a_pin_and_new_rows_stay_with_their_visitor(visit):
    user = visit("/predict")
    user.upload(TABLE, f"{SECRET}.csv", "new_rows")
    assert SECRET in user.text and SECRET not in visit("/predict").text
    user.upload(TABLE, f"{SECRET}.csv")
    user.go("score")
    user.click("Pin this tree")
    user.set("dataset", "iris")
    assert "pinned_tree" in user and "pinned_tree" not in visit(user.address)
    for page in screen.PAGES:
        user.go(page)
    assert not list(private_things_in_the_shared_cache())


def test_a_link_that_waits_for_its_file_is_not_kept(visit):
    visit(f"/?dataset=upload&target={SECRET}")
    assert not list(private_things_in_the_shared_cache())
    visit(f"/?target={SECRET}")  # the search does find what is there
    assert list(private_things_in_the_shared_cache())


def test_forgetting_files_leaves_no_word_of_them(visit):
    user = visit("/score")
    user.upload(TABLE, f"{SECRET}.csv")
    user.click("Pin this tree")
    assert SECRET in repr(user.visit)
    user.click("Forget your files")
    assert SECRET not in repr(user.visit) and user.link["dataset"] == "iris"
