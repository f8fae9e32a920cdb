"""Finds plugins, and answers what a name in a recipe means. A faulty plugin costs only its own parts."""

from collections import defaultdict
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

import attrs
import pluggy

from metaframe.components import Component, param
from metaframe.errors import MetaframeError, suggest
from metaframe.registry import hooks
from metaframe.registry.hooks import Progress

__all__ = ["DISTRIBUTION", "Progress", "Registry", "part", "register", "registry"]

DISTRIBUTION = "metaframe-select"
C = TypeVar("C", bound=Component)


class Registry:
    def __init__(self) -> None:
        self.components: dict[str, dict[str, type[Component]]] = defaultdict(dict)
        """By kind, then by name."""
        self.recipes: dict[str, Path] = {}
        self.providers: dict[tuple[str, str], str] = {}
        """The distribution behind each (kind, name)."""
        self.versions: dict[str, str] = {}
        """Of each distribution that has a plugin."""
        self.problems: list[str] = []
        self._manager = pluggy.PluginManager("metaframe")
        self._manager.add_hookspecs(hooks)

    def load_installed(self) -> None:
        """Built-in plugins load first, so that they win a clash."""
        points = entry_points(group="metaframe")
        # Reading a distribution's name or version parses its whole metadata, so do it once for each.
        about = {dist: (dist.name, dist.version) for dist in {point.dist for point in points} if dist}
        found = [(*about[point.dist], point) for point in points if point.dist]
        for provider, version, point in sorted(found, key=lambda row: (row[0] != DISTRIBUTION, row[0], row[2].name)):
            try:
                self.add_plugin(point.load(), provider)
                self.versions[provider] = version
            except (Exception, SystemExit) as error:
                self.problems.append(f"{provider}: {point.value} failed to load: {type(error).__name__}: {error}")

    def add_plugin(self, plugin: object, provider: str) -> None:
        """Take the parts of a module or object that implements hooks."""
        self._manager.register(plugin, name=str(id(plugin)))
        known = [name for name in vars(hooks) if name.startswith("metaframe_")]
        marked = {caller.name for caller in self._manager.get_hookcallers(plugin) or []}
        for name in sorted(marked.difference(known)):
            self.problems.append(f"{provider}: there is no hook {name!r}. {suggest(name, known)}")
        for name in dir(plugin):
            if name.startswith("metaframe_") and name not in marked and callable(getattr(plugin, name)):
                self.problems.append(f"{provider}: {name} is never called, because it lacks @hookimpl.")

        def given(hook: str) -> list[Any]:
            return list(getattr(plugin, hook)()) if hook in marked else []

        for cls in given("metaframe_components"):
            if flaw := _flaw(cls):
                self.problems.append(f"{provider}: {flaw}")
            elif self._claim(cls.kind, cls.name, provider):
                self.components[cls.kind][cls.name] = cls
        for path in (Path(str(path)) for path in given("metaframe_recipes")):
            if self._claim("recipe", path.stem, provider):
                self.recipes[path.stem] = path

    def _claim(self, kind: str, name: str, provider: str) -> bool:
        if holder := self.providers.get((kind, name)):
            self.problems.append(f"{provider}: its {kind} {name!r} is left out, because {holder} has that name.")
            return False
        self.providers[kind, name] = provider
        return True

    def find(self, kind: str, name: str) -> type[Component]:
        known = self.components[kind]
        if name not in known:
            hint = " Some plugins have faults: see `metaframe list`." if self.problems else ""
            raise MetaframeError(f"there is no {kind} {name!r}. {suggest(name, known)}{hint}")
        return known[name]

    def announce(self, event: Progress) -> None:
        """Tell each listener; one that fails is named among the problems, and the run goes on."""
        for listener in self._manager.hook.metaframe_progress.get_hookimpls():
            try:
                listener.function(*[event][: len(listener.argnames)])
            except Exception as error:
                problem = f"{listener.function.__module__}: its progress listener failed: {error!r}"
                if problem not in self.problems:
                    self.problems.append(problem)


def _flaw(cls: Any) -> str | None:
    """Why no recipe could use the class."""
    if not (isinstance(cls, type) and issubclass(cls, Component) and "name" in vars(cls)):
        return f"{cls!r} is not a contract's subclass made with @component."
    if missing := sorted(getattr(cls, "__abstractmethods__", ())):
        return f"the {cls.kind} {cls.name!r} must define {' and '.join(missing)}."
    return None


@cache
def registry() -> Registry:
    """The installed plugins, loaded once."""
    loaded = Registry()
    loaded.load_installed()
    return loaded


def register(cls: type[C]) -> type[C]:
    """Let recipes in this process name a class that is in no package. Running a notebook's cell again replaces it."""
    known = registry()
    if flaw := _flaw(cls):
        raise MetaframeError(f"Cannot register: {flaw}")
    if holder := known.providers.get((cls.kind, cls.name)):
        raise MetaframeError(f"{holder} already has a {cls.kind} named {cls.name!r}; choose another name.")
    known.components[cls.kind][cls.name] = cls
    return cls


def part(contract: type, name: str, help: str) -> Any:
    """Declare a parameter that holds another component, by default the one called `name`."""
    return param(attrs.Factory(lambda: registry().find(contract.kind, name)()), help)  # type: ignore[attr-defined]
