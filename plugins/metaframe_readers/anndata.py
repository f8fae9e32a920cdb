"""AnnData's .h5ad, read with h5py as its on-disk specification lays it out."""

from pathlib import Path
from typing import Any

import numpy as np

from metaframe.arrays import Floats
from metaframe.components import Columns, Reader, Request, Table, component
from metaframe.data import limits
from metaframe.errors import MetaframeError, suggest
from metaframe_readers.hdf5 import open_hdf5


@component("anndata")
class AnnData(Reader):
    """An .h5ad file, dense or sparse. `part` is `raw` or a layer's name; left out, it is X."""

    signature = rb"\x89HDF"
    binary = True

    def read(self, path: Path, request: Request) -> Table:
        from metaframe.data import names

        with open_hdf5(path) as file:
            if not all(name in file and "_index" in file[name].attrs for name in ("obs", "var")):
                raise MetaframeError("it is HDF5, but not AnnData 0.7 or later. Write it again with `write_h5ad`.")
            places = {"X": "X", "raw": "raw/X"} | {name: f"layers/{name}" for name in file.get("layers", ())}
            parts = {name: place for name, place in places.items() if place in file}
            if (part := request.part or "X") not in parts:
                raise MetaframeError(f"it has no matrix {part!r} for --part. {suggest(part, parts)}")
            values = _matrix(file[parts.pop(part)])
            samples, traits = _frame(file["obs"])
            genes, facts = _frame(file["raw/var" if part == "raw" else "var"])
        symbols = [cells for name, cells in facts.items() if names.matches(name, f"{names.SYMBOL}|feature name")]
        return Table(
            values=values,
            genes=genes,
            samples=samples,
            traits=traits,
            symbols=dict(zip(genes, symbols[0], strict=True)) if symbols else {},
            notes=(f"Read the matrix {part!r}; --part can also choose: {', '.join(parts)}.",) if parts else (),
        )


def _matrix(node: Any) -> Floats:
    from scipy import sparse

    layouts = {"csr_matrix": sparse.csr_array, "csc_matrix": sparse.csc_array}
    layout = layouts.get(node.attrs.get("encoding-type"))
    shape = tuple(node.attrs["shape"]) if layout else node.shape
    limits.check_shape(*shape)
    if not layout:
        return np.asarray(node.astype(np.float64)[()])
    limits.check(max(node["data"].size, node["indices"].size, node["indptr"].size), limits.CELLS, "cells")
    matrix = layout((node["data"].astype(np.float64)[()], node["indices"][()], node["indptr"][()]), shape=shape)
    matrix.check_format()  # SciPy trusts the indices when it fills an array.
    return np.asarray(matrix.toarray())


def _frame(group: Any) -> tuple[list[str], Columns]:
    """A data frame's index and columns."""
    columns = {str(name): _texts(group[name]) for name in group.attrs["column-order"]}
    return _texts(group[group.attrs["_index"]]), columns


def _texts(node: Any) -> list[str]:
    from metaframe.data.tables.grid import as_text

    encoding = node.attrs.get("encoding-type", "")
    if encoding == "categorical":
        return _decoded(node["codes"], node["categories"])
    if "categories" in node.attrs:  # As AnnData 0.7 wrote them.
        return _decoded(node, node.file[node.attrs["categories"]])
    if encoding.startswith("nullable"):
        return ["" if masked else text for text, masked in zip(_texts(node["values"]), node["mask"][()], strict=True)]
    limits.check(node.size, limits.SIDE, "rows")
    return [as_text(cell.decode() if isinstance(cell, bytes) else cell) for cell in node[()].tolist()]


def _decoded(codes: Any, categories: Any) -> list[str]:
    limits.check(codes.size, limits.SIDE, "rows")
    names = [*_texts(categories), ""]  # The code of a missing value is -1.
    return [names[code] for code in codes[()]]
