"""The one solver loop, and the evaluator that any search scores subsets through."""

from metaframe.components import Component, hookimpl
from metaframe.search.evaluator import Evaluator
from metaframe.search.stage import Phase, Search, Stop

__all__ = ["Evaluator", "Phase", "Search", "Stop"]


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Search]
