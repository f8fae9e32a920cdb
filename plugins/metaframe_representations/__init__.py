"""Ways to write a subset as a genome."""

from metaframe.components import Component, hookimpl
from metaframe_representations.index import Index
from metaframe_representations.mask import Mask


@hookimpl
def metaframe_components() -> list[type[Component]]:
    return [Index, Mask]
