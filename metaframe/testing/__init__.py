"""Property tests for anyone's components: hypothesis strategies, and the laws that each kind must keep."""

try:
    import hypothesis  # noqa: F401
except ModuleNotFoundError:
    message = "Testing plugins needs the hypothesis library. Install it with: pip install hypothesis"
    raise ModuleNotFoundError(message, name="hypothesis") from None

from metaframe.testing.laws.case import BrokenLaw
from metaframe.testing.strategies import Scene, parameters, recipes, scenes, searches, spaces
from metaframe.testing.suite import Check, checks

__all__ = ["BrokenLaw", "Check", "Scene", "checks", "parameters", "recipes", "scenes", "searches", "spaces"]
