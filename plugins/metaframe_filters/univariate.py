"""Classical tests, which judge each gene alone."""

from metaframe.arrays import Ints
from metaframe.components import Filter, Problem, component


@component("f-test")
class FTest(Filter):
    """Ranks genes by the F statistic of a one-way analysis of variance; with two classes, Student's t."""

    def rank(self, problem: Problem, count: int) -> Ints:
        from metaframe.information.relevance import f_ratios, top

        return top(f_ratios(problem.X, problem.y), count)


@component("rank-test")
class RankTest(Filter):
    """Ranks genes by the Kruskal-Wallis test, which outliers do not sway; with two classes, Wilcoxon's rank sum."""

    def rank(self, problem: Problem, count: int) -> Ints:
        from metaframe.information.relevance import rank_ratios, top

        return top(rank_ratios(problem.X, problem.y), count)
