"""The scikit-learn interface."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from metaframe.arrays import Array, Floats, Ints
from metaframe.components import Control
from metaframe.recipes import RecipeSource
from metaframe.runs.workers import thread_count
from metaframe.selection.labels import encode_groups, encode_labels
from metaframe.selection.model import PanelModel
from metaframe.selection.notes import empty_gene_notes, inner_fold_notes
from metaframe.selection.panel import select_panel
from metaframe.selection.plan import Genes, Size, make_plan, overridden

ACCEPTED: dict[str, Any] = {"accept_sparse": ["csr", "csc"], "dtype": np.float64, "ensure_all_finite": "allow-nan"}


class GeneSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Chooses a small panel of genes that tells the classes apart.

    Parameters
    ----------
    recipe : a name, a path or a mapping; left out, the default recipe.
    n_genes : exactly so many genes, or a (least, most) pair; left out, the recipe's.
    estimator, cv, scoring : what scores a subset, in place of the recipe's.
    random_state : the seed.
    n_jobs : threads that share slow batches; the result does not depend on it.
    keep : genes, by name or position, that every subset holds.
    start : a subset for the first generation.
    settings : values to change in the recipe, by path. `set_params(recipe__search__population=100)` adds to it.
    time_limit : seconds after which the best panel so far is taken, and `finished_` is False.

    Attributes
    ----------
    genes_ : the panel's column positions.
    search_score_ : the search's own, optimistic score, which is no estimate of accuracy; None without a search.
    n_evaluations_ : distinct subsets scored.
    history_ : (subsets proposed, best score) at each improvement.
    front_ : for each size met, the best score and its columns.
    stages_ : what each stage left and chose.
    recipe_ : the resolved recipe.
    finished_ : False when the time limit or Ctrl-C cut the search short.
    """

    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        recipe: RecipeSource = None,
        n_genes: Size = None,
        estimator: Any = None,
        cv: Any = None,
        scoring: Any = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
        keep: Genes = None,
        start: Genes = None,
        settings: Mapping[str, Any] | None = None,
        time_limit: float | None = None,
    ) -> None:
        self.recipe = recipe
        self.n_genes = n_genes
        self.estimator = estimator
        self.cv = cv
        self.scoring = scoring
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.keep = keep
        self.start = start
        self.settings = settings
        self.time_limit = time_limit

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the panel. Samples with the same `groups` value stay together in every inner fold."""
        X, y = validate_data(self, X, y, ensure_min_samples=2, **ACCEPTED)
        X = _dense(X)
        self.classes_, codes = encode_labels(y)
        groups = encode_groups(groups, len(X))
        names = list(getattr(self, "feature_names_in_", (f"x{column}" for column in range(X.shape[1]))))
        self.recipe_ = overridden(self.recipe, self.settings, self.estimator, self.cv, self.scoring)
        plan = make_plan(self.recipe_, names, self.n_genes, self.keep, self.start, self._seed())
        for note in empty_gene_notes(X, names) + inner_fold_notes(self.recipe_, self.classes_, codes, groups):
            warnings.warn(note, stacklevel=2)

        control = Control(self.time_limit, thread_count(self.n_jobs))
        outcome = select_panel(X, y, groups, plan, control)
        self.genes_, self.search_score_, self.n_evaluations_ = outcome.genes, outcome.score, outcome.evaluations
        self.history_, self.front_, self.stages_ = outcome.history, outcome.front, outcome.details["stages"]
        self.finished_ = outcome.finished
        self._fit_panel(X[:, self.genes_], codes, groups)
        if control.interrupted:  # the panel so far is in place, but an enclosing loop must still stop
            raise KeyboardInterrupt
        return self

    def _fit_panel(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        """A selector needs no model."""

    def _seed(self) -> Any:
        if self.random_state is None:
            return np.random.default_rng().integers(2**32)
        if isinstance(self.random_state, np.random.RandomState):
            return check_random_state(self.random_state).randint(2**31)
        return self.random_state

    def _get_support_mask(self) -> Array:
        check_is_fitted(self, "genes_")
        return np.isin(np.arange(self.n_features_in_), self.genes_)

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn; a name such as `recipe__search__population` reaches into the recipe."""
        paths = {key: value for key, value in params.items() if key.startswith("recipe__")}
        super().set_params(**{key: value for key, value in params.items() if key not in paths})
        if paths:
            changes = {key.removeprefix("recipe__").replace("__", "."): value for key, value in paths.items()}
            self.settings = {**(self.settings or {}), **changes}
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.settings, Mapping):
            params |= {f"recipe__{path.replace('.', '__')}": value for path, value in self.settings.items()}
        return params

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class PanelClassifier(ClassifierMixin, GeneSelector):  # type: ignore[misc]
    """Chooses a panel as `GeneSelector` does, with the same parameters, and classifies new samples by it."""

    def _fit_panel(self, X: Floats, y: Ints, groups: Ints | None) -> None:
        self.model_ = PanelModel(self.recipe_.final_model(), self.recipe_.scale, X, y, groups, self.classes_)
        self.model_.probabilities(X[:1])  # calibrates now, so that predicting changes nothing

    def predict(self, X: Any) -> Array:
        panel = self._panel(X)
        labels: Array = self.classes_[self.model_.predict(panel)]
        return labels

    def predict_proba(self, X: Any) -> Floats:
        """(samples, classes), in the order of `classes_`."""
        panel = self._panel(X)
        return self.model_.probabilities(panel)

    def _panel(self, X: Any) -> Floats:
        check_is_fitted(self, "model_")
        return _dense(validate_data(self, X, reset=False, **ACCEPTED)[:, self.genes_])


def _dense(X: Any) -> Floats:
    return np.ascontiguousarray(X.toarray() if sparse.issparse(X) else X)
