"""A pinned tree beside the current one."""

from explorer.analysis.scoring.pinned import Record, record_of
from explorer.analysis.scoring.scores import contest
from explorer.choices import BY_HAND, IN_A_LINK, OF_THE_VIEW, Choices, as_text
from explorer.draw import panels, score_tables
from explorer.pages import parts
from explorer.pages.parts import Parts, html, say
from explorer.pages.shared import tree_view
from explorer.text import scores as score_words
from explorer.text.phrases import leaves, listed, shorten
from explorer.visit.belongings import Pin
from explorer.visit.context import Context, table_key
from explorer.visit.visit import Visit

_NAMED_IF_CHANGED = IN_A_LINK.keys() - OF_THE_VIEW.keys() - BY_HAND.keys() - {"file"}


def button(context: Context) -> Parts:
    label = "Pin this one instead" if context.belongings.pin else "Pin this tree"
    return parts.button(
        "pin", label, pin, help="Keep it, change anything, and see the two side by side."
    )


def show(context: Context) -> Parts:
    pin, fit = context.belongings.pin, context.fit
    if pin is None:
        return say("Pin this tree, then change anything. The two will stand here side by side.")
    now = _record(context)
    mismatch = pin.record.mismatch(now)
    pinned = tree_view.show(
        context, "pinned_tree", fit, None, on_pick=None, picture=pin.picture, hint=""
    )
    current = tree_view.show(context, "current_tree", fit, context.selected(fit))
    verdict: Parts
    if mismatch:
        verdict = parts.alert("warning", score_words.why_not_comparable(mismatch, pin.record, now))
        scores = [score_tables.scores_table(each.scores) for each in (pin.record, now)]
        table = parts.columns(*(parts.panel(each, look="whole") for each in scores))
    else:
        both = contest(fit.prepared, context.goal, pin.record.answers, now.answers)
        verdict = say(*score_words.which_is_better(both), key="pinned_verdict")
        sides = dict(zip(("pinned", "now"), both.scores, strict=True))
        table = parts.stack(parts.panel(score_tables.scores_table(now.scores, sides), look="whole"))
    return [
        verdict,
        parts.columns(
            [html(panels.heading(f"Pinned, with {leaves(pin.record.n_leaves)}")), pinned],
            [html(panels.heading(f"Now, with {leaves(now.n_leaves)}")), current],
        ),
        parts.stack(table, key="pinned_scores"),
        say(_changes(pin.choices, _spelled_out(context)), key="pinned_changes"),
    ]


def pin(visit: Visit) -> None:
    context = visit.context()
    picture = tree_view.still(context, context.fit, tree_view.SHORT)
    visit.keep(pin=Pin(_record(context), picture, _spelled_out(context)))
    visit.change({"view": "pinned"})


def _record(context: Context) -> Record:
    return context.work(record_of, context.fit, context.goal, table_key(context.choices))


def _spelled_out(context: Context) -> Choices:
    return context.choices.changed({"criterion": context.settings.criterion})


def _changes(then: Choices, now: Choices) -> str:
    def value(choices: Choices, name: str) -> str:
        usual = "default" if choices[name] in (None, ()) else as_text(choices[name])
        return shorten(", ".join(choices.texts.get(name, [usual])), 30)

    names = then.among(_NAMED_IF_CHANGED) | now.among(_NAMED_IF_CHANGED)
    changes = [
        f"{shorten(name)} from {value(then, name)} to {value(now, name)}"
        for name in names
        if then[name] != now[name]
    ]
    if then.among(BY_HAND) != now.among(BY_HAND):
        changes.append("what was built or pruned by hand")
    return f"Changed: {listed(changes)}." if changes else "Now change a setting, on any page."
