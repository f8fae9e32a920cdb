"""The saved model: a panel's training values and its classifier's settings, from which it is fitted again at once.

That needs no pickle, works for any classifier that a recipe can name, and outlives scikit-learn's internals.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import cattrs
import numpy as np
import pandas as pd

from metaframe.arrays import Floats
from metaframe.components import Classifier
from metaframe.data.counts import log_cpm
from metaframe.errors import MetaframeError, listing
from metaframe.recipes.structure import Mistakes, structure
from metaframe.recipes.writing import as_plain
from metaframe.results.files import as_json, read_json
from metaframe.results.scale import Scale
from metaframe.selection.model import PanelModel

FORMAT = 1
FILE = "model.json"
DEPTH_SHARE = 0.8


@attrs.frozen(kw_only=True, slots=False)
class SavedModel:
    format: int = FORMAT
    genes: list[str]
    classes: list[str]
    classifier: dict[str, Any]
    scale: str
    counted_genes: int | None
    """Where raw counts were turned into log counts per million: how many genes made up a sample's depth."""
    samples: list[str]
    labels: list[int]
    groups: list[int] | None
    values: list[list[float | None]]
    """(samples, genes), after that step if it was taken."""
    reference: Scale

    @classmethod
    def load(cls, folder: Path) -> "SavedModel":
        if not (folder / FILE).is_file():
            raise MetaframeError(f"{folder} has no {FILE}; give the folder of a `metaframe select` run that ended.")
        try:
            return cattrs.structure(read_json(folder / FILE, FORMAT), cls)
        except cattrs.BaseValidationError as error:
            raise MetaframeError(f"{folder / FILE} is damaged: {cattrs.transform_error(error)[0]}") from None

    def as_json(self) -> str:
        return as_json(attrs.asdict(self) | {"classifier": as_plain(self.classifier)})

    @cached_property
    def fitted(self) -> PanelModel:
        try:
            classifier = structure(self.classifier, Classifier)
        except Mistakes as mistakes:
            raise MetaframeError(f"The model's classifier cannot be made: {' '.join(mistakes.found[0])}") from None
        groups = None if self.groups is None else np.array(self.groups)
        values = np.array(self.values, dtype=np.float64)
        return PanelModel(classifier, self.scale, values, np.array(self.labels), groups, len(self.classes))

    def predict(self, X: pd.DataFrame, *, check_scale: bool = True) -> pd.DataFrame:
        """For each row of X, whose columns are genes by name: `predicted`, then `p(CLASS)` for each class."""
        probabilities = self.probabilities(X, check_scale=check_scale)
        table = pd.DataFrame(probabilities, index=X.index, columns=[f"p({name})" for name in self.classes])
        table.insert(0, "predicted", np.array(self.classes)[probabilities.argmax(axis=1)])
        return table

    def probabilities(self, X: pd.DataFrame, *, check_scale: bool = True) -> Floats:
        X = X.rename(columns=str)
        if absent := [gene for gene in self.genes if gene not in X.columns]:
            raise MetaframeError(f"The data lacks {len(absent)} of the panel's genes: {listing(absent, most=30)}.")
        if repeated := sorted(set(X.columns[X.columns.duplicated()]) & {*self.genes, *self.reference.genes}):
            raise MetaframeError(f"The data has several columns for {listing(repeated)}.")
        if self.counted_genes:
            X = self._normalised(X)
        panel = X[self.genes].to_numpy(dtype=np.float64)
        if (blank := X.index[np.isnan(panel).all(axis=1)]).size:
            raise MetaframeError(f"No panel gene has a value in the sample(s) {listing(blank)}; leave them out.")
        if check_scale:
            self.reference.require_same(X)
        return self.fitted.probabilities(panel)

    def _normalised(self, X: pd.DataFrame) -> pd.DataFrame:
        values = X.to_numpy(dtype=np.float64)
        if X.shape[1] < DEPTH_SHARE * (self.counted_genes or 0):
            raise MetaframeError(
                f"The model was trained on counts of {self.counted_genes:,} genes, normalised for depth. With only "
                f"{X.shape[1]:,} genes a sample's depth is unknown; give the whole count table."
            )
        was_whole = self.reference.whole_numbers
        if (values < 0).any() or (was_whole and (values[~np.isnan(values)] % 1).any()):
            raise MetaframeError("The model was trained on raw counts, and these values are on another scale.")
        return pd.DataFrame(log_cpm(values), index=X.index, columns=X.columns)
