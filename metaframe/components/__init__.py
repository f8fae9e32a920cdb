"""What a plugin builds on: the contracts, and the means to declare and register components."""

import pluggy

from metaframe.components.control import Control
from metaframe.components.declare import Component, component, param
from metaframe.components.operators import Keep, Move, Pick, Representation, Step
from metaframe.components.population import Population, beats, best_first
from metaframe.components.problem import Outcome, Problem, Space
from metaframe.components.reader import Columns, Reader, Request, Table
from metaframe.components.stages import Classifier, Filter, Fitness, Scorer, Stage
from metaframe.components.transfer import Transfer, advance

hookimpl = pluggy.HookimplMarker("metaframe")

__all__ = [
    "Classifier",
    "Columns",
    "Component",
    "Control",
    "Filter",
    "Fitness",
    "Keep",
    "Move",
    "Outcome",
    "Pick",
    "Population",
    "Problem",
    "Reader",
    "Representation",
    "Request",
    "Scorer",
    "Space",
    "Stage",
    "Step",
    "Table",
    "Transfer",
    "advance",
    "beats",
    "best_first",
    "component",
    "hookimpl",
    "param",
]
