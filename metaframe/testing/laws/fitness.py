"""Laws of fitnesses."""

from typing import Any

import attrs
import numpy as np
from hypothesis import strategies as st

from metaframe.arrays import Floats, Subsets, pad
from metaframe.components import Classifier, Problem, Scorer
from metaframe.testing.laws.case import Case, require, require_array
from metaframe.testing.strategies import Scene, scenes

TOLERANCE = 1e-12  # searches round scores to this, so that only a larger gap can change a result


@attrs.frozen(kw_only=True)
class FitnessCase(Case):
    scene: Scene
    subsets: int

    @classmethod
    def drawn(cls, parts: st.SearchStrategy[Any]) -> st.SearchStrategy["FitnessCase"]:
        return st.builds(cls, part=parts, scene=scenes(12), subsets=st.integers(1, 4))

    def inputs(self) -> dict[str, Any]:
        batch = pad(self.scene.subsets(self.subsets))
        return {"problem": self.scene.problem(), "subsets": batch, "floors": np.full(len(batch), -np.inf)}

    def act(self, problem: Problem, subsets: Subsets, floors: Floats | None) -> Floats:
        return self._bound(problem)(subsets, floors)

    def _bound(self, problem: Problem) -> Scorer:
        scorer: Scorer = (self.part.tuned(problem) if isinstance(self.part, Classifier) else self.part).bind(problem)
        return scorer

    def law_valid(self) -> None:
        """gives one finite score, or NaN, for each subset"""
        problem, subsets, _ = self.inputs().values()
        scores = require_array(self.act(problem, subsets, None), "The scores", "fiu", 1)
        require(len(scores) == self.subsets, f"It gave {len(scores)} scores for {self.subsets} subsets.")
        require(not np.isinf(scores).any(), f"It gave {scores.tolist()}. Answer NaN where there is no score.")

    def law_independent(self) -> None:
        """scores a subset the same in any batch and order"""
        score, subsets = self._bound(self.scene.problem()), self.scene.subsets(self.subsets)
        together = score(pad(subsets), None)
        for subset, expected in reversed(list(zip(subsets, together, strict=True))):
            alone = score(pad([subset]), None)[0]
            require(
                _close(alone, expected),
                f"The subset {subset.tolist()} scored {expected} in a batch, then {alone} alone. Leave out the -1 "
                "that pads short subsets, and let no score depend on another.",
            )

    def law_floors(self) -> None:
        """cuts short only the subsets that score below their floors"""
        score, batch = self._bound(self.scene.problem()), pad(self.scene.subsets(self.subsets))
        full = score(batch, None)
        for shift in (-1e-9, 0.1):
            floors = np.fmax(full + shift, -np.inf)
            for whole, floor, given in zip(full, floors, score(batch, floors), strict=True):
                fair = _close(given, whole) or (given == -np.inf and not whole >= floor)
                require(fair, f"A subset that scores {whole} got {given} under a floor of {floor}.")


def _close(one: float, other: float) -> bool:
    return bool(np.isclose(one, other, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True))
