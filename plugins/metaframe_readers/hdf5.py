"""Opening HDF5, for the formats that are built on it."""

from pathlib import Path
from typing import Any

from metaframe.errors import MetaframeError


def open_hdf5(path: Path) -> Any:
    try:
        import h5py
    except ImportError:
        raise MetaframeError("reading it needs the h5py library. Install it with: pip install h5py") from None
    return h5py.File(path, "r")
