from typing import Any

import attrs

from metaframe.components import Classifier, component, param
from metaframe.errors import MetaframeError, suggest


@component("sklearn")
class AnyClassifier(Classifier):
    """Any scikit-learn classifier. An unset `random_state` is fixed, so that a subset always scores the same."""

    classifier: str = param("SVC", "Its class name in scikit-learn; from Python, any classifier object.", live=True)
    params: dict[str, Any] = param(attrs.Factory(dict), "Its parameters.")

    def estimator(self) -> Any:
        from sklearn.base import clone

        given = self.classifier
        try:
            estimator = (_named(given) if isinstance(given, str) else clone(given)).set_params(**self.params)
        except (TypeError, ValueError) as error:
            raise MetaframeError(f"Cannot make the classifier {given!r}: {error}") from None
        unseeded = [
            key for key, value in estimator.get_params().items() if key.endswith("random_state") and value is None
        ]
        # Probabilities are made from one decision value a class, and the shape changes no prediction.
        shapes = [key for key in estimator.get_params() if key.endswith("decision_function_shape")]
        return estimator.set_params(**dict.fromkeys(unseeded, 0), **dict.fromkeys(shapes, "ovr"))


def _named(name: str) -> Any:
    # Looking the name up among scikit-learn's own classifiers means that a recipe can import nothing else.
    from sklearn.utils import all_estimators

    known = dict(all_estimators("classifier"))
    if name not in known:
        raise ValueError(f"scikit-learn has none of that name. {suggest(name, known)}")
    return known[name]()
