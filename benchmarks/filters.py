"""The filters' speed over their peers', on one core: python benchmarks/filters.py

Each time is the least processor time of a few runs, without reading files or compiling. Ours includes checking the
input and discretising; praznik is given its states ready made. A peer that cannot be installed gets the ratio nan.
"""

import math
import os
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from peers import PeerUnavailable, conda_environment, pip_environment, run
from threadpoolctl import threadpool_limits

from metaframe import mrmr
from metaframe.arrays import Floats, Ints
from metaframe.components import Problem, Space
from metaframe_neighbourhood import NeighbourhoodFilter

SHARED = Path(os.environ.get("METAFRAME_SHARED", Path(__file__).parents[2] / "shared"))
GENES = 200
DELTA = 0.15

Row = tuple[str, str, float, float]
Timing = tuple[float, list[int]]
"""Seconds, and the genes chosen."""

# Each script takes a file of doubles (a row for each sample, its class last), its rows, the genes to choose and the
# runs to make. It prints the seconds, then the columns that it chose.
PRAZNIK = """
args <- commandArgs(TRUE); numbers <- as.integer(args[-1])
table <- matrix(readBin(args[1], "double", file.size(args[1]) / 8), numbers[1], byrow = TRUE)
z <- scale(table[, -ncol(table)]); y <- factor(table[, ncol(table)])
X <- as.data.frame(lapply(as.data.frame((z > -0.5) + (z > 0.5)), factor))
once <- function() system.time(result <<- praznik::MRMR(X, y, k = numbers[2], threads = 1))[["user.self"]]
cat(min(replicate(numbers[3], once())), result$selection - 1)
"""
MRMRS = """
import sys, time, mrmrs, numpy, polars
samples, count, runs = map(int, sys.argv[2:])
table = numpy.fromfile(sys.argv[1]).reshape(samples, -1)
X = polars.DataFrame({str(place): gene.copy() for place, gene in enumerate(table.T[:-1])})
y, times = polars.Series("class", table[:, -1].astype(int)), []
for _ in range(runs):
    start = time.process_time()
    chosen = mrmrs.mrmr(X, y, count, "classification")
    times.append(time.process_time() - start)
print(min(times), *(feature.name for feature in chosen))
"""


def study(name: str) -> tuple[Floats, Ints]:
    frame = pd.read_csv(SHARED / "data" / f"{name}.csv.gz", index_col=0)
    y = pd.factorize(frame.pop("class"))[0]
    return np.array(frame, dtype=float, order="C"), y


def simulated(samples: int, genes: int) -> tuple[Floats, Ints]:
    """Fifty co-expressed modules, of which five differ between two classes."""
    rng, y = np.random.default_rng(0), np.arange(samples) % 2
    modules = rng.normal(size=(samples, 50)) + np.outer(y, np.arange(50) < 5)
    return rng.normal(size=(samples, genes)) + modules[:, rng.integers(50, size=genes)] * rng.random(genes), y


def timed(work: Callable[[], Ints], runs: int = 5) -> Timing:
    with threadpool_limits(1):
        chosen = work()
        return min(timeit.repeat(work, timer=time.process_time, repeat=runs, number=1)), list(chosen)


def outside(command: list[object], X: Floats, y: Ints) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack((X, y)).tofile(path := Path(folder) / "table")
        seconds, *chosen = run(*command, path, len(y), GENES, 5 if X.size < 10**6 else 2).split()
    return float(seconds), [int(gene) for gene in chosen]


def praznik(X: Floats, y: Ints) -> Timing:
    return outside([conda_environment("praznik", ["r-praznik"]) / "bin" / "Rscript", "-e", PRAZNIK], X, y)


def mrmrs(X: Floats, y: Ints) -> Timing:
    return outside([pip_environment("mrmrs", ["mrmrs", "numpy", "polars"]) / "bin" / "python", "-c", MRMRS], X, y)


def numpy_mrmr(X: Floats, y: Ints) -> Ints:
    """F over mean absolute correlation, at one matrix-vector product a choice."""
    centred = X - X.mean(axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    profiles, members = centred / lengths, np.eye(y.max() + 1)[y]
    explained = ((members.T @ profiles) ** 2 / members.sum(axis=0)[:, None]).sum(axis=0)
    relevance, redundancy = explained / (1 - explained), np.zeros(X.shape[1])
    chosen = [relevance.argmax()]
    while len(chosen) < GENES:
        relevance[chosen[-1]] = -np.inf
        redundancy += np.abs(profiles[:, chosen[-1]] @ profiles)
        chosen.append((relevance / np.maximum(redundancy, 0.001 * len(chosen))).argmax())
    return np.array(chosen)


def numpy_neighbourhood(X: Floats, y: Ints, count: int) -> Ints:
    """The `neighbourhood` filter, with all genes' neighbourhoods in one array and no loop over genes or samples."""
    genes = np.ascontiguousarray(((X - X.min(axis=0)) / np.ptp(X, axis=0)).T)
    near, same = np.abs(genes[:, :, None] - genes[:, None]) <= DELTA * (1 + 1e-9), y[:, None] == y

    def impurity(sets: np.ndarray) -> Floats:
        sizes, alike = (np.einsum("...j->...", s.view(np.uint8)) for s in (sets, sets & same))  # under 256 samples
        return np.log(sizes / alike).sum(axis=-1).round(9)

    ranking = np.argsort(impurity(near), kind="stable")
    near, chosen, joint = near[ranking], [0], near[ranking[0]]
    while len(chosen) < count:
        left = impurity(joint)
        sums = impurity(near & joint) if left else np.zeros(len(near))
        sums[chosen] = np.inf
        if sums.min() < left:
            chosen.append(sums.argmin())
            joint = joint & near[chosen[-1]]
        else:
            chosen.append(np.isfinite(sums).argmax())
            joint = near[chosen[-1]]
    return ranking[chosen]


def compared(work: str, ours: Timing, against: str, theirs: Callable[[], Timing], target: float) -> Row:
    """A row. The times go to standard error, with how many genes both chose, to show that the work was the same."""
    try:
        seconds, chosen = theirs()
    except PeerUnavailable as error:
        print(f"{work}: not measured against {against}, because {error}", file=sys.stderr)
        return work, against, target, math.nan
    both = f"{len(set(chosen) & set(ours[1]))} of {len(chosen)} genes in common"
    print(f"{work}: {ours[0] * 1000:,.1f} ms; {against} {seconds * 1000:,.1f} ms; {both}", file=sys.stderr)
    return work, against, target, seconds / ours[0]


def rows() -> Iterator[Row]:
    """(work, against, target, ratio)"""
    studies = {"colon": study("colon"), "leukemia": study("leukemia"), "1,000 × 20,000": simulated(1000, 20_000)}
    for (name, (X, y)), target in zip(studies.items(), (10, 10, 20), strict=True):
        ours = timed(partial(mrmr, X, y, GENES))
        yield compared(f"mRMR, {GENES} genes, {name}", ours, "praznik", partial(praznik, X, y), target)
    for name, (X, y) in studies.items():
        work = f"mRMR by F over correlation, {GENES} genes, {name}"
        ours = timed(partial(mrmr, X, y, GENES, variant="f-correlation"))
        yield compared(work, ours, "mrmrs", partial(mrmrs, X, y), 20)
        yield compared(work, ours, "NumPy by hand", partial(timed, partial(numpy_mrmr, X, y), 3), 20)
    X, y = studies["leukemia"]
    problem = Problem(X=X, y=y, space=Space(size=X.shape[1], least=50, most=50))
    ours = timed(partial(NeighbourhoodFilter(delta=DELTA).rank, problem, 50))
    theirs = partial(timed, partial(numpy_neighbourhood, X, y, 50), 2)
    yield compared("Neighbourhood mutual information, 50 genes, leukemia", ours, "vectorised NumPy", theirs, 30)


if __name__ == "__main__":
    table = pd.DataFrame(rows(), columns=["work", "against", "target", "ratio"])
    print(table.to_string(index=False, float_format="{:,.1f}".format, na_rep="not measured"))
