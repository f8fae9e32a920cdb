"""Filters by mutual information, on genes cut into three states."""

from typing import TYPE_CHECKING, Literal

import attrs

from metaframe.arrays import Ints
from metaframe.components import Filter, Problem, component, param

if TYPE_CHECKING:
    from metaframe.information.selection import Criterion


@attrs.frozen(kw_only=True, slots=False)
class _OnStates(Filter):
    discretisation: Literal["deviation", "tertiles"] = param(
        "deviation", "Where to cut a gene into low, middle and high: either side of its mean, or into thirds by rank."
    )
    threshold: float = param(0.5, "For `deviation`, the standard deviations from the mean to each cut.", least=0)

    def _select(self, problem: Problem, count: int, criterion: "Criterion") -> Ints:
        from metaframe.information.selection import select

        return select(problem.X, problem.y, count, criterion, self.discretisation, self.threshold, problem.space.kept)


@component("mutual-information")
class MutualInformation(_OnStates):
    """Ranks genes by their mutual information with the class."""

    def rank(self, problem: Problem, count: int) -> Ints:
        from metaframe.information.relevance import States, top

        return top(States.of(problem.X, problem.y, self.discretisation, self.threshold).relevance, count)


@component("mrmr")
class Mrmr(_OnStates):
    """Minimum redundancy, maximum relevance: adds the gene that tells most about the class and repeats least.

    Ding and Peng, "Minimum redundancy feature selection from microarray gene expression data", 2005.
    """

    variant: Literal["difference", "quotient", "f-correlation"] = param(
        "difference",
        "Relevance minus, or over, mean redundancy, both by mutual information; or F over mean absolute correlation, "
        "which needs no discretisation.",
    )

    def rank(self, problem: Problem, count: int) -> Ints:
        return self._select(problem, count, self.variant)


@component("jmi")
class Jmi(_OnStates):
    """Joint mutual information: adds the gene whose pairs with the chosen genes tell most about the class in sum."""

    def rank(self, problem: Problem, count: int) -> Ints:
        return self._select(problem, count, "jmi")


@component("cmim")
class Cmim(_OnStates):
    """Conditional mutual information maximisation: adds the gene that tells most which no one chosen gene tells."""

    def rank(self, problem: Problem, count: int) -> Ints:
        return self._select(problem, count, "cmim")
