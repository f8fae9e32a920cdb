"""Filters: stages that rank genes without a search."""

from pathlib import Path

from metaframe.components import Component, hookimpl
from metaframe_filters.elimination import SvmRfe
from metaframe_filters.information import Cmim, Jmi, Mrmr, MutualInformation
from metaframe_filters.univariate import FTest, RankTest


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [FTest, RankTest, MutualInformation, Mrmr, Jmi, Cmim, SvmRfe]


@hookimpl
def metaframe_recipes() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.toml"))
