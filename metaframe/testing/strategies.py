"""Hypothesis strategies. Parameters derive from the declarations, and whole recipes from the registry."""

from functools import cache
from types import NoneType
from typing import Any, Literal, TypeVar, get_args, get_origin

import attrs
import numpy as np
from hypothesis import strategies as st

from metaframe.arrays import Ints
from metaframe.components import Control, Filter, Fitness, Keep, Move, Pick, Problem, Representation, Space
from metaframe.components.declare import Param, declared
from metaframe.recipes import Recipe
from metaframe.recipes.structure import hints, options
from metaframe.registry import registry
from metaframe.search import Phase, Search, Stop

T = TypeVar("T")


def parameters(cls: type[T], /, **given: st.SearchStrategy[Any]) -> st.SearchStrategy[T]:
    """Valid instances of a declared class, which shrink towards its defaults. `given` draws the fields that it names.

    Numbers keep within their bounds, and near enough to their defaults to stay quick.
    Free text, tables and nested components keep their defaults.
    """
    fields = {field.name: _field(field, hints(cls)[field.name]) for field in attrs.fields(cls)}  # type: ignore[arg-type]
    drawn = {name: values for name, values in fields.items() if values is not None} | given
    return st.builds(cls, **drawn).filter(lambda built: not list(getattr(built, "faults", list)()))


def _field(field: "attrs.Attribute[Any]", hint: Any) -> st.SearchStrategy[Any] | None:
    default: Any = field.default
    numbers = [abs(n) for n in (default if isinstance(default, tuple) else [default]) if isinstance(n, int | float)]
    choices = [_values(choice, declared(field), max(numbers, default=1) or 1) for choice in options(hint)]
    values = st.one_of([choice for choice in choices if choice is not None])
    if default is attrs.NOTHING:
        return st.from_type(hint) if values.is_empty else values
    return None if values.is_empty or hasattr(default, "factory") else st.just(default) | values


def _values(hint: Any, rules: Param, usual: float) -> st.SearchStrategy[Any] | None:
    arguments = get_args(hint)
    if hint in (NoneType, bool):
        return st.from_type(hint)
    if get_origin(hint) is Literal:
        return st.sampled_from(arguments)
    if get_origin(hint) is tuple and (item := _values(arguments[0], rules, usual)) is not None:
        least, most = (1, 3) if ... in arguments else (len(arguments),) * 2
        return st.lists(item, min_size=least, max_size=most).map(tuple)
    if hint not in (int, float):
        return None
    low = -usual if rules.least is None else rules.least
    if rules.above is not None:
        low = rules.above + (1 if hint is int else usual / 1000)
    high = min(max(low, usual) + usual + 5, np.inf if rules.most is None else rules.most)
    return st.integers(int(np.ceil(low)), int(high)) if hint is int else st.floats(low, high, allow_subnormal=False)


@st.composite
def spaces(draw: st.DrawFn, largest: int = 40, *, choice: bool = False) -> Space:
    """Limits on the subsets of a pool of up to `largest` genes. With `choice`, they allow more than one subset."""
    size = draw(st.integers(1 + choice, largest))
    least = draw(st.integers(1, size - choice))
    most = draw(st.just(least) | st.integers(least, size))
    kept = draw(st.just(0) | st.integers(0, min(least, most - choice)))
    return Space(size=size, least=least, most=most, kept=kept)


@attrs.frozen(kw_only=True)
class Scene:
    """A small problem in a few numbers, so that a failing one shrinks well and prints in a line."""

    space: Space
    classes: int = 2
    grouped: bool = False
    """Samples come in pairs that must stay together."""
    started: bool = False
    """The user gave a subset for the first generation."""
    seed: int = 0

    def problem(self, control: Control | None = None) -> Problem:
        """Ten samples of each class, over standardised genes that differ between the classes by chance amounts."""
        rng, space, y = np.random.default_rng(self.seed), self.space, np.arange(self.classes).repeat(10)
        X = rng.standard_normal((len(y), space.size)) + rng.standard_normal((self.classes, space.size))[y]
        return Problem(
            X=(X - X.mean(axis=0)) / X.std(axis=0),
            y=y,
            space=space,
            groups=np.arange(len(y)) // 2 if self.grouped else None,
            starts=tuple(self.subsets(int(self.started))),
            key=(self.seed,),
            control=control or Control(),
        )

    def subsets(self, count: int) -> list[Ints]:
        """Random subsets within the limits, each in ascending order."""
        rng, space = np.random.default_rng(self.seed), self.space
        free = [rng.permutation(np.arange(space.kept, space.size)) for _ in range(count)]
        sizes = rng.integers(space.least, space.most + 1, count) - space.kept
        return [np.append(np.arange(space.kept), np.sort(genes[:n])) for genes, n in zip(free, sizes, strict=True)]


def scenes(largest: int = 40, *, choice: bool = False) -> st.SearchStrategy[Scene]:
    """Small problems over `spaces(largest, choice=choice)`; `scene.problem()` makes one."""
    return st.builds(
        Scene,
        space=spaces(largest, choice=choice),
        classes=st.integers(2, 3),
        grouped=st.booleans(),
        started=st.booleans(),
        seed=st.integers(0, 2**32 - 1),
    )


def installed(contract: Any) -> tuple[Any, ...]:
    """The registered classes that keep a contract."""
    classes = registry().components[contract.kind]
    return tuple(cls for _, cls in sorted(classes.items()) if issubclass(cls, contract))


def suits(operator: Any, representation: Any) -> bool:
    traits: frozenset[str] = getattr(operator, "traits", frozenset())
    return not traits or bool(traits & representation.traits)


@cache
def _any_of(classes: tuple[type[T], ...]) -> st.SearchStrategy[T]:
    return st.one_of([parameters(cls) for cls in classes])


@st.composite
def searches(draw: st.DrawFn, /, **given: st.SearchStrategy[Any]) -> Search:
    """Short searches of any installed parts that suit each other. `given` draws the fields that it names."""
    representation = draw(given.pop("representation", _any_of(installed(Representation))))
    moves = _any_of(tuple(move for move in installed(Move) if suits(move, representation)))
    phases = tuple(
        Phase(
            name=f"phase-{number}",
            every=draw(st.integers(1, 2)),
            pick=draw(_any_of(installed(Pick))),
            moves=tuple(draw(st.lists(moves, min_size=1, max_size=2))),
            keep=draw(_any_of(installed(Keep))),
        )
        for number in range(draw(st.integers(1, 3)))
    )
    fields = {
        "representation": st.just(representation),
        "fitness": _any_of(installed(Fitness)),
        "population": st.integers(1, 8),
        "rounds": st.integers(1, 3),
        "stop": parameters(Stop, evaluations=st.integers(1, 60)),
        "phase": st.just(phases),
    }
    return draw(parameters(Search, **(fields | given)))


def recipes(**given: st.SearchStrategy[Any]) -> st.SearchStrategy[Recipe]:
    """Up to two installed filters, then one of `searches(**given)`."""
    stages = st.tuples(st.lists(_any_of(installed(Filter)), max_size=2), searches(**given))
    return parameters(Recipe, genes=st.none(), model=st.none(), stage=stages.map(lambda drawn: (*drawn[0], drawn[1])))
