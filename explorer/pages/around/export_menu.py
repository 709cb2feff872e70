"""Files to take away. Each is made only when its button is clicked."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from urllib.parse import urlencode

from explorer.choices import UPLOAD, Choices
from explorer.data.catalogue import CATALOGUE
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export import sizes
from explorer.export.python_function import python_function
from explorer.export.report import pictures
from explorer.export.report.from_app import Origin, app_report
from explorer.export.report.pictures import Picture
from explorer.export.rules import rules_file
from explorer.export.sklearn_script import sklearn_script
from explorer.export.sql import select
from explorer.export.sql_dialects import DIALECTS
from explorer.pages.parts import Drawn, Parts, button, caption, popover, row, say, stack
from explorer.text.phrases import file_name as named
from explorer.text.phrases import leaves
from explorer.visit import saving
from explorer.visit.context import Context, link_of
from explorer.visit.sources import BuiltIn, File
from explorer.visit.visit import Action, Visit
from explorer.work import budget

REPORT = "tree_report.html"
FILES = {  # by name, with a label and a purpose
    REPORT: ("Report", "The tree and its scores, to send or print"),
    "tree.png": ("PNG", "A picture for slides"),
    "tree.svg": ("SVG", "A picture that stays sharp at any size"),
    "tree.dot": ("DOT", "To restyle in Graphviz"),
    "tree_rules.txt": ("Rules", "As few and as short as will do. Or:"),
    "tree.sql": ("SQL", "Predicts in SQLite. For another database:"),
    "tree.py": ("Python function", "Predicts with no library"),
    "sklearn_tree.py": ("scikit-learn script", "Grows its own tree. Holds your training rows"),
}
_OTHER_DATABASES = {f"tree_{name}.sql": name for name in list(DIALECTS)[1:]}


def show(context: Context) -> Parts:
    def offer(file_name: str, label: str, look: str = "") -> Parts:
        own = button(f"download_{file_name}", label, partial(download, file_name), look)
        if file_name != REPORT:
            return own
        return Drawn("button", own.key, own.data | {"takes_pictures": True}, _with_charts)

    others = {
        "SQL": [offer(file, DIALECTS[n].title, "plain") for file, n in _OTHER_DATABASES.items()],
        "Rules": [offer("tree_leaves.txt", "A rule for each leaf", "plain")],
    }
    lines = [
        [
            row(offer(file_name, label), caption(purpose)),
            row(others[label], key=f"other_{label}") if label in others else None,
        ]
        for file_name, (label, purpose) in FILES.items()
    ]
    has_a_file = context.choices["dataset"] == UPLOAD
    without = button("download_work_alone", "Without the table", partial(_save, False), "plain")
    keeping = [
        row(
            button("download_work", "Save your work", partial(_save, True)),
            caption("One file that opens this screen again." + " Or:" * has_a_file),
        ),
        row(without, key="other_work") if has_a_file else None,
    ]
    teaching = None if has_a_file else _as_a_step(context)
    menu = stack(
        say("", _which_tree(context), "exported"), keeping, lines, teaching, key="downloads"
    )
    return popover("export", "Export", menu, icon=":material/download:")


def _as_a_step(context: Context) -> Parts:
    """The browser puts its own address in front, and the text on the clipboard."""
    own = context.choices.changed({"tour": None, "lesson": None, "projector": None})
    query = urlencode(link_of(own, context), doseq=True)
    page = own["page"].replace("compare", "")
    name = f"step-{zlib.crc32(f'{page}?{query}'.encode()):08x}"[:9]
    step = f"Say here what to look at in [this view](APP/{page}?{query}&tour={name})."
    copy = Drawn(
        "button", "copy_step", {"label": "Copy as a lesson step", "look": "", "copies": step}
    )
    return row(copy, caption("A paragraph for a file in lessons/"))


def _save(with_table: bool, visit: Visit) -> None:
    visit.downloads.append((_named(visit.context(), "work.zip"), saving.save(visit, with_table)))


def _with_charts(sent: object) -> Action:
    return partial(download, REPORT, charts=pictures.from_browser(sent))


def _named(context: Context, suffix: str) -> str:
    source = context.source
    table = PurePath(source.name).stem if isinstance(source, File) else source.name
    return named(table, context.problem.target, suffix)


def _which_tree(context: Context) -> str:
    if _is_building(context.choices):
        return "These give the tree that you are building."
    tree, choices = context.fit.tree, context.choices
    kind = "the tree that you shaped by hand" if context.fit.by_hand else "our tree"
    kind = "the saved tree" if choices["kept"] else kind
    not_that = {
        "compare": ", not scikit-learn's" * (choices["tree"] == "sklearn"),
        "forest": ", not the forest",
        "grow": ", after its last step",
        "prune": ". To export another size, use it first",
    }.get(choices["page"], "")
    return f"These give {kind}, with {leaves(tree.n_leaves)}{not_that}."


def _is_building(choices: Choices) -> bool:
    return (choices["page"], choices["view"]) == ("grow", "hand")


def download(file_name: str, visit: Visit, charts: tuple[Picture, ...] = ()) -> None:
    on_screen = {"by_hand": True, "pruned": None}
    is_unused = _is_building(visit.choices) and not visit.choices["by_hand"]
    context = visit.context(on_screen if is_unused else {})
    fit, formats, palette = context.fit, context.table.reading.formats, context.palette
    tree, target = fit.tree, fit.prepared.target
    picture = partial(to_image, tree, palette=palette, target=target)
    makers: dict[str, Callable[[], str | bytes]] = {
        REPORT: partial(app_report, fit, context.goal, palette, _origin(context, visit), charts),
        "tree.png": partial(picture, "png"),
        "tree.svg": partial(picture, "svg"),
        "tree.dot": partial(to_dot, tree, palette),
        "tree_rules.txt": partial(rules_file, tree, target, in_short=True),
        "tree_leaves.txt": partial(rules_file, tree, target),
        "tree.sql": partial(select, fit, formats),
        "tree.py": partial(python_function, fit, formats),
        "sklearn_tree.py": partial(sklearn_script, fit, formats),
        **{file: partial(select, fit, formats, name) for file, name in _OTHER_DATABASES.items()},
    }
    budget.need(sizes.for_tree(file_name, fit), f"Making {file_name}…")
    name = _named(context, "report.html") if file_name == REPORT else file_name
    visit.downloads.append((name, makers[file_name]()))


def _origin(context: Context, visit: Visit) -> Origin:
    source, table = context.source, context.table
    is_upload = isinstance(source, File)
    name = CATALOGUE[source.name].title if isinstance(source, BuiltIn) else source.name
    return Origin(name, is_upload, table.reading, table.excluded, context.notes, visit.address())
