"""One example to try a component on, and the laws that hold for every kind."""

import pickle
import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

import attrs
import numpy as np

from metaframe.arrays import Array
from metaframe.components import Space
from metaframe.components.declare import declared
from metaframe.recipes.structure import Mistakes, structure


class BrokenLaw(AssertionError):
    """A component did what its contract forbids."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise BrokenLaw(otherwise)


def require_same(first: Any, second: Any, otherwise: str) -> None:
    """`otherwise` may hold {}, for the place of the first difference."""
    before, after = dict(_leaves(first, "")), dict(_leaves(second, ""))
    for place in before | after:
        one, other = np.asarray(before.get(place)), np.asarray(after.get(place))
        numeric = one.dtype.kind == other.dtype.kind == "f"
        require(np.array_equal(one, other, equal_nan=numeric), otherwise.format(f"`{place.lstrip('.') or 'result'}`"))


def _leaves(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    """The arrays, numbers and text in a value. Generators and other live objects are meant to change."""
    if attrs.has(type(value)):
        value = {name: inner for name, inner in attrs.asdict(value, recurse=False).items() if name[0] != "_"}
    if isinstance(value, Mapping | tuple | list):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _leaves(inner, f"{place}.{key}")
    elif isinstance(value, np.ndarray | np.generic | int | float | str | bytes):
        yield place, value


def require_array(value: Any, what: str, kinds: str, dimensions: int) -> Array:
    """`kinds` holds numpy's letters for the data types that will do."""
    require(isinstance(value, np.ndarray), f"{what} must be a numpy array, not {type(value).__name__}.")
    wanted = "numbers" if "f" in kinds else "whole numbers"
    require(value.dtype.kind in kinds or not value.size, f"{what} must hold {wanted}, not {value.dtype}.")
    require(value.ndim == dimensions, f"{what} must have {dimensions} dimension(s), not the shape {value.shape}.")
    array: Array = value
    return array


def require_subset(genes: Array, space: Space) -> None:
    listed = genes.tolist()
    require(len(set(listed)) == len(listed), f"The subset {listed} repeats a gene.")
    require(set(listed) <= set(range(space.size)), f"The subset {listed} leaves the pool of {space.size} genes.")
    require(set(listed) >= set(range(space.kept)), f"The subset {listed} lacks one of {space.kept} must-keep genes.")
    require(space.least <= len(listed) <= space.most, f"The subset {listed} needs {space.least} to {space.most} genes.")


@attrs.frozen(kw_only=True)
class Case(ABC):
    part: Any
    """What is under test."""

    @abstractmethod
    def inputs(self) -> dict[str, Any]:
        """The arguments of `act`, new at each call, and equal."""

    @abstractmethod
    def act(self, *args: Any, **inputs: Any) -> Any:
        """Use the part as the framework does."""

    def result(self) -> Any:
        return self.act(**self.inputs())

    def watched(self, inputs: dict[str, Any]) -> Any:
        """What among the inputs must not change."""
        return inputs

    def law_declared(self) -> None:
        """explains itself and its parameters, and keeps to its own declarations"""
        cls = type(self.part)
        require(cls.__doc__, "It has no docstring for `metaframe list` to show.")
        for field in attrs.fields(cls):
            require(declared(field).help, f'Declare `{field.name}` with param(default, "What it means.").')
        try:
            structure(self.part, cls)
        except Mistakes as mistakes:
            raise BrokenLaw(" ".join(f"`{place}` {what}" for place, what in mistakes.found)) from None

    def law_inputs_unchanged(self) -> None:
        """leaves its inputs unchanged"""
        inputs = self.inputs()
        before = deepcopy(self.watched(inputs))
        self.act(**inputs)
        require_same(before, self.watched(inputs), "It changed {}. Copy an array before you write into it.")

    def law_repeats(self) -> None:
        """gives the same output for the same seed"""
        mend = "Draw only from the generator that you are given, and keep no state in the class or its module."
        require_same(deepcopy(self.result()), self.result(), f"Two equal calls differ in {{}}. {mend}")

    def law_global_generators(self) -> None:
        """leaves the global generators untouched"""
        # Hypothesis has just seeded both, which would hide a component that seeds them alike.
        random.random(), np.random.random()  # noqa: NPY002
        before = random.getstate(), np.random.get_state()  # noqa: NPY002
        self.result()
        mend = "which other code shares. Use `step.rng` or `problem.rng(name)`."
        require(before[0] == random.getstate(), f"It used Python's `random`, {mend}")
        require_same(before[1], np.random.get_state(), f"It used `numpy.random`'s own generator, {mend}")  # noqa: NPY002

    def law_pickles(self) -> None:
        """works the same after pickling, as on another machine's worker"""
        expected = deepcopy(self.result())
        try:
            copy = pickle.loads(pickle.dumps(self.part))
        except (pickle.PickleError, AttributeError, TypeError) as error:
            mend = "Define the class at the top of a module, and keep only plain values in its fields."
            raise BrokenLaw(f"It cannot be pickled: {error}. {mend}") from None
        require_same(expected, attrs.evolve(self, part=copy).result(), "The unpickled copy differs in {}.")
