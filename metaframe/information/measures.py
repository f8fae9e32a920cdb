"""Neighbourhood entropy and its relatives, in nats: equations 6, 7, 8 and 12 of doi 10.3233/JIFS-161887.

`R` and `S` are sets of genes: tables of samples × genes, or flat lists for one gene. Two samples are neighbours when
they differ by at most `delta` in every gene of the set, after each gene is spread over 0 to 1 (unless `scale=False`).
With `labels=True`, `S` holds class labels, and a sample's neighbours are its class.
"""

from typing import Any

from metaframe.arrays import Floats
from metaframe.errors import MetaframeError
from metaframe.information.inputs import class_codes, number, table
from metaframe.information.neighbourhoods import Neighbourhoods, informations, redundancy
from metaframe.kernels.bits import Bits, class_members


def neighbourhood_entropy(R: Any, *, delta: float = 0.15, scale: bool = True) -> float:
    """NH(R): the mean of -log(the share of samples within `delta` of a sample in every gene of `R`)."""
    sets = _neighbours(R, "R", delta, scale)[None]
    return float(informations(sets, sets)[1].item())


def neighbourhood_joint_entropy(
    R: Any, S: Any, *, delta: float = 0.15, scale: bool = True, labels: bool = False
) -> float:
    """NH(R, S): the neighbourhood entropy of two sets of genes together. With `labels`, `S` is the class."""
    return float(_mutual_and_joint(R, S, delta, scale, labels)[1].item())


def neighbourhood_mutual_information(
    R: Any, S: Any, *, delta: float = 0.15, scale: bool = True, labels: bool = False
) -> float:
    """NMI(R; S) = NH(R) + NH(S) - NH(R, S), which can fall below 0. With `labels`, `S` is the class."""
    return float(_mutual_and_joint(R, S, delta, scale, labels)[0].item())


def neighbourhood_redundancy(R: Any, S: Any, *, delta: float = 0.15, scale: bool = True, labels: bool = False) -> float:
    """NR(R; S) = NMI(R; S) / NH(R, S), or 0 where NH(R, S) is 0. With `labels`, `S` is the class."""
    return float(redundancy(*_mutual_and_joint(R, S, delta, scale, labels)).item())


def _neighbours(genes: Any, name: str, delta: float, scale: bool) -> Bits:
    return Neighbourhoods.of(table(genes, name, column=True), number("delta", delta), scale=scale).joint()


def _mutual_and_joint(R: Any, S: Any, delta: float, scale: bool, labels: bool) -> tuple[Floats, Floats]:
    sets = _neighbours(R, "R", delta, scale)
    if labels:
        codes = class_codes(S, len(sets), "S")
        others = class_members(codes)[codes]
    else:
        others = _neighbours(S, "S", delta, scale)
    if len(others) != len(sets):
        raise MetaframeError(f"R has {len(sets):,} samples and S has {len(others):,}; give both the same samples.")
    return informations(sets[None], others[None])
