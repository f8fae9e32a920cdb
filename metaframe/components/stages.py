"""Contracts of the parts that look at data: stages, filters and fitnesses."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal

import attrs
import numpy as np

from metaframe.arrays import Floats, Ints, Subsets
from metaframe.components.declare import Component, param
from metaframe.components.problem import Outcome, Problem

NEED_POSITIVE = ("f1", "precision", "recall", "jaccard", "average_precision")
Scorer = Callable[[Subsets, Floats | None], Floats]
"""Scores a batch. Given a floor for each subset, it may answer -inf for one that is sure to score below its floor."""


class Stage(Component, ABC):
    """Narrows an ordered pool of genes."""

    kind: ClassVar[str] = "stage"

    @abstractmethod
    def narrow(self, problem: Problem) -> Outcome:
        """Choose at least `problem.space.least` genes. The framework puts the must-keep genes back in front."""

    def budgeted(self, evaluations: int) -> "Stage":
        """This stage, made to propose that many subsets, for a fair comparison. One with no budget stays as it is."""
        return self


@attrs.frozen(kw_only=True, slots=False)
class Filter(Stage):
    """A stage that ranks genes without a search."""

    genes: int | None = param(None, "How many genes to pass on; left out, the panel's size.", least=1)

    @abstractmethod
    def rank(self, problem: Problem, count: int) -> Ints:
        """Positions of the `count` best genes, best first. Of equal genes, the earlier comes first."""

    def narrow(self, problem: Problem) -> Outcome:
        space = problem.space
        count = space.most if self.genes is None else min(max(self.genes, space.least), space.size)
        return Outcome(genes=np.asarray(self.rank(problem, count), dtype=np.int64))


class Fitness(Component, ABC):
    """Scores subsets. Larger is better, NaN ranks last, and a score depends on nothing but the subset."""

    kind: ClassVar[str] = "fitness"

    @abstractmethod
    def bind(self, problem: Problem) -> Scorer:
        """Do the work that all subsets share, and return the function that scores them."""


@attrs.frozen(kw_only=True, slots=False)
class Classifier(Fitness):
    """A fitness that is a classifier's cross-validated score. It can also be a recipe's final model."""

    cv: int | Literal["loo", "paired"] = param(
        5, "Stratified folds: a number, leave-one-out, or every pairing of one fifth of each class.", least=2, live=True
    )
    scoring: str = param("accuracy", "A scikit-learn scorer's name.", live=True)

    @abstractmethod
    def estimator(self) -> Any:
        """An unfitted scikit-learn classifier."""

    def tuned(self, problem: Problem) -> "Classifier":
        """This classifier, with whatever it chooses from the training data settled."""
        return self

    def bind(self, problem: Problem) -> Scorer:
        from metaframe.scoring import subset_scorer
        from metaframe.scoring.folds import inner_splits

        # Seeded by the run alone, so that a subset scores the same in every stage and round.
        splits = inner_splits(self.cv, problem.y, problem.groups, np.random.default_rng(problem.key[0]))
        # Such a scorer takes the label 1 for the positive class; where there is none, the later class stands in.
        by_code = self.scoring in NEED_POSITIVE and 1 not in problem.labels.tolist()
        return subset_scorer(
            problem.X, problem.y if by_code else problem.labels, self.estimator(), splits, self.scoring
        )
