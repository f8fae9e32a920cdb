import math

import numpy as np
import pytest
from metaframe_wolves import GreyWolf, RandomKeys, Whale

from metaframe import GeneSelector, simulate
from metaframe.components import Population, Space, Step
from metaframe.testing import Scene, checks

SPACE = Space(size=3, least=1, most=2)


@pytest.mark.parametrize("check", checks("metaframe-wolves"), ids=str)
def test_law(check):
    check.run(10)


def hunt(progress):
    genomes, scores = np.random.default_rng(0).random((5, 4)), np.array([0.1, 0.9, 0.3, 0.8, 0.7])
    return genomes, Step(
        problem=Scene(space=SPACE).problem(),
        representation=RandomKeys(),
        population=Population.founded(genomes, scores, np.ones(5, dtype=np.int64)),
        best=genomes[1],
        rng=np.random.default_rng(1),
        generation=1,
        progress=progress,
        members=np.arange(5),
    )


def test_wolves_follow_the_scalar_equations():
    genomes, step = hunt(progress=0.25)
    a, (r1, r2) = 1.5, np.random.default_rng(1).random((2, 3, 5, 4))
    for (wolf, place), found in np.ndenumerate(GreyWolf().propose(genomes, step)):
        total = 0
        for rank, leader in enumerate(genomes[[1, 3, 4], place]):
            A, C = 2 * a * r1[rank, wolf, place] - a, 2 * r2[rank, wolf, place]
            total += leader - A * abs(C * leader - genomes[wolf, place])
        assert found == pytest.approx(total / 3)


def test_at_the_end_an_encircling_whale_lands_on_the_best():
    genomes, step = hunt(progress=1)
    assert np.allclose(Whale(spiral=0).propose(genomes, step), genomes[1])


def test_a_spiral_scales_the_distance_to_the_best_by_one_factor():
    genomes, step = hunt(progress=0)
    others = [0, 2, 3, 4]
    factors = (Whale(spiral=1).propose(genomes, step) - genomes[1])[others] / abs(genomes[1] - genomes[others])
    assert np.allclose(factors, factors[:, :1])
    assert 0 < abs(factors).max() <= math.e


def test_the_highest_keys_win_and_the_last_number_sets_the_size():
    genomes = np.array([[0.2, 0.9, 0.5, 0.0], [0.2, 0.9, 0.5, 1.0]])
    assert RandomKeys().decode(genomes, SPACE).tolist() == [[1, -1], [1, 2]]


@pytest.mark.parametrize("recipe", ["grey-wolf", "whale"])
@pytest.mark.parametrize("representation", ["keys", "index", "mask"])
def test_a_hunt_improves_on_its_first_generation(recipe, representation):
    data = simulate(genes=300, effect=1.0)
    settings = {"search.representation": representation, "search.stop.evaluations": 1000}
    selector = GeneSelector(recipe, n_genes=4, settings=settings).fit(data.X, data.y)
    assert selector.search_score_ > selector.history_[0][1]


@pytest.mark.parametrize("move", ["pso", "bat", "levy", "neighbour", "crossover", "mutation"])
def test_built_in_moves_work_on_random_keys(move):
    for check in checks(f"move:{move}"):
        if check.subject.endswith("on keys"):
            check.run(10)
    data = simulate(genes=300)
    settings = {"search.hunt.moves": [move], "search.stop.evaluations": 100}
    assert GeneSelector("grey-wolf", settings=settings).fit(data.X, data.y).n_evaluations_ > 30
