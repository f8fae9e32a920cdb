"""A run's folder: claimed by one process at a time, never taken from another run, and checked before it resumes."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from filelock import FileLock, Timeout

from metaframe.data.dataset import Dataset
from metaframe.errors import MetaframeError, RunError, listing
from metaframe.results.files import PARTIAL, as_json, read_json, write_atomically
from metaframe.runs.progress import Store

FORMAT = 1
MANIFEST, LOCK, WORK = "run.json", ".lock", "work"
HOME = Path("metaframe-runs")


@attrs.frozen
class RunFolder:
    path: Path

    @property
    def store(self) -> Store:
        return Store(self.path / WORK)

    def begin(self, request: Mapping[str, Any], inputs: Mapping[str, Any]) -> None:
        """Record what was asked and what it was asked of; or, when resuming, refuse inputs that have changed."""
        if not (self.path / MANIFEST).exists():
            write_atomically(self.path / MANIFEST, as_json({"format": FORMAT, "request": request, "inputs": inputs}))
        elif changes := list(_differences(read_manifest(self.path)["inputs"], inputs, "")):
            raise MetaframeError(
                f"Cannot resume {self.path}, as its inputs have changed: {listing(changes)}. "
                "Put them back, or start a new run."
            )
        _make(self.path / WORK / "checkpoints", exist_ok=True)

    def finish(self) -> None:
        shutil.rmtree(self.path / WORK, ignore_errors=True)


def read_manifest(path: Path) -> dict[str, Any]:
    if not (path / MANIFEST).is_file():
        raise MetaframeError(f"{path} is not a run folder: it has no {MANIFEST}.")
    return read_json(path / MANIFEST, FORMAT)


@contextmanager
def new_run(out: Path | None, name: str) -> Iterator[RunFolder]:
    """`out`, which must be empty, or else the next free folder for `name`. A run refused at once is undone."""
    if out is None:
        stem = "".join(letter if letter.isalnum() else "-" for letter in name)[:80]
        out = next(path for number in count(1) if _make(path := HOME / f"{stem}-{number}", exist_ok=False))
        made = True
    else:
        made = _make(out, exist_ok=False)
    _require_empty(out)
    with open_run(out) as folder:
        _require_empty(out)  # again, as another run may have come and gone before the lock was ours
        try:
            yield folder
        except MetaframeError as error:
            if not isinstance(error, RunError) and not any((out / WORK).glob("*.json")):
                folder.finish()
                for own in (MANIFEST, "recipe.toml", LOCK):
                    (out / own).unlink(missing_ok=True)
                if made and not any(out.iterdir()):
                    out.rmdir()
            raise


@contextmanager
def open_run(path: Path) -> Iterator[RunFolder]:
    lock = FileLock(path / LOCK)  # the system lets go of it when its process dies
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise MetaframeError(f"Another process is working in {path}; wait for it, or stop it first.") from None
    except OSError as error:
        raise RunError(f"Cannot write in {path}: {error.strerror}.") from None
    try:
        for draft in list(path.glob(f".*{PARTIAL}")):
            draft.unlink()
        yield RunFolder(path)
    finally:
        lock.release()


def fingerprint(data: Dataset) -> dict[str, str]:
    """A digest of each aspect of the data, so that a change can be named."""
    texts = {"genes": data.X.columns, "samples": data.X.index, "labels": data.y, "groups": data.groups}
    parts = {key: repr([] if text is None else [str(item) for item in text]).encode() for key, text in texts.items()}
    values = data.X.to_numpy()
    parts["values"] = np.where(np.isnan(values), np.nan, values).tobytes()  # NaN has many bit patterns
    return {key: hashlib.sha256(part).hexdigest()[:20] for key, part in parts.items()}


def _make(path: Path, *, exist_ok: bool) -> bool:
    try:
        path.mkdir(parents=True, exist_ok=exist_ok)
    except FileExistsError:
        return False
    except OSError as error:
        raise RunError(f"Cannot make the folder {path}: {error.strerror}. Choose another with --out.") from None
    return True


def _require_empty(path: Path) -> None:
    if not path.is_dir() or any(entry.name != LOCK and entry.suffix != PARTIAL for entry in path.iterdir()):
        again = f", or continue that run with: metaframe resume {path}" if (path / WORK).is_dir() else "."
        raise MetaframeError(f"{path} exists and is not an empty folder. Give --out a new one{again}")


def _differences(old: Any, new: Any, place: str) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{place} > {key}" if place else key)
    elif old != new:
        brief = len(f"{old}{new}") < 40
        yield f"{place} (was {old}, is {new})" if brief else place
