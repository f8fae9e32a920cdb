"""Turns a block of cells into numbers, and sets the text aside."""

from collections.abc import Iterable

import attrs
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metaframe.arrays import Array, Floats, Ints

NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
MISSING = ["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing", "?", ".", "-", "--"]
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


@attrs.frozen(eq=False)
class Cells:
    """Cells that stay where they lie in UTF-8 text. Arrow sees a string for each, and one for each gap between."""

    text: bytes
    edges: Array
    """int32: the first cell's start and end, the second's start and end, and so on."""

    @classmethod
    def ending_at(cls, text: bytes, separators: Ints) -> "Cells":
        edges = np.zeros(2 * len(separators) + 1, dtype=np.int32)
        edges[1::2] = separators
        edges[2::2] = edges[1::2] + 1
        return cls(text, edges)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Cells":
        encoded = [text.encode() for text in texts]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls.ending_at(b" ".join(encoded) + b" ", np.cumsum(lengths + 1) - 1)

    def texts(self, places: Ints) -> pa.Array:
        return pc.utf8_trim_whitespace(self._strings(None).take(2 * places))

    def seem_numbers(self) -> Array:
        """Which begin and end as a number does. This spares nearly all of them a regular expression."""
        letters, starts, ends = np.frombuffer(self.text, np.uint8), self.edges[:-1:2], self.edges[1::2]
        # Bytes wrap below zero, so each difference tests a range: from - to 9, and from 0 to 9.
        seem: Array = (letters.take(starts) - ord("-") < 13) & (letters.take(ends - 1) - ord("0") < 10)
        return seem

    def numbers(self, chosen: Array) -> Floats:
        """The chosen cells' values. The other places hold anything."""
        valid = np.packbits(chosen.astype("<u2").view(np.uint8), bitorder="little")  # Every other bit.
        cast = self._strings(pa.py_buffer(valid)).cast(pa.float64())
        return np.frombuffer(cast.buffers()[1], np.float64, len(cast))[::2]

    def _strings(self, valid: pa.Buffer | None) -> pa.Array:
        buffers = [valid, pa.py_buffer(self.edges), pa.py_buffer(self.text)]
        return pa.Array.from_buffers(pa.string(), len(self.edges) - 1, buffers)


@attrs.frozen(eq=False)
class Parsed:
    numbers: Floats
    """(rows, columns), with NaN where a cell holds no number."""
    places: Ints
    """Flat positions of the cells whose text is kept."""
    texts: pa.Array
    is_word: Array
    """Which of those are neither a number nor a missing value."""


def parse(cells: Cells, verbatim: Array, decimal: str) -> Parsed:
    """`cells` holds the rows end to end. Where `verbatim` (rows, columns) is set, even a number keeps its text."""
    pointed = Cells(cells.text.translate(_SWAP_MARKS), cells.edges) if decimal == "," else cells
    plain = pointed.seem_numbers() & ~verbatim.ravel()
    try:
        numbers = pointed.numbers(plain)
    except pa.ArrowInvalid:  # Something such as a date begins and ends like a number.
        plain &= _are_numbers(pointed.texts(np.arange(len(plain))))
        numbers = pointed.numbers(plain)

    others = np.flatnonzero(~plain)
    signed = pc.replace_substring(pointed.texts(others), "−", "-")
    is_number = _are_numbers(signed)
    numbers[others] = np.nan
    numbers[others[is_number]] = signed.filter(is_number).cast(pa.float64()).to_numpy()
    texts = cells.texts(others)
    is_word = ~is_number & ~pc.is_in(pc.ascii_lower(texts), pa.array(MISSING)).to_numpy(False)

    height, width = verbatim.shape
    rows, columns = np.divmod(others, width)
    # Among words, `NA` may be a name.
    wordy_rows = np.bincount(rows[is_word], minlength=height) > max(1, width / 4)
    wordy_columns = np.bincount(columns[is_word], minlength=width) > height / 4
    kept = is_word | verbatim[rows, columns] | (~is_number & (wordy_rows[rows] | wordy_columns[columns]))
    kept &= pc.binary_length(texts).to_numpy() > 0
    return Parsed(numbers.reshape(height, width), others[kept], texts.filter(kept), is_word[kept])


def _are_numbers(texts: pa.Array) -> Array:
    found: Array = pc.match_substring_regex(texts, f"^{NUMBER}$").to_numpy(False)
    return found
