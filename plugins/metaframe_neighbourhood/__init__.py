"""Selection by neighbourhood mutual information, which reads continuous values without cutting them into states."""

from metaframe.components import Component, hookimpl
from metaframe_neighbourhood.information import NeighbourhoodFilter, NeighbourhoodFitness
from metaframe_neighbourhood.som import Som


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [NeighbourhoodFilter, NeighbourhoodFitness, Som]
