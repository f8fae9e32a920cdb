"""From the tables that Python callers pass to a dataset."""

from os import PathLike
from typing import Any

import attrs
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from metaframe.data.dataset import Dataset
from metaframe.data.impostors import label_copies, row_numbers
from metaframe.errors import MetaframeError, listing


def as_dataset(X: Any, y: Any = None, groups: Any = None) -> Dataset:
    """From a Dataset, or from anything that scikit-learn takes. Labelled pandas inputs are matched by sample."""
    if isinstance(X, Dataset):
        data = X
    elif isinstance(X, str | PathLike):
        raise MetaframeError(f"Read the file first: metaframe.read({str(X)!r}).")
    else:
        values = check_array(X, accept_sparse=True, dtype=np.float64, ensure_all_finite="allow-nan")
        values = values.toarray() if sparse.issparse(values) else values
        genes = gene_names(X, values.shape[1])
        if len(set(genes)) < len(genes):
            raise MetaframeError("Gene names repeat; give each column its own name.")
        data = Dataset(
            pd.DataFrame(values, index=X.index if isinstance(X, pd.DataFrame) else None, columns=genes), None
        )
    has_ids = isinstance(X, Dataset | pd.DataFrame)
    columns = {"y": y, "groups": groups}
    given = {key: _column(key, value, data.X.index, has_ids) for key, value in columns.items() if value is not None}
    if groups is not None:
        given["subjects"] = given["groups"].map(str, na_action="ignore").astype(object).fillna("")
    if y is not None and hasattr(X, "columns"):
        _refuse_impostors(data.X, given["y"])
    return attrs.evolve(data, **given)


def gene_names(X: Any, count: int) -> list[str]:
    """The table's own, or else scikit-learn's for an array."""
    return [str(gene) for gene in getattr(X, "columns", (f"x{n}" for n in range(count)))]


def _refuse_impostors(X: pd.DataFrame, y: pd.Series) -> None:
    values = X.to_numpy()
    found = label_copies(values, np.array([str(label) for label in y])) + row_numbers(values, list(X.columns))
    if found:
        raise MetaframeError(
            "X holds the label in numbers, or row numbers, which would give a false result: "
            f"{listing(X.columns[found])}. Drop that; if it is a gene after all, pass X as an array."
        )


def _column(name: str, values: Any, samples: pd.Index, has_ids: bool) -> pd.Series:
    if len(values) != len(samples):
        raise MetaframeError(f"There are {len(samples)} samples, but {name} has {len(values)} entries.")
    if isinstance(values, pd.DataFrame):
        values = values.squeeze(axis=1)
    if not isinstance(values, pd.Series) or not has_ids:
        return pd.Series(np.ravel(values), index=samples)
    if any(ids.equals(pd.RangeIndex(len(ids))) for ids in (samples, values.index)):
        if not samples.equals(values.index) and samples.symmetric_difference(values.index).empty:
            raise MetaframeError(
                f"X and {name} have the same row numbers in different orders. To match them by number pass "
                f"{name}.loc[X.index], and by position {name}.to_numpy()."
            )
        return pd.Series(np.ravel(values), index=samples)
    if not samples.equals(values.index) and (unmatched := samples.symmetric_difference(values.index)).size:
        raise MetaframeError(f"X and {name} are matched by sample id, and only one of them has: {listing(unmatched)}.")
    return values.reindex(samples)
