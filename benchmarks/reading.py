"""Reading a 500 x 54,675 text table, against the fastest library call that parses it.

Each call runs in a fresh process, for its wall time and its peak memory.
"""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv

from metaframe import read

SAMPLES, GENES = 500, 54_675
REPEATS = 3
TARGET = 0.5
MEMORY_TARGET = 3


def _loadtxt(path: Path) -> object:
    with path.open() as file:
        return np.loadtxt(file, delimiter=",", usecols=range(1, file.readline().count(",") + 1))


LIBRARIES: dict[str, Callable[[Path], object]] = {
    "polars.read_csv": pl.read_csv,
    "pyarrow.csv.read_csv": lambda path: pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(block_size=1 << 25)),
    "pandas.read_csv": lambda path: pd.read_csv(path, index_col=0),
    "numpy.loadtxt": _loadtxt,
}


def _write(folder: Path, samples: int, genes: int) -> dict[str, Path]:
    folder.mkdir()
    values = np.random.default_rng(0).normal(8, 2, (samples, genes)).round(4)
    sample_ids, gene_ids = [f"S{n}" for n in range(samples)], [f"{n}_at" for n in range(genes)]
    pd.DataFrame({"sample": sample_ids, "class": np.resize(["tumor", "normal"], samples)}).to_csv(
        folder / "labels.csv", index=False
    )
    paths = {}
    for way, matrix, ids, header in (
        ("rows", values, sample_ids, gene_ids),
        ("columns", values.T, gene_ids, sample_ids),
    ):
        table = pa.table([pa.array(ids), *np.ascontiguousarray(matrix.T)], names=["id", *header])
        paths[way] = folder / f"{way}.csv"
        pl.from_arrow(table).write_csv(paths[way])
    return paths


def _memory(field: str) -> float:
    """Bytes, from Linux; elsewhere unknown."""
    status = Path("/proc/self/status")
    return 1024 * int(status.read_text().split(field)[1].split()[0]) if status.exists() else float("nan")


def _measure(name: str, small: Path, path: Path, repeats: int) -> tuple[float, float]:
    """The best time, and the peak memory above the interpreter's as a multiple of the matrix's size."""
    call = LIBRARIES.get(name, lambda path: read(path, path.with_name("labels.csv")))
    call(small)
    interpreter = _memory("VmRSS:")
    times, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        call(path)
        times.append(time.perf_counter() - start)
        peaks.append(_memory("VmHWM:"))
    return min(times), (peaks[0] - interpreter) / (8 * SAMPLES * GENES)


def _apart(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@cache
def measurements() -> list[tuple[str, str, float, float, float]]:
    """For each orientation: the fastest library, its time, and `read`'s time and peak memory."""
    results = []
    with TemporaryDirectory() as scratch:
        small = _write(Path(scratch, "small"), 10, 100)
        for way, path in _apart(_write, Path(scratch, "large"), SAMPLES, GENES).items():
            fastest = min(LIBRARIES, key=lambda name: _apart(_measure, name, small[way], path, 1)[0])
            theirs, _ = _apart(_measure, fastest, small[way], path, REPEATS)
            results.append((way, fastest, theirs, *_apart(_measure, "read", small[way], path, REPEATS)))
    return results


def rows() -> Iterable[tuple[str, str, float, float]]:
    """The work, what it is held against, the target, and that call's time over `read`'s."""
    for way, library, theirs, ours, _ in measurements():
        yield f"read {SAMPLES} x {GENES:,} text, samples in {way}", library, TARGET, theirs / ours


if __name__ == "__main__":
    for (work, library, target, ratio), (*_, theirs, ours, peak) in zip(rows(), measurements(), strict=True):
        print(f"{work}: {ours:.2f} s; {library}: {theirs:.2f} s; ratio {ratio:.2f} (target {target} or more)")
        print(f"  peak memory above the interpreter's: {peak:.2f} x the matrix (target under {MEMORY_TARGET})")
