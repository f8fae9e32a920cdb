"""Laws of representations."""

from typing import Any

import attrs
import numpy as np
from hypothesis import strategies as st

from metaframe.arrays import Array, Ints
from metaframe.search import Phase
from metaframe.testing.laws.case import Case, require, require_array, require_same, require_subset
from metaframe.testing.laws.operators import require_phase_resumes
from metaframe.testing.probes import Redraw
from metaframe.testing.strategies import Scene, scenes


@attrs.frozen(kw_only=True)
class RepresentationCase(Case):
    scene: Scene
    count: int
    numbers: tuple[float, ...]
    """What a move put in the genomes, here and there, in place of valid values."""

    @classmethod
    def drawn(cls, parts: st.SearchStrategy[Any]) -> st.SearchStrategy["RepresentationCase"]:
        number = st.floats(-2, 2) | st.floats(allow_nan=False, allow_infinity=False)
        numbers = st.lists(number, min_size=1, max_size=4).map(tuple)
        return st.builds(cls, part=parts, scene=scenes(150), count=st.integers(1, 5), numbers=numbers)

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(self.scene.seed)

    def inputs(self) -> dict[str, Any]:
        rng = self._rng()
        genomes = self.part.sample(self.count, self.scene.space, rng)
        damaged = np.where(rng.random(genomes.shape) < 0.5, rng.choice(self.numbers, genomes.shape), genomes)
        return {"genomes": genomes, "damaged": damaged, "subset": self.scene.subsets(1)[0]}

    def act(self, genomes: Array, damaged: Array, subset: Ints) -> Any:
        part, space = self.part, self.scene.space
        return {
            "sample": part.sample(self.count, space, self._rng()),
            "repair": part.repair(damaged, space, self._rng()),
            "repair of valid genomes": part.repair(genomes, space, self._rng()),
            "decode": part.decode(genomes, space),
            "encode": part.encode(subset, space),
        }

    def _subsets(self, genomes: Any, count: int) -> list[Ints]:
        """Of `count` genomes that must be valid."""
        low, high = self.part.bounds(self.scene.space)
        require_array(genomes, "The genomes", "biuf", 2)
        require(genomes.shape == (count, len(low)), f"The genomes have shape {genomes.shape}, not {(count, len(low))}.")
        require(((low <= genomes) & (genomes <= high)).all(), f"The genomes {genomes.tolist()} leave their bounds.")
        batch = require_array(self.part.decode(genomes, self.scene.space), "The decoded subsets", "i", 2)
        require(len(batch) == count, f"It decoded {count} genomes into {len(batch)} subsets.")
        subsets = [row[row != -1] for row in batch]
        for row, subset in zip(batch, subsets, strict=True):
            require((row[: len(subset)] != -1).all(), f"In {row.tolist()} the padding, -1, must come last.")
            require_subset(subset, self.scene.space)
        return subsets

    def law_valid(self) -> None:
        """samples genomes that lie within its bounds and decode to allowed subsets"""
        self._subsets(self.result()["sample"], self.count)

    def law_repairs(self) -> None:
        """repairs any finite numbers into valid genomes"""
        self._subsets(self.result()["repair"], self.count)

    def law_spares_valid(self) -> None:
        """leaves valid genomes alone in repair"""
        result = self.result()
        for valid in (result["sample"], result["repair"], result["encode"][None]):
            repaired = self.part.repair(valid.copy(), self.scene.space, self._rng())
            require_same(valid, repaired, f"Repair turned {valid.tolist()} into {repaired.tolist()}.")

    def law_round_trip(self) -> None:
        """decodes an encoded subset to the same genes"""
        for subset in self.scene.subsets(self.count):
            decoded = np.sort(self._subsets(self.part.encode(subset, self.scene.space)[None], 1)[0])
            require_same(subset, decoded, f"The subset {subset.tolist()} came back as {decoded.tolist()}.")

    def law_resumes(self) -> None:
        """ends a search the same when it is saved, stopped and resumed"""
        require_phase_resumes(Phase(moves=(Redraw(),)), self.part, self.scene, self.count)
