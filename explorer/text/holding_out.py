"""Which rows are held out, and why, in words."""

from explorer.data.hold_out import HoldOut
from explorer.text.phrases import quoted

WAYS = {
    "random": "at random",
    "group": "by group",
    "latest": "the latest",
    "copies": "copies together",
    "file": "a second file",
}


def how_and_why(hold_out: HoldOut) -> str:
    column = quoted(hold_out.columns[0]) if hold_out.columns else ""
    if hold_out.way == "file" and hold_out.first_row is None:
        return "There are no test rows until their file is uploaded."
    return {
        "random": "Test rows are drawn at random.",
        "group": f"Test rows are held out by {column}, which is no feature: a tree could "
        "otherwise know a row by others of its group.",
        "latest": f"Test rows are the latest by {column}: in a series, a tree could otherwise "
        "fill in between rows that it has seen.",
        "copies": "Copies of a row are held out together: a tree could otherwise be tested on "
        "rows that it has seen.",
        "file": "Test rows are those of the second file.",
    }[hold_out.way]


def folds(hold_out: HoldOut) -> str:
    if hold_out.way == "latest":
        return "each later stretch of the training rows scores a tree grown on those before it"
    whole = {"group": ", in whole groups,", "copies": ", with their copies,"}.get(hold_out.way, "")
    return f"each fifth of the training rows{whole} in turn scores a tree grown on the rest"
