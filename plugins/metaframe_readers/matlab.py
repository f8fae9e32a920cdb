"""MATLAB's .mat: a matrix, and vectors of labels or names that fit its sides."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from metaframe.arrays import Array
from metaframe.components import Reader, Request, Table, component
from metaframe.data import limits
from metaframe.errors import MetaframeError, listing, suggest
from metaframe_readers.hdf5 import open_hdf5

_LABELS = ("y", "gnd", "class", "classes", "label", "labels", "target")


@component("matlab")
class Matlab(Reader):
    """A .mat file. `part` names the matrix; the labels are a vector such as `Y`."""

    signature = rb"MATLAB \d\.\d MAT-file"
    binary = True

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data.tables.grid import as_text

        variables = _variables(path)
        matrices = [name for name, value in variables.items() if value.ndim == 2 and value.dtype.kind in "biuf"]
        name = _matrix_name([name for name in matrices if min(variables[name].shape) > 1] or matrices, request.part)
        values = np.asarray(variables.pop(name), dtype=np.float64)
        vectors = {
            title: [as_text(np.ravel(cell)[0].item()) if np.size(cell) else "" for cell in value.ravel()]
            for title, value in variables.items()
            if value.size in values.shape and value.size in value.shape and value.dtype.kind in "biufUO"
        }
        asked = {title.lower() for title in request.traits} or _LABELS
        target = next((title for title in vectors if title.lower() in asked), None)
        samples_in = request.samples_in or _orientation(values, len(vectors[target]) if target else None, request)
        values = values if samples_in == "rows" else values.T
        count, width = values.shape

        def ids(length: int, words: tuple[str, ...]) -> list[str] | None:
            fitting = (title for title, cells in vectors.items() if len(cells) == length)
            return next((vectors[title] for title in fitting if any(word in title.lower() for word in words)), None)

        genes = ids(width, ("gene", "probe", "feature"))
        numbered = () if genes else ("There are no gene ids; genes are numbered from gene1.",)
        return Table(
            values=values,
            genes=genes or [f"gene{n + 1}" for n in range(width)],
            samples=ids(count, ("sample",)),
            traits={title: cells for title, cells in vectors.items() if len(cells) == count},
            target=target if not request.traits else None,
            notes=(f"Read the matrix {name!r}, with samples in {samples_in}.", *numbered),
        )


def _variables(path: Path) -> dict[str, Array]:
    from scipy import io, sparse

    with path.open("rb") as file:
        if io.matlab.matfile_version(file)[0] == 2:
            return _hdf5_variables(path)
        _check_sizes([shape for _, shape, _ in io.whosmat(file)])
        found = {name: value for name, value in io.loadmat(file, spmatrix=False).items() if not name.startswith("__")}
    return {name: value.toarray() if sparse.issparse(value) else value for name, value in found.items()}


def _hdf5_variables(path: Path) -> dict[str, Array]:
    """The numeric arrays of a version 7.3 file, which stores them transposed."""
    with open_hdf5(path) as file:
        nodes: dict[str, Any] = {
            name: node
            for name, node in file.items()
            if hasattr(node, "dtype") and node.dtype.kind in "iuf" and node.attrs.get("MATLAB_class") != b"char"
        }
        _check_sizes([node.shape for node in nodes.values()])
        return {name: node[()].T for name, node in nodes.items()}


def _check_sizes(shapes: list[tuple[int, ...]]) -> None:
    limits.check(max((side for shape in shapes for side in shape), default=0), limits.SIDE, "rows or columns")
    limits.check(sum(math.prod(map(int, shape)) for shape in shapes), limits.CELLS, "cells")


def _matrix_name(matrices: list[str], wanted: str | None) -> str:
    if wanted is not None and wanted not in matrices:
        raise MetaframeError(f"it has no matrix {wanted!r}. {suggest(wanted, matrices)}")
    if not matrices:
        raise MetaframeError("it has no matrix of numbers outside a struct or cell. Save the values as X, labels as Y.")
    if wanted is None and len(matrices) > 1 and "X" not in matrices:
        raise MetaframeError(f"it has several matrices. Give --part with one of: {listing(matrices)}.")
    return wanted or ("X" if "X" in matrices else matrices[0])


def _orientation(values: Array, labels: int | None, request: Request) -> str:
    """Samples are in rows, as MATLAB's own learners have them, unless the labels fit only the columns."""
    count = labels or request.label_count
    return "columns" if count == values.shape[1] != values.shape[0] else "rows"
