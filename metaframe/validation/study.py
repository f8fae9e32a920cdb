"""A data set as the arrays that folds are cut from."""

from typing import Literal, get_args

import attrs
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.stats import kruskal

from metaframe.arrays import Array, Floats, Ints
from metaframe.data.copies import near_copies
from metaframe.data.counts import log_cpm, looks_like_counts
from metaframe.data.dataset import Dataset
from metaframe.errors import MetaframeError, listing
from metaframe.scoring.folds import units_per_class
from metaframe.selection.labels import encode_groups, encode_labels
from metaframe.selection.notes import empty_gene_notes

Counts = Literal["auto", "yes", "no"]
MANY_GENES = 200
UNEVEN_DEPTH = 1.25


@attrs.frozen(kw_only=True, eq=False)
class Study:
    X: Floats
    y: Ints
    groups: Ints | None
    labels: Array
    """The user's label for each code."""
    classes: list[str]
    genes: list[str]
    samples: list[str]
    counted: bool
    """Whether raw counts were normalised; each sample is treated alone, so nothing leaks between folds."""
    notes: list[str]


def make_study(data: Dataset, *, counts: Counts = "auto", join_copies: bool = True) -> Study:
    if data.y is None:
        raise MetaframeError("Labels are needed: pass y.")
    if counts not in get_args(Counts):
        raise MetaframeError(f'counts must be "auto", "yes" or "no", not {counts!r}.')
    X = np.ascontiguousarray(data.X.to_numpy(dtype=np.float64))
    genes, samples = [str(gene) for gene in data.X.columns], [str(sample) for sample in data.X.index]
    labels, y = encode_labels(np.array(data.y.tolist(), dtype=object if data.y.hasnans else None))
    groups, notes = encode_groups(data.groups, len(X)), [*data.notes, *empty_gene_notes(X, genes)]
    if (lone := labels[units_per_class(y, groups) < 2]).size:
        raise MetaframeError(
            f"All samples of the class {listing(repr(str(name)) for name in lone)} belong to one group, so that class "
            "cannot be both learnt and tested. Leave it out, merge it with another, or, "
            "if they are independent, give --groups none."
        )
    counted = counts == "yes" or (counts == "auto" and looks_like_counts(X))
    if (blank := data.X.index[~(X > 0).any(axis=1) if counted else np.isnan(X).all(axis=1)]).size:
        raise MetaframeError(f"There are no values in the sample(s) {listing(blank)}; leave them out with --drop.")
    if counted:
        if (X < 0).any():
            raise MetaframeError("Counts cannot be negative, so these values are not raw counts.")
        X = log_cpm(X)
        notes.append("The values were taken for raw counts and became log counts per million (--counts no stops this).")
    else:
        notes += _depth_notes(X, y)
    if join_copies:
        groups, copy_notes = _with_copies(near_copies(X), y, groups, samples)
        notes += copy_notes
    classes = [str(label) for label in labels]
    return Study(
        X=X,
        y=y,
        groups=groups,
        labels=labels,
        classes=classes,
        genes=genes,
        samples=samples,
        counted=counted,
        notes=notes,
    )


def _depth_notes(X: Floats, y: Ints) -> list[str]:
    if X.shape[1] < MANY_GENES or (X < 0).any():
        return []
    by_class = [np.nanmean(X[y == code], axis=1) for code in range(y.max() + 1)]
    low, *_, high = sorted(float(np.median(levels)) for levels in by_class)
    if not 0 < UNEVEN_DEPTH * low < high or kruskal(*by_class).pvalue > 0.05:
        return []
    return [
        f"Whole samples are {high / low:.1f} times higher in one class than in another, so the panel may only measure "
        "depth or loading. Normalise the data; for RNA-seq counts, pass --counts yes."
    ]


def _with_copies(
    copies: list[list[int]], y: Ints, groups: Ints | None, samples: list[str]
) -> tuple[Ints | None, list[str]]:
    """Groups that keep near copies together, unless that would leave a class with nothing to hold out."""
    if not copies:
        return groups, []
    lone = units_per_class(y, _joined(groups, copies, len(y))) < 2
    together, apart = ([rows for rows in copies if lone[y[rows]].any() == is_lone] for is_lone in (False, True))
    notes = [
        f"{sentence}: {listing((' = '.join(samples[row] for row in rows) for rows in sets), most=5)}."
        for sentence, sets in (
            ("Near copies of a sample were kept together in every fold", together),
            (
                "Some classes are replicates of one sample, so their held-out figures speak only of more replicates",
                apart,
            ),
        )
        if sets
    ]
    return _joined(groups, together, len(y)) if together else groups, notes


def _joined(groups: Ints | None, copies: list[list[int]], samples: int) -> Ints:
    """Groups merged wherever they share near copies."""
    groups = np.arange(samples) if groups is None else groups
    links = np.array([(groups[rows[0]], groups[row]) for rows in copies for row in rows])
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(samples, samples))
    joined: Ints = connected_components(graph, directed=False)[1][groups].astype(np.int64)
    return joined
