"""Pairs what is to be tested with the laws of its kind, and runs them."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import attrs
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from metaframe.components import Component, Filter, Fitness, Reader, Representation
from metaframe.errors import MetaframeError, suggest
from metaframe.recipes import RecipeSource, load_recipe
from metaframe.recipes.structure import hints
from metaframe.registry import registry
from metaframe.search import Search
from metaframe.testing.laws.case import BrokenLaw
from metaframe.testing.laws.fitness import FitnessCase
from metaframe.testing.laws.operators import KeepCase, MoveCase, OperatorCase, PickCase
from metaframe.testing.laws.reader import NoiseCase, ReaderCase, is_for
from metaframe.testing.laws.representation import RepresentationCase
from metaframe.testing.laws.stages import FilterCase, RecipeCase, StageCase
from metaframe.testing.probes import Landscape
from metaframe.testing.strategies import installed, parameters, searches, suits

EXAMPLES = 30
OPERATORS: dict[str, type[OperatorCase]] = {"pick": PickCase, "move": MoveCase, "keep": KeepCase}
Subject = type[Component] | Component | RecipeSource


@attrs.frozen(kw_only=True, eq=False)
class Check:
    """One law, for one component or recipe."""

    subject: str
    """Such as "move bat on mask"."""
    law: str
    """A short name, such as "repeats"."""
    statement: str
    cases: st.SearchStrategy[Any]
    test: Callable[[Any], None]

    def __str__(self) -> str:
        return f"{self.subject}: {self.law}"

    def run(self, examples: int = EXAMPLES) -> None:
        """Try the law on seeded, random cases. Raises BrokenLaw, with the smallest case that breaks it."""
        __tracebackhide__ = True  # pytest's marker
        failures: list[tuple[Any, Exception]] = []

        @settings(
            max_examples=examples,
            deadline=None,
            database=None,
            derandomize=True,
            phases=[Phase.generate, Phase.shrink],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        @given(self.cases)
        def attempt(case: Any) -> None:
            try:
                self.test(case)
            except UnsatisfiedAssumption:
                raise
            except Exception as error:
                failures.append((case, error))
                raise

        try:
            attempt()
        except Exception as error:  # also hypothesis's own, when a component with hidden state fails only at times
            case, cause = failures[-1] if failures else (None, error)
        else:
            return
        raise BrokenLaw(self._report(case, cause)) from None if isinstance(cause, BrokenLaw) else cause

    def _report(self, case: Any, cause: Exception) -> str:
        what = str(cause) if isinstance(cause, BrokenLaw) else f"It raised {type(cause).__name__}: {cause}"
        lines = [f"The {self.subject} breaks the law that it {self.statement}.", f"  {what}"]
        if attrs.has(type(case)):
            lines += ["  The smallest example:"]
            lines += [f"    {name} = {value!r}" for name, value in attrs.asdict(case, recurse=False).items()]
        return "\n".join(lines)


def checks(*subjects: Subject, files: Iterable[str | os.PathLike[str]] = ()) -> list[Check]:
    """Every law for each subject; a pick, move or keep is tried on each installed representation that suits it.

    A subject is a component class, whose parameters are then varied; an instance; a recipe or its file; or the name of
    an installed distribution, recipe or component ("move:bat"). Readers are tried on the `files` that they claim.
    """
    paths = [Path(file) for file in files]
    if missing := [path for path in paths if not path.is_file()]:
        raise MetaframeError(f"There is no file {missing[0]}.")
    return [check for subject in subjects for check in _checks(subject, paths)]


def _checks(subject: Any, files: list[Path]) -> Iterator[Check]:
    if isinstance(subject, Component) or (isinstance(subject, type) and issubclass(subject, Component)):
        yield from _component_checks(subject, files)
    elif isinstance(subject, str) and not Path(subject).is_file():
        yield from _named_checks(subject, files)
    else:
        yield from _recipe_checks(subject, _title(subject))


def _title(recipe: Any) -> str:
    return os.fspath(recipe) if isinstance(recipe, str | os.PathLike) else getattr(recipe, "name", "custom")


def _named_checks(name: str, files: list[Path]) -> Iterator[Check]:
    known = registry()
    faulty = {problem.partition(":")[0] for problem in known.problems}
    providers = [provider for provider in {*known.versions, *faulty} if _normal(provider) == _normal(name)]
    parts = [(kind, part) for kind, classes in known.components.items() for part in classes]
    parts += [("recipe", recipe) for recipe in known.recipes]
    if providers:
        cases = st.just(providers[0])
        yield Check(subject=f"plugin {name}", law="loads", statement="loads without faults", cases=cases, test=_loads)
        found = [part for part in parts if known.providers.get(part) in providers]
    elif not (found := [(kind, part) for kind, part in parts if name in (part, f"{kind}:{part}")]):
        hint = suggest(name, [*known.versions, *(part for _, part in parts)])
        raise MetaframeError(f"No installed plugin, recipe or component is called {name!r}. {hint} Is it installed?")
    for kind, part in found:
        yield from _recipe_checks(part, part) if kind == "recipe" else _checks(known.components[kind][part], files)


def _normal(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()


def _loads(provider: str) -> None:
    if faults := [problem for problem in registry().problems if problem.startswith(f"{provider}:")]:
        raise BrokenLaw("\n  ".join(faults))


def _recipe_checks(source: Any, name: str) -> Iterator[Check]:
    try:
        recipe = load_recipe(source)
    except MetaframeError:
        yield Check(
            subject=f"recipe {name}", law="loads", statement="has no mistakes", cases=st.just(source), test=_load
        )
    else:
        yield from _laws(f"recipe {name}", RecipeCase, st.just(recipe))


def _load(source: Any) -> None:
    try:
        load_recipe(source)
    except MetaframeError as error:
        raise BrokenLaw(str(error)) from None


def _component_checks(subject: Any, files: list[Path]) -> Iterator[Check]:
    cls: Any = subject if isinstance(subject, type) else type(subject)
    if "name" not in vars(cls):
        raise MetaframeError(f'{cls.__name__} is no component yet; put @component("its-name") above the class.')
    title, parts = f"{cls.kind} {cls.name}", _varied(cls) if subject is cls else st.just(subject)
    laws = partial(_laws, title)
    if cls.kind in OPERATORS:
        suited = [representation for representation in installed(Representation) if suits(cls, representation)]
        if not suited:
            raise MetaframeError(f"No installed representation has a trait of the {title}: {sorted(cls.traits)}.")
        for representation in suited:
            yield from _laws(
                f"{title} on {representation.name}", OPERATORS[cls.kind], parts, parameters(representation)
            )
    elif issubclass(cls, Reader):
        yield from laws(NoiseCase, parts)
        if own := [path for path in files if is_for(cls(), path)]:
            yield from laws(ReaderCase, parts, own)
    else:
        cases = {"representation": RepresentationCase, "fitness": FitnessCase, "stage": StageCase}
        yield from laws(FilterCase if issubclass(cls, Filter) else cases[cls.kind], parts)


def _varied(cls: Any) -> st.SearchStrategy[Any]:
    """A fitness inside a stage is replaced by an instant one, as fitnesses have laws of their own."""
    instant = {name: st.just(Landscape()) for name, hint in hints(cls).items() if hint is Fitness}
    return searches(**instant) if cls is Search else parameters(cls, **instant)


def _laws(subject: str, kind: Any, *inputs: Any) -> Iterator[Check]:
    cases = kind.drawn(*inputs)
    # A part that gives invalid output breaks other laws too, so that law speaks first.
    for name in sorted((name for name in dir(kind) if name.startswith("law_")), key=lambda name: name != "law_valid"):
        law = getattr(kind, name)
        short = name.removeprefix("law_").replace("_", "-")
        yield Check(subject=subject, law=short, statement=inspect.getdoc(law) or "", cases=cases, test=law)
