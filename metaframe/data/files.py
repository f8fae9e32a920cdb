"""Opening files, packed or not, in any usual encoding."""

import io
import zipfile
from pathlib import Path
from typing import IO, TextIO

import attrs
import numpy as np
from charset_normalizer import from_bytes
from xopen import xopen

from metaframe.data import limits
from metaframe.errors import MetaframeError, listing

_ENCODINGS = {"utf_8": "utf_8_sig", "utf_16": "utf_16", "cp1252": "cp1252"}
_CHUNK = 1 << 20
_GLIMPSE = 1 << 12


def open_bytes(path: Path) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        return xopen(path, "rb", threads=0)
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise MetaframeError(f"it holds {len(names)} files ({listing(names)}). Unpack it, and give one of them.")
        return archive.open(names[0])


@attrs.frozen
class TextFile:
    """A text file that is known to be within the limits."""

    path: Path
    encoding: str
    most_lines: int
    ending: bytes
    """The last bytes, without zeros, by which some formats show that they are whole."""

    @classmethod
    def measure(cls, path: Path) -> "TextFile":
        """Pass over the bytes without keeping them, which takes far less time than parsing."""
        size = lines = line_length = 0
        cells = 0.0
        not_ascii = ending = b""
        with open_bytes(path) as stream:
            while chunk := stream.read(_CHUNK):
                if not not_ascii and not chunk.isascii():
                    # Finish the line, so that no letter is cut in two; UTF-16 has two bytes to each.
                    chunk += stream.readline(limits.LINE_BYTES)
                    chunk = not_ascii = chunk + stream.read(len(chunk) % 2 * chunk.startswith(b"\xff\xfe"))
                ending = (ending + chunk[-_GLIMPSE:])[-_GLIMPSE:]
                size += len(chunk)
                lines += count_line_ends(chunk)
                last_end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r"))
                line_length = len(chunk) - last_end + (line_length if last_end < 0 else 0)
                glimpse = chunk[:_GLIMPSE]
                cells += max(map(glimpse.count, b"\t,; ")) * len(chunk) / len(glimpse)
                limits.check(size, limits.FILE_BYTES, "bytes")
                limits.check(lines, limits.SIDE, "rows")
                limits.check(line_length, limits.LINE_BYTES, "bytes in a line")
                limits.check(0.9 * cells, limits.CELLS, "cells")  # An estimate; the parser has the exact count.
        return cls(path, _encoding(not_ascii), lines + 1, ending.replace(b"\0", b""))

    def open(self) -> TextIO:
        return io.TextIOWrapper(open_bytes(self.path), self.encoding)


def count_line_ends(chunk: bytes) -> int:
    feeds = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
    return feeds + chunk.count(b"\r") - chunk.count(b"\r\n") if b"\r" in chunk else feeds


def _encoding(sample: bytes) -> str:
    matches = from_bytes(sample, cp_isolation=list(_ENCODINGS), threshold=1e9, preemptive_behaviour=False)
    # Nearly any bytes are valid Windows text, so the order decides rather than the library's scores.
    possible = {name for match in matches for name in match.could_be_from_charset}
    for name, codec in _ENCODINGS.items():
        if name in possible:
            return codec
    raise MetaframeError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
