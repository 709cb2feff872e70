"""The leaves between which one row is divided, as a table of HTML."""

from explorer.analysis.rules import rule_of
from explorer.draw.palette import Palette
from explorer.pages.predict.sentences import Paths
from explorer.text import words
from explorer.text.escape import for_html
from explorer.text.phrases import number, percent

MOST_PATHS = 12


def paths_table(paths: Paths, answer: float, palette: Palette) -> str:
    """For classes, each leaf's share of the class that is the `answer`."""
    tree, rows = paths[0][0].tree, []
    for leaf, share in paths[:MOST_PATHS]:
        said = number(leaf.value) if tree.classes is None else percent(leaf.shares[int(answer)])
        rows.append(
            f'<tr><td class="figure">{percent(share)}</td>'
            f"<td>{for_html(words.rule_text(rule_of(leaf), tree.features))}</td>"
            f'<td class="figure" style="background:{palette.fill(leaf)}">{said}</td></tr>'
        )
    if rest := paths[MOST_PATHS:]:
        part = percent(sum(share for _, share in rest))
        rows.append(f'<tr><td class="figure">{part}</td><td>{len(rest):,} more leaves</td></tr>')
    what = "answer" if tree.classes is None else for_html(words.answer(tree, answer))
    head = f'<th class="figure">of the row</th><th>leaf</th><th class="figure">{what}</th>'
    return f"<table><tr>{head}</tr>{''.join(rows)}</table>"
