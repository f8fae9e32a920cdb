"""Laws of picks, moves and keeps."""

from typing import Any, ClassVar

import attrs
import numpy as np
from hypothesis import strategies as st

from metaframe.arrays import Array, Floats, Ints
from metaframe.components import Population, Representation, Step
from metaframe.search import Phase, Search, Stop
from metaframe.testing.laws.case import Case, require, require_array, require_same
from metaframe.testing.laws.stages import require_resumes
from metaframe.testing.probes import Landscape, Lottery, Redraw
from metaframe.testing.strategies import Scene, scenes

SCORES = st.sampled_from([0.5, 1.0, 0.0, -1.0, -np.inf]) | st.floats(0, 1, allow_subnormal=False)


def require_phase_resumes(phase: Phase, representation: Representation, scene: Scene, population: int) -> None:
    """In a search whose other phase keeps reordering and replacing the members."""
    search = Search(
        representation=representation,
        fitness=Landscape(),
        population=population,
        stop=Stop(generations=4),
        phase=(phase, Phase(name="stir", moves=(Redraw(),), keep=Lottery())),
    )
    require_resumes(search.narrow, scene, pause=2)


@attrs.frozen(kw_only=True)
class OperatorCase(Case):
    role: ClassVar[str]

    representation: Representation
    scene: Scene
    scores: tuple[float, ...]
    """One for each member."""
    members: tuple[int, ...]
    """The rows in hand."""
    generation: int

    @classmethod
    def drawn(
        cls, parts: st.SearchStrategy[Any], representations: st.SearchStrategy[Representation]
    ) -> st.SearchStrategy["OperatorCase"]:
        def with_rows(scores: list[float], rows: list[int], **rest: Any) -> OperatorCase:
            return cls(scores=tuple(scores), members=tuple(row % len(scores) for row in rows), **rest)

        return st.builds(
            with_rows,
            part=parts,
            representation=representations,
            scene=scenes(choice=True),
            scores=st.lists(SCORES, min_size=1, max_size=8),
            rows=st.lists(st.integers(0, 7), min_size=1, max_size=8),
            generation=st.integers(1, 10),
        )

    def sample(self, count: int, purpose: int) -> tuple[Array, Ints]:
        """Random genomes and their sizes."""
        genomes = self.representation.sample(count, self.scene.space, np.random.default_rng([self.scene.seed, purpose]))
        return genomes, (self.representation.decode(genomes, self.scene.space) >= 0).sum(axis=1)

    def step(self) -> Step:
        """A search in mid-course, whose members have had better days."""
        count, rng, scores = len(self.scores), np.random.default_rng(self.scene.seed), np.array(self.scores)
        (genomes, sizes), (best_genomes, best_sizes) = self.sample(count, 1), self.sample(count, 2)
        population = Population(
            genomes=genomes,
            scores=scores,
            sizes=sizes,
            stalls=rng.integers(10, size=count),
            wins=rng.integers(3, size=count),
            best_genomes=best_genomes,
            best_scores=scores + 0.125,
            best_sizes=best_sizes,
        )
        return Step(
            problem=self.scene.problem(),
            representation=self.representation,
            population=population,
            best=best_genomes[scores.argmax()].copy(),
            rng=rng,
            generation=self.generation,
            progress=(self.generation - 1) / 10,
            members=np.array(self.members),
        )

    def watched(self, inputs: dict[str, Any]) -> Any:
        population = attrs.evolve(inputs["step"].population, memory={}, shared={})
        return inputs | {"step": attrs.evolve(inputs["step"], population=population)}

    def law_resumes(self) -> None:
        """ends a search the same when it is saved, stopped and resumed"""
        parts: dict[str, Any] = {"moves": (Redraw(),), self.role: (self.part,) if self.role == "moves" else self.part}
        require_phase_resumes(Phase(**parts), self.representation, self.scene, len(self.scores))


def _require_rows(value: Any, count: int) -> Array:
    rows = require_array(value, "The rows", "iu", 1)
    require(((rows >= 0) & (rows < count)).all(), f"It gave the rows {rows.tolist()}, but there are only {count}.")
    return rows


@attrs.frozen(kw_only=True)
class PickCase(OperatorCase):
    role = "pick"

    def inputs(self) -> dict[str, Any]:
        return {"step": attrs.evolve(self.step(), members=np.empty(0, dtype=np.int64))}

    def act(self, step: Step) -> Any:
        return self.part.choose(step)

    def law_valid(self) -> None:
        """gives rows of the population"""
        _require_rows(self.result(), len(self.scores))


@attrs.frozen(kw_only=True)
class MoveCase(OperatorCase):
    role = "moves"

    def inputs(self) -> dict[str, Any]:
        # After an earlier move of the phase, the genomes in hand are no longer the members'.
        return {"genomes": self.sample(len(self.members), 3)[0], "step": self.step()}

    def act(self, genomes: Array, step: Step) -> Any:
        return self.part.propose(genomes, step)

    def law_valid(self) -> None:
        """gives a finite child for each genome, or several such blocks"""
        inputs = self.inputs()
        count, width = inputs["genomes"].shape
        children = require_array(self.act(**inputs), "The children", "biuf", 2)
        fits = len(children) and len(children) % count == 0 and children.shape[1] == width
        require(fits, f"It made the shape {children.shape} from {(count, width)}.")
        require(np.isfinite(children).all(), "A child holds NaN or infinity. Look for a division by zero.")

    def law_memory(self) -> None:
        """keeps each member's memory with it when other phases reorder or replace rows"""
        # Members that are all alike differ only in memory, so it cannot matter whether they move before or after.
        rows = np.arange(len(self.scores))
        moved, members = np.roll(rows, 1), np.array(self.members)
        require_same(
            self._second_children(members, moved, moved[members]),
            self._second_children(moved[members], rows, moved[members]),
            "Once the members had changed rows it made other children. Keep what belongs to a member in "
            "`step.memory(name)`, and index that by `step.members`.",
        )

    def _second_children(self, first: Ints, new_rows: Ints, second: Ints) -> Any:
        """Move the `first` rows, put a child of each member i in row `new_rows[i]`, then move the `second` rows."""
        genomes, step = self.inputs().values()
        rows, clones = np.arange(len(self.scores)), np.zeros(len(self.scores), dtype=np.int64)
        step.population = alike = step.population.succeeded(
            clones, rows, step.population.genomes, np.tile(self.scores, 2), np.tile(step.population.sizes, 2)
        )
        self.act(genomes.copy(), attrs.evolve(step, members=first))
        step.population = alike.succeeded(
            len(rows) + new_rows.argsort(), rows, alike.genomes, np.tile(alike.scores, 2), np.tile(alike.sizes, 2)
        )
        return self.act(genomes, attrs.evolve(step, members=second, generation=step.generation + 1))


@attrs.frozen(kw_only=True)
class KeepCase(OperatorCase):
    role = "keep"

    def inputs(self) -> dict[str, Any]:
        step, count = self.step(), len(self.members)
        # Children tie with members, or miss them narrowly or widely.
        scores = step.rng.choice([*self.scores, 0.5], count) + step.rng.choice([0, 0, -0.001, 0.001, -0.3, 0.3], count)
        sizes = np.append(step.population.sizes, self.sample(count, 3)[1])
        return {"scores": np.append(self.scores, scores), "sizes": sizes, "step": step}

    def act(self, scores: Floats, sizes: Ints, step: Step) -> Any:
        return {"floors": self.part.floors(step), "survivors": self.part.survivors(scores, sizes, step)}

    def law_valid(self) -> None:
        """fills each row of the population with a member or a child"""
        result, count = self.result(), len(self.scores)
        rows = _require_rows(result["survivors"], count + len(self.members))
        require(len(rows) == count, f"It kept {len(rows)} of a population of {count}.")
        if result["floors"] is not None:
            floors = require_array(result["floors"], "The floors", "f", 1)
            require(len(floors) == len(self.members), f"It gave {len(floors)} floors for {len(self.members)} children.")
            require(not np.isnan(floors).any(), "A floor is NaN. Use -inf where any score matters.")

    def law_floors(self) -> None:
        """keeps the same survivors when children below their floors go unscored"""
        full, inputs = self.result(), self.inputs()
        if full["floors"] is not None:
            children = inputs["scores"][len(self.scores) :]
            children[children < full["floors"]] = -np.inf
            cut = self.act(**inputs)["survivors"]
            mend = "Lower the floors, and draw chance from `step.luck`."
            require_same(full["survivors"], cut, f"It kept {full['survivors']}, but {cut} with floors. {mend}")
