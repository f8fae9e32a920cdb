"""The report's figures. Each takes a Result and gives a matplotlib Figure, which pyplot knows nothing of."""

from metaframe.report.plots.evidence import accuracy_by_size, cohort_confusion, confusion, permutations, roc
from metaframe.report.plots.expression import expression_by_class, heat_map
from metaframe.report.plots.search import convergence, front

__all__ = [
    "accuracy_by_size",
    "cohort_confusion",
    "confusion",
    "convergence",
    "expression_by_class",
    "front",
    "heat_map",
    "permutations",
    "roc",
]
