"""What each step of growth did."""

from explorer.analysis.growth import Growth
from explorer.text import words
from explorer.text.arithmetic import gain_text
from explorer.text.phrases import listed
from explorer.text.words import place


def step_text(growth: Growth, step: int) -> tuple[str, str]:
    """A sentence or two, and their lead."""
    fit, node, last = growth.fit, growth.split_at(step), len(growth.order)
    if node is None:
        root = fit.tree.root
        answer = words.answer(fit.tree, root.value)
        text = f"Before any question, one leaf holds {place(root)} and predicts {answer} for each."
    else:
        sizes = listed([f"{child.n_samples:,}" for child in node.children])
        question = (
            "The question chosen by hand" if node.path in fit.by_hand else "The best question"
        )
        text = (
            f"Take {place(node)}. {question} is “{words.split_text(node)}”: it parts them into "
            f"{sizes} and lowers {fit.settings.measure.impurity_name} by {gain_text(node.gain)}."
        )
    if step == last and fit.by_hand:
        text += " With that, the tree is finished."
    elif step == last and fit.settings.is_pruned:
        text += " Pruning keeps no further split, so the tree is finished."
    elif step == last:
        text += " No leaf may be split further, so the tree is finished."
    return text, f"Split {step:,} of {last:,}." if step else "Start."
