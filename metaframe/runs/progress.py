"""Finished tasks and checkpoints on disk. A damaged file is ignored, and costs only the work that it held."""

import hashlib
import io
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from metaframe.components import Control
from metaframe.components.control import State
from metaframe.errors import MetaframeError
from metaframe.results.files import read_json, write_atomically

FORMAT = 1
CHECKPOINT_SECONDS = 5.0
WORK_PER_SAVE = 50  # at least this much searching for each second of saving


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, task: str) -> Any:
        """The task's answer, or None."""
        try:
            kept = read_json(self.folder / f"{_stem(task)}.json", FORMAT)
        except MetaframeError:
            return None
        return kept["answer"] if kept.get("checksum") == _checksum(kept.get("answer")) else None

    def save(self, task: str, answer: Any) -> None:
        kept = {"format": FORMAT, "task": task, "checksum": _checksum(answer), "answer": answer}
        write_atomically(self.folder / f"{_stem(task)}.json", json.dumps(kept), durable=False)
        for checkpoint in (self.folder / "checkpoints").glob(f"{_stem(task)}-*"):
            checkpoint.unlink()

    def control(self, task: str, run: Control) -> Control:
        return Checkpoints(self.folder / "checkpoints" / _stem(task), run)


class Checkpoints(Control):
    """One task's control: it stops with the run, and keeps the state of each search that has taken long enough."""

    def __init__(self, prefix: Path, run: Control) -> None:
        self._prefix, self._run, self._cost = prefix, run, 0.0
        self._unsaved_since: dict[tuple[int, ...], float] = {}

    @property
    def threads(self) -> int:  # type: ignore[override]
        return self._run.threads

    def should_stop(self) -> bool:
        return self._run.should_stop()

    def restore(self, key: tuple[int, ...]) -> State | None:
        if self.should_stop():  # a search begun now may have an unfinished pool, which no saved state matches
            return None
        self._unsaved_since[key] = time.perf_counter()
        try:
            with np.load(io.BytesIO(self._path(key).read_bytes()), allow_pickle=False) as archive:
                state = dict(archive)
            return state if state.pop("format") == FORMAT and state.pop("arrays") == len(state) else None
        except Exception:  # damage shows as any of many errors, from zipfile, zlib and NumPy
            return None

    def checkpoint(self, key: tuple[int, ...], state: Callable[[], State], *, last: bool = False) -> None:
        if key not in self._unsaved_since:
            return
        began = time.perf_counter()
        due = max(CHECKPOINT_SECONDS / (10 if last else 1), WORK_PER_SAVE * self._cost)
        if began - self._unsaved_since[key] >= due or (last and self.should_stop()):
            buffer, arrays = io.BytesIO(), state()
            np.savez(buffer, format=FORMAT, arrays=len(arrays), **arrays)  # type: ignore[arg-type]
            write_atomically(self._path(key), buffer.getvalue(), durable=False)
            self._unsaved_since[key] = time.perf_counter()
            self._cost = self._unsaved_since[key] - began

    def _path(self, key: tuple[int, ...]) -> Path:
        return self._prefix.with_name("-".join([self._prefix.name, *map(str, key)]) + ".npz")


def _stem(task: str) -> str:
    return _checksum(task)[:16]  # task names hold users' text, which may not suit a file name


def _checksum(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
