"""How a component declares its name, parameters, bounds and help, once for every use of them."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, dataclass_transform

import attrs

T = TypeVar("T")


class Component:
    """A part of a recipe. Its fields are its TOML keys, and it holds no state."""

    kind: ClassVar[str]
    name: ClassVar[str]


@attrs.frozen(kw_only=True)
class Param:
    """What is declared about one field, beyond its type and default."""

    help: str = ""
    least: float | None = None
    most: float | None = None
    above: float | None = None
    live: bool = False
    """From Python the field also takes objects that TOML cannot hold, such as a splitter."""

    def objection(self, value: object) -> str | None:
        """Why the value, or a number in it, is out of bounds."""
        for number in value if isinstance(value, tuple) else [value]:
            if not isinstance(number, int | float):
                continue
            if self.least is not None and not number >= self.least:
                return f"must be at least {self.least:g}, not {number}"
            if self.above is not None and not number > self.above:
                return f"must be above {self.above:g}, not {number}"
            if self.most is not None and not number <= self.most:
                return f"must be at most {self.most:g}, not {number}"
        return None


def param(
    default: T,
    help: str,
    *,
    least: float | None = None,
    most: float | None = None,
    above: float | None = None,
    live: bool = False,
) -> T:
    """Declare a parameter. Validation, the reference, the schema and test strategies all derive from it."""
    return attrs.field(
        default=default, metadata={"param": Param(help=help, least=least, most=most, above=above, live=live)}
    )


def declared(field: "attrs.Attribute[Any]") -> Param:
    found: Param = field.metadata.get("param", Param())
    return found


@dataclass_transform(kw_only_default=True, frozen_default=True)
def component(name: str) -> Callable[[type[T]], type[T]]:
    """Make a class a frozen, keyword-only component that recipes call `name`."""

    def decorate(cls: type[T]) -> type[T]:
        cls.name = name  # type: ignore[attr-defined]
        return attrs.frozen(cls, kw_only=True, slots=False)

    return decorate


def summary(cls: type) -> str:
    """The first paragraph of a class's docstring, on one line."""
    return " ".join((inspect.getdoc(cls) or "").split("\n\n")[0].split())
