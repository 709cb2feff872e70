"""What each step of growth did."""

from explorer.pages.grow.growth import Growth
from explorer.text import words
from explorer.text.phrases import count, counted, listed
from explorer.text.questions import split_text
from explorer.text.splits import achieves
from explorer.text.words import place


def step_text(growth: Growth, step: int) -> tuple[str, str]:
    """A sentence or two, and their lead."""
    fit, node, last = growth.fit, growth.split_at(step), len(growth.order)
    if node is None:
        root = fit.tree.root
        answer = words.answer(fit.tree, root.value)
        text = f"Before any question, one leaf holds {place(root)} and predicts {answer} for each."
    else:
        sizes = [count(child.size) for child in node.children]
        groups = listed(sizes) if len(sizes) <= 6 else counted(len(sizes), "group")
        question = (
            "The question chosen by hand" if node.path in fit.by_hand else "The best question"
        )
        text = (
            f"Take {place(node)}. {question} is “{split_text(node)}”: it parts them into "
            f"{groups} and {achieves(node, fit.settings)}."
        )
    if step == last and fit.by_hand:
        text += " With that, the tree is finished."
    elif step == last and fit.settings.is_pruned:
        text += " Pruning keeps no further split, so the tree is finished."
    elif step == last:
        text += " No leaf may be split further, so the tree is finished."
    return text, f"Split {step:,} of {last:,}." if step else "Start."
