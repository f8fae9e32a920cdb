"""What the benchmarks share: the real studies, and Markdown tables."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from metaframe import read
from metaframe.data.dataset import Dataset

SHARED = Path(os.environ.get("METAFRAME_SHARED", Path(__file__).parents[2] / "shared"))


@cache
def study(name: str) -> Dataset:
    return read(SHARED / "data" / f"{name}.csv.gz")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Row by row, as a long benchmark goes."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
