"""The stage as recipes declare it. NiaPy itself is slow to import, so that waits for a run."""

from typing import Any, Literal

import attrs

from metaframe.components import Fitness, Outcome, Problem, Representation, Stage, component, param
from metaframe.registry import part

Optimiser = Literal[
    "ArtificialBeeColonyAlgorithm",
    "BacterialForagingOptimization",
    "BatAlgorithm",
    "BeesAlgorithm",
    "CatSwarmOptimization",
    "ClonalSelectionAlgorithm",
    "CoralReefsOptimization",
    "CuckooSearch",
    "DifferentialEvolution",
    "FireflyAlgorithm",
    "FireworksAlgorithm",
    "FishSchoolSearch",
    "FlowerPollinationAlgorithm",
    "ForestOptimizationAlgorithm",
    "GeneticAlgorithm",
    "GravitationalSearchAlgorithm",
    "GreyWolfOptimizer",
    "HarmonySearch",
    "HarrisHawksOptimization",
    "KrillHerd",
    "MothFlameOptimizer",
    "ParticleSwarmOptimization",
    "SimulatedAnnealing",
    "SineCosineAlgorithm",
    "SuccessHistoryAdaptiveDifferentialEvolution",
]
"""NiaPy's own names. A recipe can choose among these, and so can import nothing else."""


@component("niapy")
class NiaPy(Stage):
    """Runs one of NiaPy's optimisers over a representation's numbers, and passes on the best subset that it met."""

    optimiser: Optimiser = param("DifferentialEvolution", "Its class name in NiaPy.")
    params: dict[str, Any] = param(attrs.Factory(dict), "Its parameters, such as population_size.")
    representation: Representation = part(Representation, "index", "How a point stands for a subset.")
    fitness: Fitness = part(Fitness, "svm", "What scores a subset.")
    evaluations: int = param(2000, "The budget: subsets proposed, new or not.", least=1)

    def budgeted(self, evaluations: int) -> "NiaPy":
        return attrs.evolve(self, evaluations=evaluations)

    def narrow(self, problem: Problem) -> Outcome:
        from metaframe_niapy.bridge import Objective, optimiser_named

        optimiser = optimiser_named(self.optimiser, self.params, problem.rng("niapy"))
        return Objective(self.representation, self.fitness, problem, self.evaluations).minimised_by(optimiser)
