"""Laws of readers. All but one need a sample file."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import attrs
import numpy as np
from hypothesis import strategies as st

from metaframe.components import Columns, Reader, Request, Table
from metaframe.data.files import open_bytes
from metaframe.data.loading import as_ascii
from metaframe.errors import MetaframeError
from metaframe.testing.laws.case import Case, require, require_array
from metaframe.testing.strategies import installed


def claimed(reader: Reader, path: Path) -> bool:
    with open_bytes(path) as stream:
        return reader.claims(path, as_ascii(stream.read(2**16)))


def is_for(reader: Reader, path: Path) -> bool:
    ahead = [other() for other in installed(Reader) if reader.last_resort and not other.last_resort]
    return claimed(reader, path) and not any(claimed(other, path) for other in ahead)


@attrs.frozen(kw_only=True)
class NoiseCase:
    part: Reader
    seed: int

    @classmethod
    def drawn(cls, parts: st.SearchStrategy[Any]) -> st.SearchStrategy["NoiseCase"]:
        return st.builds(cls, part=parts, seed=st.integers(0, 2**32 - 1))

    def law_modest(self) -> None:
        """leaves files of other formats to other readers"""
        with TemporaryDirectory() as folder:
            path = Path(folder, "noise")
            path.write_bytes(b"\x02" + np.random.default_rng(self.seed).bytes(1000))
            require(not claimed(self.part, path), "It claims a file of random bytes. Make its `signature` stricter.")


@attrs.frozen(kw_only=True)
class ReaderCase(Case):
    file: Path

    @classmethod
    def drawn(cls, parts: st.SearchStrategy[Any], files: list[Path]) -> st.SearchStrategy["ReaderCase"]:
        return st.builds(cls, part=parts, file=st.sampled_from(files))

    def inputs(self) -> dict[str, Any]:
        return {"content": bytearray(self.file.read_bytes())}

    def watched(self, inputs: dict[str, Any]) -> Any:
        return {"the file": np.array(inputs["content"])}

    def act(self, content: bytearray) -> Table | Columns:
        """Read a copy, so that a reader which writes harms nothing. Some formats hold only labels."""
        reader: Reader = self.part
        with TemporaryDirectory() as folder:
            path = Path(folder, self.file.name)
            path.write_bytes(content)
            try:
                return reader.read(path, Request())
            except MetaframeError:
                return reader.columns(path)
            finally:
                content[:] = path.read_bytes()

    def law_valid(self) -> None:
        """gives a name to each row and column of its values"""
        _require_consistent(self.result())

    def law_cut_short(self) -> None:
        """refuses a file that is cut short, or gives a consistent part of it"""
        content = self.inputs()["content"]
        for eighths in range(1, 8):
            try:
                part = self.act(content[: len(content) * eighths // 8])
            except Exception:  # the framework turns any of them into a message
                continue
            _require_consistent(part)


def _require_consistent(table: Table | Columns) -> None:
    if isinstance(table, Table):
        samples, genes = require_array(table.values, "The values", "f", 2).shape
        require(len(table.genes) == genes, f"It names {len(table.genes)} genes for {genes} columns of values.")
        require(table.target in (None, *table.traits), f"Its target {table.target!r} is none of its traits.")
        columns = table.traits | ({} if table.samples is None else {"samples": table.samples})
        texts = [table.genes, *columns.values()]
    else:
        columns, texts, samples = table, list(table.values()), max(map(len, table.values()), default=0)
    for name, cells in columns.items():
        require(len(cells) == samples, f"{name!r} has {len(cells)} cells for {samples} samples.")
    require(all(isinstance(cell, str) for cells in texts for cell in cells), "Ids and traits must be text.")
