"""Find a small gene panel, and learn how well it holds on new samples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metaframe.comparison.compare import compare as compare
    from metaframe.comparison.result import load_comparison as load_comparison
    from metaframe.data.reading import read as read
    from metaframe.data.simulate import simulate as simulate
    from metaframe.errors import MetaframeError as MetaframeError
    from metaframe.estimators import GeneSelector as GeneSelector
    from metaframe.estimators import PanelClassifier as PanelClassifier
    from metaframe.information import mrmr as mrmr
    from metaframe.information import neighbourhood_entropy as neighbourhood_entropy
    from metaframe.information import neighbourhood_joint_entropy as neighbourhood_joint_entropy
    from metaframe.information import neighbourhood_mutual_information as neighbourhood_mutual_information
    from metaframe.information import neighbourhood_redundancy as neighbourhood_redundancy
    from metaframe.registry import register as register
    from metaframe.results.result import load_result as load_result
    from metaframe.scoring import score_subsets as score_subsets
    from metaframe.validation.validate import validate as validate

# Imported on first use, so that the quick commands load neither numba nor scikit-learn.
_HOMES = {
    "compare": "comparison.compare",
    "load_comparison": "comparison.result",
    "load_result": "results.result",
    "simulate": "data.simulate",
    "validate": "validation.validate",
    "GeneSelector": "estimators",
    "PanelClassifier": "estimators",
    "register": "registry",
    "MetaframeError": "errors",
    "mrmr": "information",
    "neighbourhood_entropy": "information",
    "neighbourhood_joint_entropy": "information",
    "neighbourhood_mutual_information": "information",
    "neighbourhood_redundancy": "information",
    "read": "data.reading",
    "score_subsets": "scoring",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'metaframe' has no attribute {name!r}")
    return getattr(import_module(f"metaframe.{_HOMES[name]}"), name)
