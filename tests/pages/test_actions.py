"""Each action takes effect once and whole, though a newer run can stop an older at any pause."""

from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from explorer.visit import tables
from explorer.visit.sources import File
from explorer.work import budget
from explorer.work.log import WENT_WRONG
from tests.visitor import Visitor

ROWS = "".join(f"{n % 3 + 1},{n},{'cat' if n % 2 else 'dog'}\n" for n in range(20))
TABLE = f"floor,weight,pet\n{ROWS}"


class Replaced(BaseException):
    """As Streamlit ends a run."""


def stop_at(wanted):
    """Of all the times that a table is asked for, any could have to read it again, and pause."""
    read, calls = File.read, count()

    def stopping(file, options):
        if next(calls) == wanted:
            raise Replaced
        return read(file, options)

    return stopping


@pytest.mark.parametrize("is_a_new_version", [False, True])
def test_an_upload_that_is_stopped_anywhere_ends_the_same(visit, monkeypatch, is_a_new_version):
    outcomes = []
    for pause in count():
        user = visit("/data?dataset=upload&type.floor=category" if is_a_new_version else "/data")
        if is_a_new_version:
            user.upload(TABLE + "1,0,cat\n")
        user.visit.waiting.append(partial(tables.receive, File("t.csv", TABLE.encode(), "cp1252")))
        with monkeypatch.context() as patch:
            patch.setattr(File, "read", stop_at(pause))
            with suppress(Replaced), budget.taking(budget.Turn()):
                user.visit.act()
        was_stopped = bool(user.visit.waiting)
        user.do()
        outcomes.append((user.link, user.text, [file.name for file in user.visit.belongings.files]))
        if not was_stopped:
            break
    assert len(outcomes) > 2 and all(each == outcomes[-1] for each in outcomes)


def test_an_action_that_fails_changes_nothing_and_holds_up_no_other():
    def failing(visit):
        visit.change({"seed": 1})
        raise KeyError

    user = Visitor("/data")
    user.do(failing, {"max_depth": 5})
    assert user.warnings == [WENT_WRONG]
    assert user.link["max_depth"] == "5" and "seed" not in user.link
