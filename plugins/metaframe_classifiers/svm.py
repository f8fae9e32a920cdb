from collections.abc import Iterator
from itertools import product
from typing import Any, Literal

import attrs
import numpy as np

from metaframe.components import Classifier, Problem, component, param


@component("svm")
class Svm(Classifier):
    """A support vector machine. Lists for C or gamma are a grid, searched once on all the genes in hand."""

    kernel: Literal["linear", "rbf", "poly"] = param("linear", "The kernel function.")
    C: float | tuple[float, ...] = param(1.0, "The cost of a margin violation.", above=0)
    gamma: Literal["scale"] | float | tuple[float, ...] = param("scale", "The scale of rbf and poly.", above=0)
    degree: int = param(3, "The degree of poly.", least=1, most=10)
    coef0: float = param(0.0, "The constant of poly.", least=0)
    balanced: bool = param(False, "Weigh classes equally, whatever their sizes.")

    def faults(self) -> Iterator[str]:
        if () in (self.C, self.gamma):
            yield "a grid needs at least one value."

    def estimator(self) -> Any:
        from sklearn.svm import SVC

        return SVC(
            kernel=self.kernel,
            C=_grid(self.C)[0],
            gamma=_grid(self.gamma)[0],
            degree=self.degree,
            coef0=self.coef0,
            class_weight="balanced" if self.balanced else None,
            random_state=0,  # left unset, each fit would draw from numpy's global generator
        )

    def tuned(self, problem: Problem) -> "Svm":
        if not isinstance(self.C, tuple) and not isinstance(self.gamma, tuple):
            return self
        grid = [attrs.evolve(self, C=C, gamma=gamma) for C, gamma in product(_grid(self.C), _grid(self.gamma))]
        every_gene = np.arange(problem.space.size)[None]
        scores = np.array([svm.bind(problem)(every_gene, None)[0] for svm in grid])
        return grid[int(np.fmax(scores.round(9), -np.inf).argmax())]


def _grid(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)
