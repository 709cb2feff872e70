"""Small pieces of HTML: scores, the legend, class shares and the table of rival splits."""

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.rivals import Rival, gain_ratio
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import measure_for, score_on
from explorer.draw.palette import SCALE, Palette, class_colour
from explorer.text.arithmetic import gain_text
from explorer.text.escape import for_html
from explorer.text.phrases import counted, number, shorten
from explorer.text.questions import split_text
from explorer.text.scores import TITLES, measure_text

MOST_RIVALS = 100
SPARK_WIDTH, SPARK_HEIGHT, SPARK_POINTS = 80, 20, 60


def heading(title: str, fit: Fit | None = None, goal: Goal | None = None) -> str:
    facts = {}
    if fit and goal:
        prepared, measure = fit.prepared, measure_for(fit.prepared, goal)
        facts = {
            f"{TITLES[measure]}: train": measure_text(measure, score_on(fit, goal, prepared.train)),
            "test": measure_text(measure, score_on(fit, goal, prepared.test)),
        }
        if prepared.is_given:
            facts = {f"{TITLES[measure]} on these rows": facts["test"]}
    if fit:
        facts |= {"depth": f"{fit.tree.depth:,}", "leaves": f"{fit.tree.n_leaves:,}"}
    spans = "".join(f"<span><small>{name}</small> <b>{v}</b></span>" for name, v in facts.items())
    return f'<div class="heading"><h3>{for_html(title)}</h3>{spans}</div>'


def legend(
    prepared: PreparedTable, palette: Palette, points: bool = True, hollow: bool = False
) -> str:
    if palette.span:
        low, high = (number(end, 3) for end in palette.span)
        ramp = f'<i class="scale" style="background:linear-gradient(90deg,{",".join(SCALE)})"></i>'
        items = [f"<span>{for_html(shorten(prepared.target))}: ≤ {low}{ramp}≥ {high}</span>"]
    else:
        assert prepared.sample.classes is not None
        items = [_swatch(k, shorten(name)) for k, name in enumerate(prepared.sample.classes)]
    if points:
        held_out = ["<big>◆</big> " + ("held out" if len(prepared.validation) else "test")]
        keys = ["● train", *held_out * (len(prepared.train) < len(prepared.sample.y))]
        keys += ["✕ mistake"] * (not prepared.regression) + ["○ not in the leaf behind"] * hollow
        items += [f'<span class="key">{key}</span>' for key in keys]
    return f'<div class="legend">{"".join(items)}</div>'


def rivals_table(rivals: list[Rival], chosen: int, by_ratio: bool) -> str:
    best, top = rivals[0].stump, max(rival.stump.gain for rival in rivals) or 1.0
    rows = []
    for rival in rivals[:MOST_RIVALS]:
        stump = rival.stump
        badge = "best" if stump is best else "tie" if rival.is_tied else ""
        figures = [stump.gain, *[gain_ratio(stump)] * by_ratio]
        rows.append(
            f'<tr data-pick="{rival.feature}" class="{"chosen" * (rival.feature == chosen)}">'
            f"<td><button>{for_html(split_text(stump))}</button>"
            f"{badge and f'<em>{badge}</em>'}</td><td>{_spark(rival, top)}</td>"
            + "".join(f'<td class="figure">{gain_text(figure)}</td>' for figure in figures)
            + "</tr>"
        )
    if rest := len(rivals) - len(rows):
        rows.append(f"<tr><td>and {counted(rest, 'weaker feature')}</td></tr>")
    titles = "".join(f'<th class="figure">{t}</th>' for t in ["gain", *["ratio"] * by_ratio])
    curves = "gain by threshold" * any(len(rival.gains) > 1 for rival in rivals)
    head = f"<tr><th>Each feature's best split</th><th>{curves}</th>{titles}</tr>"
    return f"<table>{head}{''.join(rows)}</table>"


def _swatch(label: int, text: str) -> str:
    return f'<span><i style="background:{class_colour(label)}"></i>{for_html(text)}</span>'


def _spark(rival: Rival, top: float) -> str:
    """The feature's gain curve, on a scale that all features share."""
    if len(rival.gains) < 2:
        return ""
    every = 1 + len(rival.gains) // SPARK_POINTS
    kept = np.union1d(np.arange(0, len(rival.gains), every), [rival.gains.argmax()])
    thresholds = rival.thresholds[kept] / 2  # halved, so that their difference cannot overflow
    x = 1 + (thresholds - thresholds[0]) / (np.ptp(thresholds) or 1) * (SPARK_WIDTH - 2)
    y = SPARK_HEIGHT - 1 - rival.gains[kept] / top * (SPARK_HEIGHT - 2)
    points = " ".join(f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True))
    return f'<svg width="{SPARK_WIDTH}" height="{SPARK_HEIGHT}"><polyline points="{points}"/></svg>'
