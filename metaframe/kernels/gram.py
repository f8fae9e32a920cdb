"""Inner products, distances and SVM kernels between samples, a row at a time."""

from typing import Any, NamedTuple

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.kernels.blas import self_products
from metaframe.kernels.jit import inlined, routine, template
from metaframe.kernels.vectors import add_rows, copy, decay, fill

LINEAR, POLYNOMIAL, RADIAL = range(3)
_MOST_CELLS = 1 << 23
"""No table here outgrows this, so memory is not quadratic in the samples."""
WIDE = 32
"""From this many genes, one matrix product is cheaper than rows made on demand."""


class Pairs(NamedTuple):
    """What is known of the pairs of samples."""

    norms: Floats  # Squared.
    products: Floats  # All inner products, for a wide subset of few enough samples.


class Rows(NamedTuple):
    """A cache of the rows of a kernel matrix."""

    pairs: Pairs
    diagonal: Floats
    cells: Floats
    owners: Ints  # Whose row each row of cells holds.
    shape: Floats  # The kernel's kind, gamma, degree and constant.


@template
def new_pairs(samples: int, most_genes: int, precision: Any) -> Pairs:
    whole = most_genes >= WIDE and samples * samples <= _MOST_CELLS
    return Pairs(np.empty(samples), np.empty((samples if whole else 0, samples), precision))


@template
def new_rows(samples: int, most_genes: int) -> Rows:
    slots = 1  # A power of two, so that a mask finds a sample's slot.
    while slots < samples and 2 * slots * samples <= _MOST_CELLS:
        slots *= 2
    cells = np.empty((slots if slots < samples else samples, samples))
    pairs = new_pairs(samples, most_genes, np.float64)
    return Rows(pairs, np.empty(samples), cells, np.empty(slots, np.int64), np.empty(4))


@inlined
def _is_whole(pairs: Pairs, x: Floats) -> bool:
    return len(x) >= WIDE and len(pairs.products) > 0


@routine
def measure_pairs(pairs: Pairs, x: Floats) -> None:
    """Call this whenever x, (genes, samples), has changed."""
    norms, products, samples = pairs.norms, pairs.products, x.shape[1]
    if _is_whole(pairs, x):
        self_products(x, False, products)
        for block in range(0, samples, 16):  # Mirrored in strips, to stay in the cache.
            for j in range(samples):
                for i in range(block, block + 16 if block + 16 < j else j):
                    products[i, j] = products[j, i]
        for i in range(samples):
            norms[i] = products[i, i]
    else:
        squared_norms(x, norms)


@inlined
def squared_norms(x: Floats, norms: Floats) -> None:
    fill(norms, 0.0)
    for gene in range(len(x)):
        for i in range(len(norms)):
            norms[i] += x[gene, i] * x[gene, i]


@routine
def squared_distances(pairs: Pairs, x: Floats, sample: int, out: Floats) -> None:
    if _is_whole(pairs, x):
        own = pairs.norms[sample]
        for i in range(len(out)):
            distance = own + pairs.norms[i] - 2 * pairs.products[sample, i]
            out[i] = distance if distance > 0 else 0.0
    else:
        fill(out, 0.0)
        for gene in range(len(x) % 4):
            own = x[gene, sample]
            for i in range(len(out)):
                out[i] += (x[gene, i] - own) * (x[gene, i] - own)
        for gene in range(len(x) % 4, len(x), 4):
            p, q, r, s = x[gene, sample], x[gene + 1, sample], x[gene + 2, sample], x[gene + 3, sample]
            for i in range(len(out)):
                a, b, c, d = x[gene, i] - p, x[gene + 1, i] - q, x[gene + 2, i] - r, x[gene + 3, i] - s
                out[i] += a * a + b * b + c * c + d * d


@routine
def set_kernel(rows: Rows, kind: int, gamma: float, degree: int, constant: float) -> float:
    """Forget the cached rows. Gives the kernel's trace."""
    rows.shape[0], rows.shape[1], rows.shape[2], rows.shape[3] = kind, gamma, degree, constant
    for slot in range(len(rows.owners)):
        rows.owners[slot] = -1
    for i in range(len(rows.diagonal)):
        rows.diagonal[i] = 0.0 if kind == RADIAL else rows.pairs.norms[i]
    _transform(rows.shape, rows.diagonal)
    trace = 0.0
    for i in range(len(rows.diagonal)):
        trace += rows.diagonal[i]
    return trace


@inlined
def fetch(rows: Rows, x: Floats, sample: int) -> int:
    """Which row of the cells holds the sample's, until the next is fetched."""
    slot = sample & (len(rows.owners) - 1)
    if rows.owners[slot] != sample:
        rows.owners[slot] = sample
        _compute_row(rows.pairs, rows.shape, x, sample, rows.cells[slot])
    return slot


@routine
def _compute_row(pairs: Pairs, shape: Floats, x: Floats, sample: int, out: Floats) -> None:
    if shape[0] == RADIAL:
        squared_distances(pairs, x, sample, out)
    elif _is_whole(pairs, x):
        copy(out, pairs.products[sample])
    else:
        fill(out, 0.0)
        add_rows(out, x[:, sample], x, 0)
    _transform(shape, out)


@routine
def _transform(shape: Floats, row: Floats) -> None:
    """From squared distances or inner products to kernel values."""
    kind, gamma, degree, constant = shape[0], shape[1], shape[2], shape[3]
    if kind == RADIAL:
        for i in range(len(row)):
            row[i] = decay(gamma * row[i])
    elif kind == POLYNOMIAL:
        odd, twice, four_times = int(degree) & 1, int(degree) & 2, int(degree) & 4
        for i in range(len(row)):
            base = gamma * row[i] + constant
            square = base * base
            row[i] = (base if odd else 1.0) * (square if twice else 1.0) * (square * square if four_times else 1.0)
