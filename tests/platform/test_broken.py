"""Each law can fail: a component with one deliberate fault breaks it, and is told why."""

import itertools
import random
from weakref import WeakKeyDictionary

import attrs
import numpy as np
import pytest

from metaframe.components import (
    Filter,
    Fitness,
    Keep,
    Move,
    Outcome,
    Pick,
    Reader,
    Space,
    Stage,
    Table,
    component,
    param,
)
from metaframe.testing import BrokenLaw, Scene, checks
from metaframe.testing.probes import Landscape
from metaframe_representations import Mask
from metaframe_yardsticks import Exhaustive

CALLS = itertools.count()
BY_RUN = WeakKeyDictionary()


def broken(base, **members):
    """A class that pickle cannot find, as it has no name in this module."""
    return component("broken")(type("Broken", (base,), {"__doc__": "Wrong on purpose.", **members}))


def move(propose, **members):
    return broken(Move, propose=lambda self, genomes, step: propose(genomes, step), **members)


def keep(survivors, **members):
    return broken(Keep, survivors=lambda self, scores, sizes, step: survivors(scores, step), **members)


def fitness(score):
    return broken(Fitness, bind=lambda self, problem: score)


def stage(narrow, **members):
    return broken(Stage, narrow=narrow, **members)


def reader(read, signature=b"toy"):
    return broken(Reader, read=lambda self, path, request: read(path), signature=signature)


def fresh(genomes, step):
    return step.representation.sample(len(genomes), step.space, step.rng)


def in_place(genomes, step):
    genomes[:] = fresh(genomes, step)
    return genomes


def by_position(genomes, step):
    velocity = step.memory("velocity")[: min(len(genomes), len(step.population))]
    velocity += 1
    return genomes + velocity.sum() * step.memory("velocity")[step.members]


def in_a_side_list(genomes, step):
    visits = step.shared("visits", width=len(step.population))
    visits[step.members] += 1
    return genomes + visits[step.members, None]


def outside_the_population(genomes, step):
    BY_RUN[step.problem] = BY_RUN.get(step.problem, 0) + 1
    return genomes + BY_RUN[step.problem]


def on_a_budget(narrow):
    return stage(
        narrow,
        __annotations__={"budget": int},
        budget=param(5, "Proposals.", least=1),
        budgeted=lambda self, evaluations: attrs.evolve(self, budget=evaluations),
    )


def spending(proposals, problem):
    return Outcome(genes=np.arange(problem.space.least), history=((proposals, 0.5),))


def one_row(path):
    return Table(values=np.ones((1, 2)), genes=path.read_text().split()[1:])


def rewriting(path):
    path.write_text("toy a c")
    return one_row(path)


def sizes(subsets):
    return (subsets >= 0).sum(axis=1).astype(float)


@component("overrun")
class Overrun(Stage):
    """Leaves the pool."""

    def narrow(self, problem):
        return Outcome(genes=np.arange(problem.space.size + 1))


FAULTS = [
    ("declared", "no docstring", move(fresh, __doc__=None)),
    ("declared", r"Declare `rate` with param", move(fresh, __annotations__={"rate": float}, rate=0.5)),
    ("declared", "`n` must be at most 1", move(fresh, __annotations__={"n": int}, n=param(2, "N.", least=0, most=1))),
    ("inputs-unchanged", "changed `genomes`", move(in_place)),
    ("inputs-unchanged", "step.population.scores", broken(Pick, choose=lambda self, s: s.population.scores.sort())),
    ("repeats", "Two equal calls differ", move(lambda genomes, step: genomes + np.random.default_rng().random())),
    ("repeats", "Two equal calls differ", move(lambda genomes, step: genomes + next(CALLS))),
    ("global-generators", "Python's `random`", move(lambda genomes, step: genomes + random.random())),
    ("global-generators", "numpy.random", move(lambda genomes, step: np.random.seed(0) or genomes)),  # noqa: NPY002
    ("pickles", "cannot be pickled", move(fresh)),
    ("valid", "made the shape", move(lambda genomes, step: genomes[:1])),
    ("valid", "NaN or infinity", move(lambda genomes, step: genomes * step.population.scores.min() + np.inf)),
    ("valid", "must be a numpy array, not list", move(lambda genomes, step: genomes.tolist())),
    ("valid", "It raised IndexError", move(lambda genomes, step: genomes + step.population.genomes[1])),
    ("memory", "index that by `step.members`", move(by_position)),
    ("memory", "index that by `step.members`", move(in_a_side_list)),
    ("resumes", "resumed run differs", move(outside_the_population)),
    ("valid", "there are only 1", broken(Pick, choose=lambda self, step: np.arange(2))),
    ("valid", "must hold whole numbers", broken(Pick, choose=lambda self, step: step.population.scores > 0)),
    ("valid", "kept 2 of a population of 1", keep(lambda scores, step: np.arange(len(scores)))),
    (
        "floors",
        "Lower the floors",
        keep(
            lambda scores, step: np.argsort(-scores, kind="stable")[: len(step.population)],
            floors=lambda self, step: np.full(len(step.members), 2.0),
        ),
    ),
    ("valid", "needs 1 to 1 genes", broken(Mask, sample=lambda self, n, space, rng: np.zeros((n, space.size), bool))),
    ("repairs", "needs 1 to 1 genes", broken(Mask, repair=lambda self, genomes, space, rng: genomes > 0.5)),
    (
        "spares-valid",
        "Repair turned",
        broken(Mask, repair=lambda self, genomes, space, rng: Mask().sample(len(genomes), space, rng)),
    ),
    ("round-trip", "came back as", broken(Mask, encode=lambda self, genes, space: np.arange(space.size) < len(genes))),
    ("valid", "Answer NaN", fitness(lambda subsets, floors: sizes(subsets) * np.inf)),
    ("independent", "in a batch, then", fitness(lambda subsets, floors: sizes(subsets) / len(subsets))),
    (
        "floors",
        "under a floor",
        fitness(lambda subsets, floors: sizes(subsets) if floors is None else np.maximum(sizes(subsets), floors)),
    ),
    ("valid", "repeats a gene", stage(lambda self, problem: Outcome(genes=np.zeros(2, dtype=int)))),
    ("budget", "proposed 2 subsets, not 1", on_a_budget(lambda self, problem: spending(self.budget + 1, problem))),
    ("stops", "should_stop", on_a_budget(lambda self, problem: spending(self.budget, problem))),
    (
        "stops",
        "finished=False",
        broken(Exhaustive, narrow=lambda self, p: attrs.evolve(Exhaustive.narrow(self, p), finished=True))(
            fitness=Landscape()
        ),
    ),
    (
        "count",
        "Asked for 1 genes, it gave 2",
        broken(Filter, rank=lambda self, problem, n: np.arange(problem.space.size)),
    ),
    ("ties", "copies gene 0", broken(Filter, rank=lambda self, p, n: p.X[0].argsort(kind="stable")[::-1][:n])),
    ("modest", "random bytes", reader(one_row, signature=b"")),
    ("valid", "names 0 genes for 2", reader(lambda path: Table(values=np.ones((1, 2)), genes=[]))),
    ("cut-short", "genes for 2 columns", reader(one_row)),
    ("inputs-unchanged", "changed `the file`", reader(rewriting)),
    ("valid", "outside its pool", {"stage": [Overrun()]}),
    ("declared", "no `description`", {"stage": ["f-test"]}),
    ("loads", "Did you mean 'mrmr'", {"stage": ["mrnr"]}),
]


@pytest.mark.parametrize(("law", "message", "subject"), FAULTS, ids=[f"{law}: {words}" for law, words, _ in FAULTS])
def test_a_fault_breaks_its_law(law, message, subject, tmp_path):
    (sample := tmp_path / "sample.toy").write_text("toy a b")
    check = next(check for check in checks(subject, files=[sample]) if check.law == law)
    with pytest.raises(BrokenLaw, match=message):
        check.run()


def test_every_law_has_a_fault_above():
    laws = {check.law for check in checks("metaframe-select", *(subject for *_, subject in FAULTS), files=[__file__])}
    assert laws == {law for law, *_ in FAULTS}


def test_the_report_states_the_law_the_fault_and_a_shrunk_example():
    def propose(self, genomes, step):
        return genomes[:1] if self.size > 3 and step.space.size > 4 else genomes

    cls = broken(Move, propose=propose, __annotations__={"size": int}, size=param(2, "A size.", least=0))
    with pytest.raises(BrokenLaw) as raised:
        checks(cls)[0].run(100)
    assert str(raised.value).splitlines() == [
        "The move broken on index breaks the law that it gives a finite child for each genome, or several such blocks.",
        "  It made the shape (1, 1) from (2, 1).",
        "  The smallest example:",
        "    part = Broken(size=4)",
        "    representation = Index()",
        f"    scene = {Scene(space=Space(size=5, least=1, most=1))}",
        "    scores = (0.5,)",
        "    members = (0, 0)",
        "    generation = 1",
    ]
