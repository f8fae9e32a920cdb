"""A data set as the arrays that folds are cut from."""

from typing import Any, Literal

import attrs
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.utils import check_array

from metaframe.arrays import Floats, Ints
from metaframe.data.copies import near_copies
from metaframe.data.counts import log_cpm, looks_like_counts
from metaframe.data.dataset import Dataset
from metaframe.errors import MetaframeError, listing
from metaframe.scoring.folds import units_per_class
from metaframe.selection.labels import encode_groups, encode_labels
from metaframe.selection.notes import empty_gene_notes

Counts = Literal["auto", "yes", "no"]


@attrs.frozen(kw_only=True, eq=False)
class Study:
    X: Floats
    y: Ints
    groups: Ints | None
    classes: list[str]
    genes: list[str]
    samples: list[str]
    counted: bool
    """Whether raw counts were normalised; each sample is treated alone, so nothing leaks between folds."""
    notes: list[str]


def as_dataset(X: Any, y: Any = None, groups: Any = None) -> Dataset:
    """From a Dataset, or from anything that scikit-learn takes. Labelled pandas inputs are matched by sample."""
    if isinstance(X, Dataset):
        data = X
    else:
        values = check_array(X, accept_sparse=True, dtype=np.float64, ensure_all_finite="allow-nan")
        values = values.toarray() if sparse.issparse(values) else values
        genes = [str(gene) for gene in getattr(X, "columns", (f"x{n}" for n in range(values.shape[1])))]
        if len(set(genes)) < len(genes):
            raise MetaframeError("Gene names repeat; give each column its own name.")
        data = Dataset(
            pd.DataFrame(values, index=X.index if isinstance(X, pd.DataFrame) else None, columns=genes), None
        )
    given = {
        key: _column(key, value, data.X.index) for key, value in {"y": y, "groups": groups}.items() if value is not None
    }
    return attrs.evolve(data, **given)


def _column(name: str, values: Any, samples: pd.Index) -> pd.Series:
    if len(values) != len(samples):
        raise MetaframeError(f"There are {len(samples)} samples, but {name} has {len(values)} entries.")
    named = isinstance(values, pd.Series) and not isinstance(samples, pd.RangeIndex) and samples.is_unique
    return values[samples] if named and samples.isin(values.index).all() else pd.Series(np.ravel(values), index=samples)


def make_study(data: Dataset, *, counts: Counts = "auto", join_copies: bool = True) -> Study:
    if data.y is None:
        raise MetaframeError("Labels are needed: pass y.")
    X = np.ascontiguousarray(data.X.to_numpy(dtype=np.float64))
    genes, samples = [str(gene) for gene in data.X.columns], [str(sample) for sample in data.X.index]
    classes, y = encode_labels(np.array(data.y.tolist(), dtype=object if data.y.hasnans else None))
    groups, notes = encode_groups(data.groups, len(X)), [*data.notes, *empty_gene_notes(X, genes)]
    if counted := counts == "yes" or (counts == "auto" and looks_like_counts(X)):
        if (X < 0).any():
            raise MetaframeError("Counts cannot be negative, so these values are not raw counts.")
        X = log_cpm(X)
        notes.append("The values were taken for raw counts and became log counts per million (--counts no stops this).")
    if join_copies and (copies := near_copies(X)):
        groups = _joined(groups, copies, len(X))
        names = listing((" = ".join(samples[row] for row in rows) for rows in copies), most=5)
        notes.append(f"Near copies of a sample were kept together in every fold: {names}.")
    if (lone := classes[units_per_class(y, groups) < 2]).size:
        raise MetaframeError(
            f"All samples of the class {listing(repr(str(name)) for name in lone)} belong to one group or are near "
            "copies of one sample, so that class cannot be both learnt and tested."
        )
    names_ = [str(name) for name in classes]
    return Study(X=X, y=y, groups=groups, classes=names_, genes=genes, samples=samples, counted=counted, notes=notes)


def _joined(groups: Ints | None, copies: list[list[int]], samples: int) -> Ints:
    """Groups merged wherever they share near copies."""
    groups = np.arange(samples) if groups is None else groups
    links = np.array([(groups[rows[0]], groups[row]) for rows in copies for row in rows])
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(samples, samples))
    joined: Ints = connected_components(graph, directed=False)[1][groups].astype(np.int64)
    return joined
