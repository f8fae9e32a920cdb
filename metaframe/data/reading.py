"""Read a table with one row a sample."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from metaframe.data.dataset import Dataset


def read(path: Any, labels: Any = None, target: str | None = None, *, groups: str | None = None) -> Dataset:
    if str(path) == "demo" and not Path(path).exists():
        from metaframe.data.simulate import demo

        return demo()
    table = pd.read_csv(path, index_col=0).rename(index=str)
    y = table.pop(target or "class").astype(str)
    grouped = table.pop(groups).astype(str) if groups else None
    return Dataset(pd.DataFrame(table.to_numpy(float), table.index, table.columns), y, grouped, name=Path(path).name)


def read_samples(path: Any, genes: Iterable[str], **options: Any) -> Dataset:
    table = pd.read_csv(path, index_col=0).rename(index=str).select_dtypes("number")
    return Dataset(table.astype(float), None, name=Path(path).name)
