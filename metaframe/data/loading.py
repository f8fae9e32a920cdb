"""Hands a file to the reader that claims it, and turns whatever goes wrong into one clear message."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import numpy as np

from metaframe.components import Columns, Reader, Request, Table
from metaframe.data.files import open_bytes
from metaframe.errors import MetaframeError, listing, suggest
from metaframe.registry import registry

_HEAD = 1 << 16


def load_table(path: Path, request: Request) -> Table:
    with naming(path), reading():
        table = _reader(path).read(path, request)
        if not table.values.size:
            raise MetaframeError("it holds no values.")
        if (infinite := np.isinf(table.values)).any():
            row, column = np.unravel_index(infinite.argmax(), infinite.shape)
            raise MetaframeError(
                f"sample {table.samples[row] if table.samples else row + 1}, gene {table.genes[column]} is infinite. "
                "Write a finite number or a missing value; the log of zero is the usual cause."
            )
        return table


def load_columns(path: Path) -> Columns:
    with naming(path), reading():
        columns = {name: cells for name, cells in _reader(path).columns(path).items() if any(cells)}
        if not columns:
            raise MetaframeError("it has no rows below its header.")
        return columns


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file's name before the message of a user's mistake."""
    try:
        yield
    except MetaframeError as error:
        error.args = (f"{source}: {error}",)
        raise


@contextmanager
def reading() -> Iterator[None]:
    """Parsing libraries raise errors of every type on a damaged file."""
    try:
        yield
    except MetaframeError:
        raise
    except MemoryError:
        raise MetaframeError("there is not enough memory to read it. Each value takes 8 bytes.") from None
    except PermissionError:
        raise MetaframeError("you have no permission to read it.") from None
    except UnicodeError as error:
        raise MetaframeError(f"its text is damaged or mixes encodings ({error}). Save it as UTF-8.") from None
    except Exception as error:
        raise MetaframeError(
            f"it is damaged, cut short or not what it seems ({type(error).__name__}: {error}). Get or save it again."
        ) from error


def as_ascii(head: bytes) -> bytes:
    """A file's first bytes without a byte-order mark or UTF-16's zeros, as readers' signatures expect them."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")


def _reader(path: Path) -> Reader:
    if not path.exists():
        beside = [other.name for other in path.parent.glob("*") if other.is_file()]
        raise MetaframeError(f"there is no such file. {suggest(path.name, beside) if beside else 'Check the folder.'}")
    if not path.is_file():
        raise MetaframeError("it is a folder or a pipe. Give a file.")
    with open_bytes(path) as stream, path.open("rb") as file:
        head = stream.read(_HEAD)
        packed = head != file.read(_HEAD)
    if not head:
        raise MetaframeError("it is empty. Get or save it again.")
    # The latest first, so that another package may take over a format.
    readers = [cast(Reader, cls()) for cls in reversed(registry().components["reader"].values())]
    for reader in sorted(readers, key=lambda reader: reader.last_resort):
        if reader.claims(path, as_ascii(head)):
            if reader.binary and packed:
                raise MetaframeError(f"it is a compressed {reader.name} file. Unpack it first.")
            return reader
    known = listing(sorted(reader.name for reader in readers), 30)
    raise MetaframeError(f"it is in no format that can be read ({known}). Export the table as CSV.")
