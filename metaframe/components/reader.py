"""The contract of a file format: what a reader is asked, and what it hands back."""

import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import attrs

from metaframe.arrays import Floats
from metaframe.components.declare import Component

Columns = dict[str, list[str]]
"""Named columns of text, of one length. An empty cell is an empty string."""


@attrs.frozen(kw_only=True)
class Request:
    """The user's options, and what is known beforehand that helps to tell samples from genes."""

    samples_in: str | None = None
    id_column: str | None = None
    part: str | None = None
    """Which table of a file that holds several."""
    decimal: str | None = None
    traits: tuple[str, ...] = ()
    """Names of rows or columns that describe the samples, and so are no genes."""
    drop: tuple[str, ...] = ()
    known_genes: frozenset[str] = frozenset()
    known_samples: frozenset[str] = frozenset()
    """The cells that occur once in a column of the label file, among which are the sample ids."""
    label_count: int | None = None
    """The length of a label file that has no ids."""


@attrs.frozen(kw_only=True, eq=False)
class Table:
    """A file's values as written. Ids may repeat; the framework makes them distinct."""

    values: Floats
    """(samples, genes), with NaN where a value is missing."""
    genes: list[str]
    samples: list[str] | None = None
    """None when the file has no sample ids."""
    traits: Columns = attrs.field(factory=dict)
    """What else the file says of each sample. The labels and groups are among these."""
    target: str | None = None
    """The trait that the format declares to be the class."""
    symbols: dict[str, str] = attrs.field(factory=dict)
    notes: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """Names in the request's `drop` that the reader has left out already. The framework drops the others."""


class Reader(Component, ABC):
    """Reads one file format. The framework puts the file's name before the message of any error."""

    kind: ClassVar[str] = "reader"
    signature: ClassVar[bytes]
    """A regular expression that matches at the start of such a file."""
    binary: ClassVar[bool] = False
    """Whether the file must be unpacked before it can be read."""
    last_resort: ClassVar[bool] = False
    """Whether to ask this reader only when no other claims the file."""

    def claims(self, path: Path, head: bytes) -> bool:
        """`head` is the start of the file, unpacked, without zero bytes or a byte-order mark."""
        return re.match(self.signature, head) is not None

    @abstractmethod
    def read(self, path: Path, request: Request) -> Table:
        """The file as expression values."""

    def columns(self, path: Path) -> Columns:
        """The file as a sample sheet or an annotation table."""
        table = self.read(path, Request())
        return ({"sample": table.samples} if table.samples else {}) | table.traits
