"""Fills a template. Every value is escaped, except the figures' SVG."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from metaframe.errors import listing
from metaframe.report.canvas import as_svg


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def percent(share: float) -> str:
    return f"{share:.1%}"


def span(interval: Sequence[float], style: str = ".0%") -> str:
    return f"{interval[0]:{style}} to {interval[1]:{style}}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("metaframe.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "span": span, "styled": format, "listing": listing}
    environment.filters["svg"] = lambda figure, name: Markup(as_svg(figure, name))
    return environment
