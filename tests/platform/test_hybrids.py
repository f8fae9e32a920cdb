"""Parts combine wherever their traits allow."""

import re
import tomllib
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metaframe import GeneSelector, simulate
from metaframe.components import Fitness, Move, component
from metaframe.recipes import as_toml, load_recipe
from metaframe.search import Phase, Search, Stop
from metaframe.selection.panel import choose
from metaframe.testing import checks, recipes, scenes, searches
from metaframe.testing.probes import Landscape, Lottery

HYBRIDS = sorted((Path(__file__).parents[2] / "examples" / "hybrids").glob("*.toml"))
DATA = simulate(genes=400)


@component("watched")
class Watched(Fitness):
    seen: list = attrs.field(factory=list)

    def bind(self, problem):
        def score(subsets, floors):
            self.seen.extend(problem.X[0, row[row >= 0]] for row in subsets)
            return Landscape().bind(problem)(subsets, floors)

        return score


@given(recipes(), scenes(12))
def test_any_recipe_runs_obeys_its_limits_and_repeats_from_its_toml(recipe, scene):
    space, outcome = scene.space, choose(recipe, scene.problem())
    genes = outcome.genes.tolist()
    assert space.least <= len(set(genes)) == len(genes) <= space.most
    assert set(range(space.kept)) <= set(genes) <= set(range(space.size))
    assert outcome.evaluations <= outcome.history[-1][0] <= recipe.stage[-1].stop.evaluations

    again = choose(load_recipe(tomllib.loads(as_toml(recipe))), scene.problem())
    assert (again.genes.tolist(), again.history, again.evaluations) == (genes, outcome.history, outcome.evaluations)


@given(searches(fitness=st.builds(Watched)), scenes())
def test_no_search_scores_a_subset_outside_its_limits(search, scene):
    space, problem = scene.space, scene.problem()
    search.narrow(problem)
    assert 0 < len(search.fitness.seen) <= search.stop.evaluations
    for values in search.fitness.seen:  # a gene is known by its first value, as later rounds renumber the pool
        assert space.least <= len(set(values)) == len(values) <= space.most
        assert set(problem.X[0, : space.kept]) <= set(values)


@component("tagging")
class Tagging(Move):
    """Has each member remember its own genome, which the move never changes."""

    def propose(self, genomes, step):
        remembered = step.memory("genome", start=-1)
        if step.generation > 1:
            assert np.array_equal(remembered[step.members], genomes)
        remembered[step.members] = genomes
        return genomes


@given(scenes(choice=True), st.integers(2, 8))
def test_the_loop_keeps_memory_with_its_member(scene, population):
    mixing = Phase(name="mix", moves=(Tagging(),), keep=Lottery())
    search = Search(fitness=Landscape(), population=population, stop=Stop(generations=5), phase=(mixing,))
    assert search.narrow(scene.problem()).history[-1][0] == 6 * population


def test_the_hybrids_span_both_representations():
    stages = [stage for path in HYBRIDS for stage in load_recipe(path).stage]
    assert len(HYBRIDS) >= 4
    assert {stage.representation.name for stage in stages if isinstance(stage, Search)} == {"index", "mask"}


@pytest.mark.parametrize("path", HYBRIDS, ids=lambda path: path.stem)
def test_a_hybrid_keeps_the_laws_and_finds_planted_genes(path):
    for check in checks(path):
        check.run(3)
    selector = GeneSelector(path).fit(DATA.X, DATA.y)
    assert len(set(selector.get_feature_names_out()) & set(DATA.X.attrs["planted"])) >= 2
    assert selector.search_score_ > 0.85


def test_the_recipe_of_the_design_runs_as_written(shared):
    recipe = tomllib.loads(re.search(r"```toml\n(.*?)```", (shared / "design.md").read_text(), re.DOTALL)[1])
    selector = GeneSelector(recipe, n_genes=(1, 20)).fit(DATA.X, DATA.y)
    assert selector.history_[-1][0] == 5000
    assert selector.search_score_ > selector.history_[0][1]
