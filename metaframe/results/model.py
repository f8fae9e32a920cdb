"""The saved model: a panel's training values and its classifier's settings, from which it is fitted again at once.

That needs no pickle, works for any classifier that a recipe can name, and outlives scikit-learn's internals.
"""

import inspect
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import cattrs
import numpy as np
import pandas as pd

from metaframe.components import Classifier
from metaframe.data.counts import log_cpm
from metaframe.data.dataset import Dataset
from metaframe.data.frames import gene_names
from metaframe.data.names import places_of, stem
from metaframe.errors import MetaframeError, listing
from metaframe.recipes.structure import Mistakes, structure
from metaframe.results.files import as_json, read_json
from metaframe.results.scale import Scale
from metaframe.selection.model import PanelModel

FORMAT = 1
FILE = "model.json"
DEPTH_SHARE = 0.9


@attrs.frozen(kw_only=True, slots=False)
class SavedModel:
    format: int = FORMAT
    genes: list[str]
    repeated: dict[str, int] = attrs.field(factory=dict)
    """For each id of the panel that the training data had several times, how many."""
    classes: list[Any]
    """The user's labels, sorted."""
    classifier: dict[str, Any]
    scale: str
    counted_genes: list[str] | None
    """Where raw counts were turned into log counts per million: the genes that made up a sample's depth."""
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
        return as_json(attrs.asdict(self) | {"classifier": _storable(self.classifier)})

    @cached_property
    def fitted(self) -> PanelModel:
        if described := self.classifier.get("unsaved"):
            raise MetaframeError(f"This model cannot predict, as its classifier was a Python object: {described}")
        try:
            classifier = structure(self.classifier, Classifier)
        except Mistakes as mistakes:
            raise MetaframeError(f"The model's classifier cannot be made: {' '.join(mistakes.found[0])}") from None
        groups = None if self.groups is None else np.array(self.groups)
        values = np.array(self.values, dtype=np.float64)
        return PanelModel(classifier, self.scale, values, np.array(self.labels), groups, np.array(self.classes))

    def predict(self, X: Any, *, check_scale: bool = True) -> pd.DataFrame:
        """For each row of X, whose columns are genes by name: `predicted`, then `p(CLASS)` for each class.

        `attrs["notes"]` says what was done to the values, and which predictions to doubt.
        """
        X = X.X if isinstance(X, Dataset) else X
        frame = pd.DataFrame(np.asarray(X) if hasattr(X, "columns") and not isinstance(X, pd.DataFrame) else X)
        columns = gene_names(X, frame.shape[1])
        respelt = self._respellings(columns)
        X = frame.set_axis([respelt.get(name, name) for name in columns], axis=1)
        if absent := [gene for gene in self.genes if gene not in X.columns]:
            raise MetaframeError(f"The data lacks {len(absent)} of the panel's genes: {listing(absent, most=30)}.")
        if repeated := sorted(set(X.columns[X.columns.duplicated()]) & set(self.genes)):
            raise MetaframeError(f"The data has several columns for {listing(repeated)}.")
        X, notes = X.loc[:, ~X.columns.duplicated()], []
        if pairs := listing(f"{theirs!r} as {ours!r}" for theirs, ours in respelt.items()):
            notes.append(f"Read {pairs}.")
        self._check_repeated_ids(X.columns)
        if self.counted_genes:
            X = self._normalised(X, self.counted_genes)
            notes.append("The counts became log counts per million, as in training.")
        panel = X[self.genes].to_numpy(dtype=np.float64)
        if (blank := X.index[~np.isfinite(panel).any(axis=1) | np.isinf(panel).any(axis=1)]).size:
            raise MetaframeError(f"The panel's values are all missing, or infinite, in the sample(s) {listing(blank)}.")
        if (incomplete := X.index[np.isnan(panel).any(axis=1)]).size:
            notes.append(f"Missing panel values were filled with training medians in: {listing(incomplete)}.")
        notes += self.reference.check(X) if check_scale else []

        table = pd.DataFrame(self.fitted.probabilities(panel), X.index, [f"p({name})" for name in self.classes])
        table.insert(0, "predicted", np.array(self.classes)[self.fitted.predict(panel)])
        table.attrs["notes"] = notes
        return table

    def _check_repeated_ids(self, genes: Iterable[str]) -> None:
        """Only its place tells a repeated id's rows apart, so they must be as in training."""
        places = {gene: place for place, gene in enumerate(genes)}
        copies = Counter(map(stem, places))
        order = [places[gene] for gene in self.reference.genes if gene in places]
        for name in (name for name in map(stem, self.genes) if name in places):
            if copies[name] != (count := self.repeated.get(name, 1)):
                cause = f"occurs {copies[name]} time(s) here and {count} in the training data"
            elif count > 1 and order != sorted(order):
                cause = "is repeated, and the genes are in another order than in training"
            else:
                continue
            raise MetaframeError(
                f"The id {name!r} {cause}, so it is not clear which values are the panel's. "
                "Give the genes as the training data had them."
            )

    def _respellings(self, columns: list[str]) -> dict[str, str]:
        """The model's name for each column that differs from it only in letter case or R's punctuation."""
        ours = list(dict.fromkeys([*self.genes, *self.reference.genes, *(self.counted_genes or [])]))
        if (known := set(ours)) <= set(columns):
            return {}
        pairs = ((columns[at[0]], gene) for gene, at in zip(ours, places_of(ours, columns), strict=True) if at)
        return {
            theirs: gene
            for theirs, gene in pairs
            if theirs not in known and (theirs.casefold() == gene.casefold() or re.fullmatch(r"[\w.]+", theirs))
        }

    def _normalised(self, X: pd.DataFrame, counted: list[str]) -> pd.DataFrame:
        X = X.loc[:, X.columns.isin(counted)]
        if X.shape[1] < DEPTH_SHARE * len(counted):
            raise MetaframeError(
                f"The model was trained on counts of {len(counted):,} genes, normalised for depth. With only "
                f"{X.shape[1]:,} of them a sample's depth is unknown; give the whole count table."
            )
        values = X.to_numpy(dtype=np.float64)
        if (values < 0).any() or (self.reference.whole_numbers and np.mean(values[values > 0] % 1 == 0) < 0.25):
            raise MetaframeError("The model was trained on raw counts, and these values are on another scale.")
        return pd.DataFrame(log_cpm(values), index=X.index, columns=X.columns)


def _storable(table: dict[str, Any]) -> dict[str, Any]:
    """The classifier without Python objects. A plain scikit-learn one becomes its name and parameters."""
    table = {key: value for key, value in table.items() if key not in ("cv", "scoring") or isinstance(value, int | str)}
    if not isinstance(given := table.get("classifier", ""), str) and type(given).__module__.startswith("sklearn."):
        defaults = {name: each.default for name, each in inspect.signature(type(given)).parameters.items()}
        changed = {
            name: value for name, value in given.get_params(False).items() if repr(value) != repr(defaults[name])
        }
        table |= {"classifier": type(given).__name__, "params": changed | table["params"]}
    try:
        json.dumps(table, allow_nan=False)
        if not any(
            isinstance(v, dict) and any(not isinstance(k, str) for k in v) for v in table.get("params", {}).values()
        ):
            return table
    except (TypeError, ValueError):
        pass
    warnings.warn(f"{given!r} cannot be stored without pickle, so the saved model will not predict.", stacklevel=5)
    return {"use": table["use"], "unsaved": repr(given or table)}
