"""Run exported code as its users would."""

from explorer.analysis.scoring.decision import Goal, decided, threshold_of
from explorer.compare.reference import fit_reference
from explorer.export.python_function import python_function
from explorer.export.sklearn_script import sklearn_script
from explorer.export.sql import select
from tests.export.databases import DATABASES


def answers(fit):
    classes = fit.tree.classes
    return (fit.predicted if classes is None else classes[fit.predicted.astype(int)]).tolist()


def sklearn_answers(fit):
    theirs = fit_reference(fit.prepared, fit.settings)
    if threshold := threshold_of(fit.tree):
        theirs = decided(theirs, Goal(threshold.label, threshold=threshold.rate))
    return answers(theirs)


def run(source):
    names = {"__name__": "exported"}
    exec(source.encode(), names)
    return names["predict"]


def by_function(fit, formats, table):
    return list(map(run(python_function(fit, formats)), table.to_dict("records")))


def by_script(fit, formats, table):
    return run(sklearn_script(fit, formats))(table).tolist()


def by_sql(fit, formats, table, dialect="sqlite"):
    return DATABASES[dialect](table, select(fit, formats, dialect))
