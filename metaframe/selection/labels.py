"""Turns users' labels and groups into codes, and refuses those that no panel can be learnt from."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import type_of_target

from metaframe.arrays import Array, Ints
from metaframe.errors import MetaframeError, listing

CONTINUOUS = (
    "Unknown label type: continuous. The target holds measurements, and metaframe tells classes apart; "
    "cut it into classes first."
)


def encode_labels(y: Array) -> tuple[Array, Ints]:
    """The sorted classes, and each sample's position among them."""
    if missing := int(pd.isna(y).sum()):
        raise MetaframeError(f"{missing} sample(s) have no label; leave them out.")
    if type_of_target(y, input_name="y", raise_unknown=True) == "continuous":
        raise MetaframeError(CONTINUOUS)
    classes, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    if len(classes) < 2:
        raise MetaframeError(f"The data has only one class, {str(classes[0])!r}; at least two are needed.")
    if (lone := classes[sizes < 2]).size:
        if lone.size > 10 and pd.to_numeric(pd.Series(classes), errors="coerce").notna().all():
            raise MetaframeError(CONTINUOUS)
        raise MetaframeError(
            f"A class with 1 sample cannot be both learnt and tested: {listing(repr(str(name)) for name in lone)}. "
            "Leave it out or merge it; on the command line, name the classes to keep with --class NAME or NAME=NEW."
        )
    return classes, codes.astype(np.int64)


def encode_groups(groups: Any, samples: int) -> Ints | None:
    if groups is None:
        return None
    codes: Ints = pd.factorize(np.asarray(groups).ravel(), sort=True)[0].astype(np.int64)
    if len(codes) != samples:
        raise MetaframeError(f"There are {samples} samples, but groups has {len(codes)} entries.")
    if missing := int((codes < 0).sum()):
        raise MetaframeError(f"{missing} sample(s) have no group; give each a group, if need be its own.")
    return codes
