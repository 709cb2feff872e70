"""What is kept of a tree to compare another with it later. It does not hold the table."""

import hashlib
from dataclasses import dataclass

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.scores import Answers, Scores, score_fit
from explorer.analysis.scoring.standing import scored_rows


@dataclass(frozen=True, eq=False)
class Record:
    table: object  # whatever tells one table from another
    target: tuple[str, bool]  # its name, and whether it is a number
    rows: bytes  # a digest of the scored rows and their true answers
    answers: Answers  # for those rows, so that any measure can score them
    scores: Scores  # as they were
    n_leaves: int

    def mismatch(self, other: "Record") -> str | None:
        """The first of "table", "target" and "rows" that differs. Then scores do not compare."""
        names = ("table", "target", "rows")
        return next((name for name in names if getattr(self, name) != getattr(other, name)), None)


def record_of(fit: Fit, goal: Goal, table: object) -> Record:
    prepared, rows = fit.prepared, scored_rows(fit)[0]
    scored = prepared.row_numbers[rows].tobytes() + prepared.sample.y[rows].tobytes()
    target, digest = (prepared.target, prepared.regression), hashlib.sha256(scored).digest()
    return Record(table, target, digest, Answers.of(fit), score_fit(fit, goal), fit.tree.n_leaves)
