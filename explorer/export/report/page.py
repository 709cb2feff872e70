"""The report's page. It holds its own picture, style and script, so it opens offline."""

import html
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.leaves import FEWEST_TRUSTED, leaf_table, trusted_first
from explorer.analysis.scoring.scores import Scores, score_fit
from explorer.draw import score_tables
from explorer.draw.palette import Palette
from explorer.draw.tree.image import for_a_report
from explorer.export.report import pictures
from explorer.export.report.pictures import Picture
from explorer.export.rules import SHARED_GAPS, few_short_lines
from explorer.text import words
from explorer.text.escape import for_html
from explorer.text.phrases import counted, listed, percent, quoted, shorten
from explorer.text.scores import summary

MOST_NAMED, MOST_IMPORTANCES, MOST_CONFUSED = 30, 12, 12
_ASSETS = files("explorer")
_NOTHING_FROM_OUTSIDE = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
)
# In pixels. A tree this large, with its margins and legend, prints on A4 at 7 points or more.
PAPER = (800, 930)


@dataclass(frozen=True)
class Background:
    """What the tree itself cannot tell. All is plain text."""

    source: str  # "from iris.csv"
    data: Sequence[str]  # sentences on the rows, and on how they were read
    method: Sequence[str]  # sentences on how the tree was made
    left_out: Mapping[str, str] = field(default_factory=dict)  # columns, each with its reason
    remarks: Sequence[str] = ()  # sentences that one needs to read the tree
    rows_are_given: bool = False  # by a caller, so the tree may have learned from the scored rows
    link: str = ""
    link_remark: str = ""
    charts: tuple[Picture, ...] = ()  # of the page that it was exported from


def report_page(fit: Fit, goal: Goal, palette: Palette, background: Background) -> str:
    scores = score_fit(fit, goal)
    if background.rows_are_given:
        scores = replace(scores, standing=replace(scores.standing, rows="given"))
    lead, verdict = summary(fit, scores)
    if background.rows_are_given:
        verdict += " This holds for other rows only if the tree learned from none of these."
    size = f"{fit.tree.n_leaves:,} {'leaf' if fit.tree.n_leaves == 1 else 'leaves'}"
    body = f"""\
<p class="quiet">A decision tree with {size}, {for_html(background.source)}.</p>
<p class="verdict"><b>{for_html(lead)}</b> {for_html(verdict)}</p>
{_section("The tree", _picture(fit, palette, background.remarks))}
{_section("Its rules, in short", _short_rules(fit))}
{_section("Scores against guessing", _scores(scores))}
{_section("Charts", pictures.as_html(background.charts))}
{_section("The leaves", _leaves(fit, goal, scores.standing.rows))}
{_section("What it relies on", _importances(fit))}
{_section("The data", _data(fit, background))}
{_section("How it was made", _bullets(background.method) + _link(background))}
<script type="module">{_script()}</script>
"""
    return document(f"What predicts {shorten(fit.prepared.target)}?", body)


def document(title: str, body: str) -> str:
    title = for_html(title)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_NOTHING_FROM_OUTSIDE}">
<title>{title}</title>
<style>{_asset("export/report/report.css")}</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""


def _asset(name: str) -> str:
    return _ASSETS.joinpath(name).read_text("utf-8")


def _script() -> str:
    """report.js, with the module that its first line imports in that line's place."""
    _, own = _asset("export/report/report.js").split("\n", 1)
    return _asset("ui/web/tree_zoom.js") + own


def _section(title: str, content: str) -> str:
    return f"<section><h2>{title}</h2>{content}</section>" if content else ""


def _paragraph(sentences: Iterable[str]) -> str:
    return f'<p class="quiet">{for_html(" ".join(sentences))}</p>'


def _bullets(sentences: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{for_html(each)}</li>' for each in sentences if each)}</ul>"


def _picture(fit: Fit, palette: Palette, remarks: Sequence[str]) -> str:
    tree = fit.tree
    whole, on_paper = (
        each[each.index("<svg") :]
        for each in for_a_report(tree, palette, fit.prepared.target, PAPER)
    )
    reading = ["Start at the first question, and follow a row's answers to a leaf.", *remarks]
    reading += [SHARED_GAPS] * tree.fractional
    buttons = "".join(
        f'<button data-zoom="{factor}" aria-label="{name}">{sign}</button>'
        for factor, name, sign in (
            (0.77, "Zoom out", "−"),
            (1.3, "Zoom in", "+"),
            ("", "Fit", "Fit"),
        )
    )
    picture = f'<div id="tree">{whole}</div>'
    if on_paper != whole:
        note = "On paper the smaller branches are folded, and long questions are shortened."
        picture += f'<div id="on_paper">{on_paper}{_paragraph([note])}</div>'
    return f"{_paragraph(reading)}<figure>{picture}<nav>{buttons}</nav></figure>"


def _short_rules(fit: Fit) -> str:
    lines = few_short_lines(fit.tree, fit.prepared.target)
    too_many = "They are too long for a report. In the app, Export → Rules gives them all."
    return _bullets(lines) if lines else _paragraph([too_many])


def _scores(scores: Scores) -> str:
    tables = score_tables.scores_table(scores)
    if scores.classes is not None and len(scores.classes) <= MOST_CONFUSED:
        tables += score_tables.confusion_table(scores)
    return f'<div class="beside">{tables}</div>'


def _leaves(fit: Fit, goal: Goal, rows: str) -> str:
    table = leaf_table(fit, goal.positive)
    if len(table) > score_tables.MOST_LEAVES:
        order, notes = "rows", ["The largest leaves come first."]
    elif fit.prepared.regression:
        order, notes = "answer", ["The highest answer comes first."]
    else:
        label = f"“{words.answer(fit.tree, goal.positive)}”"
        order, notes = "rate", [f"The highest share of {label} comes first."]
    notes.append(f"Leaves with under {FEWEST_TRUSTED} rows come last.")
    if table["lift"].notna().any():
        notes.append("Lift is a leaf's figure divided by that of all training rows.")
    if len(fit.prepared.test):
        notes.append(f"Under the figure on {rows} rows are their number and a 95% interval.")
    table = trusted_first(table.sort_values(order, ascending=False, kind="stable"))
    return _paragraph(notes) + score_tables.leaves_table(fit, table, goal.positive, scored=rows)


def _importances(fit: Fit) -> str:
    tree = fit.tree
    shares, used = tree.importances(), tree.features_used()
    if not shares.any():
        return ""
    rows = "".join(
        f"<tr><td>{for_html(shorten(tree.features[index].name))}</td>"
        f"{score_tables.figures([percent(shares[index])])}"
        f'<td><span style="width:{100 * shares[index] / shares.max():.1f}%"></span></td></tr>'
        for index in used[:MOST_IMPORTANCES]
    )
    notes = ["Each feature's share of what the splits gain on the training rows."]
    notes.append("It shows what goes with the answer, not what causes it.")
    if rest := used[MOST_IMPORTANCES:]:
        notes.append(f"The rest is shared by {counted(len(rest), 'other feature')}.")
    return f'{_paragraph(notes)}<table class="importances">{rows}</table>'


def _data(fit: Fit, background: Background) -> str:
    names = [feature.name for feature in fit.tree.features]
    used = {names[index] for index in fit.tree.features_used()}
    unused = [name for name in dict.fromkeys(names) if name not in used]
    sentences = list(background.data)
    if unused:
        sentences.append(f"Offered to the tree, but never asked about: {_names(unused)}.")
    for reason in dict.fromkeys(background.left_out.values()):
        names = [name for name, own in background.left_out.items() if own == reason]
        sentences.append(f"Left out ({reason}): {_names(names)}.")
    return _bullets(sentences)


def _names(names: list[str]) -> str:
    return listed([quoted(name) for name in names], most=MOST_NAMED)


def _link(background: Background) -> str:
    if not background.link:
        return ""
    address = html.escape(background.link)
    remark = for_html(background.link_remark)
    return f'<p>Reopen this tree in Tree Explorer{remark}: <a href="{address}">{address}</a></p>'
